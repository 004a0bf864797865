"""What `evaluate` writes."""
