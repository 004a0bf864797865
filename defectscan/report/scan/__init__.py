"""What `scan` writes."""
