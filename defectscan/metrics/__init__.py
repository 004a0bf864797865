"""Source text, turned into functions with their counts."""
