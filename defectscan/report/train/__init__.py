"""What `train` writes."""
