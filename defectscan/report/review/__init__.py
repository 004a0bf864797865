"""What `review` writes."""
