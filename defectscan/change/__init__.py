"""Two versions of a tree, and what happened to their files, lines and functions."""
