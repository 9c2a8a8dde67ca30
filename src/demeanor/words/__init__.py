"""The emotion in what is said."""
