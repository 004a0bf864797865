"""The tests that guard a fix: those that it added or changed, as they stand today."""
