"""The signals that risks are made from. Each has its values, and its words for a reader."""
