"""Corpora, recipes and evaluation. Needs the `train` extra; the product never imports it."""
