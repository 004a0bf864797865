"""Commits, turned into signals for each file."""
