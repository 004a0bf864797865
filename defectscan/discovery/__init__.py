"""Which files are source."""
