"""A repository's last reading of history, kept whole, so that the next command starts at once."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from defectscan.cache import Cache
from defectscan.history.edits import Edit
from defectscan.metrics.version import EXTRACTOR_VERSION

# Raise it with any change to what an Edit holds: the fix pattern, the weights, or what is a test.
_VERSION = 2


class StoredHistory(NamedTuple):
    now: int
    start: int
    edits: list[Edit]
    notes: tuple[str, ...]


class Memo:
    """Each repository has one entry, so that the cache does not grow with every commit."""

    def __init__(self, cache: Cache, root: Path, *inputs: object) -> None:
        """`inputs` are all that the reading depends on."""
        self._cache = cache
        self._key = f"history:{_digest(root).hex()}"
        self._stamp = _digest((_VERSION, EXTRACTOR_VERSION, *inputs))

    def recall(self) -> StoredHistory | None:
        stored = self._cache.get(self._key) or b""
        if not stored.startswith(self._stamp):
            return None
        return msgspec.msgpack.decode(stored.removeprefix(self._stamp), type=StoredHistory)

    def keep(self, reading: StoredHistory) -> None:
        # A path that is not UTF-8 has no form in MessagePack, and costs only the time saved.
        with suppress(UnicodeEncodeError):
            self._cache.put({self._key: self._stamp + msgspec.msgpack.encode(reading)})


def _digest(value: object) -> bytes:
    return hashlib.sha256(ascii(value).encode()).digest()
