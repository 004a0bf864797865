"""The version of the counting rules. Raise it with any change that moves a count."""

EXTRACTOR_VERSION = 4
