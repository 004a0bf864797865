"""The tests of any version of a file, read once."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import msgspec

from defectscan.cache import Cache
from defectscan.discovery.conventions import TEST, VENDORED, kind_by_name
from defectscan.discovery.trees import StoredTree, Tree
from defectscan.errors import UnmeasurableError
from defectscan.git.objects import BlobReader, is_absent
from defectscan.history.guards.frameworks import frameworks_of
from defectscan.history.guards.outline import SuiteOutline, read_outline
from defectscan.history.guards.records import Definition
from defectscan.metrics.limits import MAX_BYTES

# Raise it after a change to how tests are found.
VERSION = 4
# One fix's version of a file is often the next fix's old one.
_RECENT_OUTLINES = 64
_NO_TESTS = SuiteOutline([], [])


def is_test_path(path: str) -> bool:
    return kind_by_name(path) == TEST


def is_named_for_tests(path: str) -> bool:
    """Wider than `is_test_path`. A file that only sounds like a test has none in it to find."""
    lower = path.lower()
    return (
        "test" in lower or "spec" in lower or path.endswith(".bats") or is_test_path(path)
    ) and (kind_by_name(path) != VENDORED)


def outline_of(path: str, data: bytes) -> SuiteOutline:
    """Source files are passed over, unless they bear the mark of tests that stand among them."""
    mark = (frameworks := frameworks_of(path)) and frameworks.inline
    if is_named_for_tests(path) or (mark and mark in data):
        return read_outline(path, data)
    return _NO_TESTS


class Versions:
    def __init__(self, blobs: BlobReader, cache: Cache) -> None:
        self._blobs = blobs
        self._cache = cache
        self.outline = lru_cache(_RECENT_OUTLINES)(self._read_outline)

    def _read_outline(self, path: str, blob: str) -> SuiteOutline:
        """Raises UnmeasurableError if the clone lacks the blob."""
        frameworks = frameworks_of(path)
        if is_absent(blob) or not frameworks or not (frameworks.inline or is_named_for_tests(path)):
            return _NO_TESTS
        return outline_of(path, self._blobs.read(blob, MAX_BYTES))

    def in_tree(self, tree: Tree, paths: Iterable[str]) -> dict[str, list[Definition]]:
        """The tests of those files. A file that is absent or cannot be read has none."""
        keys = {}
        for path in paths:
            with suppress(UnmeasurableError):
                if tree.has(path):
                    keys[path] = f"tests {VERSION} {_content_id(tree, path)} {path!a}"
        known = self._cache.get_all(list(keys.values()))
        fresh = {}
        for path, key in keys.items():
            if key not in known:
                with suppress(UnmeasurableError):
                    found = outline_of(path, tree.read(path, MAX_BYTES)).definitions
                    fresh[key] = known[key] = msgspec.msgpack.encode(found)
        self._cache.put(fresh)
        decoder = msgspec.msgpack.Decoder(list[Definition])
        return {path: decoder.decode(known[key]) for path, key in keys.items() if key in known}


def _content_id(tree: Tree, path: str) -> str:
    if isinstance(tree, StoredTree):
        return tree.entries[path].blob
    return hashlib.sha256(tree.read(path, MAX_BYTES)).hexdigest()
