"""One reading out of several channels."""
