"""What `label` writes."""
