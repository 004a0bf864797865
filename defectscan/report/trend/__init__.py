"""What `trend` prints and draws."""
