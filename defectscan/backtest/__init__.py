"""Ranking a project as it was, and judging that on the fixes that followed."""
