"""The signals that risks are made from. One file holds a signal's value and its words."""
