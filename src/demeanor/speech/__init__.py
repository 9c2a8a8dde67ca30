"""Finding speech and transcribing it."""
