"""Many raters' answers as one, and whom to ask next."""
