"""The model manifest, store and runtime."""
