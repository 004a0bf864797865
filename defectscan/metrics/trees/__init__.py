"""Languages read from tree-sitter's syntax trees."""
