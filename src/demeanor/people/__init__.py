"""Who is who, and who is speaking."""
