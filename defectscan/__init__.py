"""Ranks a repository's files by the risk that they will need a bug fix."""
