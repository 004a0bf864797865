"""The versions of the rules for reading source, by which results are cached."""

import hashlib

# Raise it with any change that moves a count.
EXTRACTOR_VERSION = 10
# Raise it with any change to the tokens that `change/tokens.py` gives for a file.
TOKENS_VERSION = 6


def measurement_key(data: bytes, dialect: str) -> str:
    """All that a measurement depends on. By sharing it, a scan warms the cache for the gate."""
    return f"{EXTRACTOR_VERSION}:{dialect}:{hashlib.sha256(data).hexdigest()}"
