"""A folder for each command's output. A report takes records, and computes nothing."""
