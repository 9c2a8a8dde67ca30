"""What the readings add up to: irony, balance, recurring expressions, an account in words."""
