"""Ranks a repository's functions and files by the risk that they will need a bug fix."""
