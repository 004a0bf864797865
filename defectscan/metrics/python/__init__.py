"""Python of any version, read from its tokens, and counted by radon's rules."""
