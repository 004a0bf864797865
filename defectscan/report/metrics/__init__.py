"""What `metrics` writes."""
