"""The pictures that people are shown: what they evoke, and which to show next."""
