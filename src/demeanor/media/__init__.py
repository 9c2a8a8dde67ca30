"""Timed frames, sound and text, out of the files that people have."""
