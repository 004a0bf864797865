"""What `fixes list` and `fixes import` print."""
