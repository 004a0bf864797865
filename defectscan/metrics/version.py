"""The version of the counting rules. Raise it with any change that moves a count."""

import hashlib

EXTRACTOR_VERSION = 10


def measurement_key(data: bytes, dialect: str) -> str:
    """All that a measurement depends on. By sharing it, a scan warms the cache for the gate."""
    return f"{EXTRACTOR_VERSION}:{dialect}:{hashlib.sha256(data).hexdigest()}"
