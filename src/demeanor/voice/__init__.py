"""The tone of a voice, and whose voice it is."""
