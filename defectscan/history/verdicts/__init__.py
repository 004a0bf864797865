"""What a change does to the earlier fixes that it touches."""
