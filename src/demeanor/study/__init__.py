"""Many recordings: finding them, giving each its folder, and the table over all."""
