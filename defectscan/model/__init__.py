"""Scoring and the stored format, with numpy alone."""
