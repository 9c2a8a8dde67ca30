"""The pipeline on a source that is still running: events as they happen."""
