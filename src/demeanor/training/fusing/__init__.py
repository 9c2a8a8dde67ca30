"""Training and comparing methods of fusion."""
