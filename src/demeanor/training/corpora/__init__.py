"""Readers that turn each corpus, as its publisher distributes it, into a list of items."""
