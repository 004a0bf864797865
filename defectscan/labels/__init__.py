"""The label file, mining and suggestions."""
