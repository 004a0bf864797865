"""One module a format. Each takes records, and computes nothing."""
