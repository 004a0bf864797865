"""The languages that lizard reads for us, and what we add to its reading."""
