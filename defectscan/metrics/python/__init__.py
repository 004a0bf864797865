"""Python of any version, read from its tokens, with radon for v(g)."""
