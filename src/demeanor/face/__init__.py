"""Finding and following faces, and reading what they do."""
