"""Writing a result: its folder, its tables and its page."""
