"""A repository's last history, kept whole, so that the next command starts at once."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
import numpy as np

from defectscan.change.diff.steps import DIFF_VERSION, following
from defectscan.discovery.trees import StoredTree
from defectscan.history.records import Edit, History, Period, Tables, Touches
from defectscan.metrics.version import EXTRACTOR_VERSION
from defectscan.pipeline.project import Project
from defectscan.records import SourceFile

# Raise it with any change to what a History holds: the tracing, the weights, or what is a test.
_VERSION = 7


class _StoredHistory(NamedTuple):
    # Digests of its files: as their tree knows them, and by their blobs.
    files: tuple[bytes, bytes]
    period: Period
    edits: list[Edit]
    notes: tuple[str, ...]
    touches: list[bytes]
    lines: bytes
    births: tuple[bytes, bytes]
    moves: dict[int, list[tuple[int, bytes]]]


class Memo:
    """Each repository has one entry for its work tree and one for a revision."""

    def __init__(self, project: Project, commit: str, *inputs: object) -> None:
        """`inputs` are all else that the history depends on, but for the files."""
        self._project = project
        self._commit = commit
        on_disk, in_git = (f"history:{_digest((project.root, n)).hex()}" for n in range(2))
        # What a scan of a clean work tree kept serves for its commit too, as the base of a review.
        self._keys = [in_git, on_disk] if project.revision else [on_disk]
        self._stamp = _digest((_VERSION, DIFF_VERSION, EXTRACTOR_VERSION, commit, *inputs))
        entries = project.cache.get_all(self._keys).values()
        self._entries = [entry for entry in entries if entry.startswith(self._stamp)]

    @property
    def has_commit(self) -> bool:
        return bool(self._entries)

    def recall(self, files: Sequence[SourceFile]) -> History | None:
        if not self.has_commit:
            return None
        stored = msgspec.msgpack.decode(self._entries[0][len(self._stamp) :], type=_StoredHistory)
        if self._digest_of(files, [self._version(file.path) for file in files]) not in stored.files:
            return None
        tables = Tables(
            Touches(*(np.frombuffer(column, np.int32) for column in stored.touches)),
            np.frombuffer(stored.lines, np.int32),
            np.frombuffer(stored.births[0]),
            np.frombuffer(stored.births[1]),
            stored.moves,
        )
        return History(self._commit, stored.period, stored.edits, files, tables, stored.notes)

    def keep(self, history: History, blobs: Sequence[str]) -> None:
        versions = [self._version(file.path) for file in history.files]
        stored = _StoredHistory(
            (self._digest_of(history.files, versions), self._digest_of(history.files, blobs)),
            history.period,
            list(history.edits),
            history.notes,
            [column.tobytes() for column in history.touches],
            history.tables.lines.tobytes(),
            (history.file_births.tobytes(), history.function_births.tobytes()),
            history.tables.moves,
        )
        # A path that is not UTF-8 has no form in MessagePack, and costs only the time saved.
        with suppress(UnicodeEncodeError):
            self._project.cache.put({self._keys[0]: self._stamp + msgspec.msgpack.encode(stored)})

    def _digest_of(self, files: Sequence[SourceFile], versions: Sequence[object]) -> bytes:
        # Code may have moved here from a file that is left out, and that has been deleted since.
        tree, measured = self._project.tree, {file.path for file in files}
        follows = following(self._project)
        others = [p for p in tree.paths if p not in measured and follows(p) and tree.has(p)]
        functions = msgspec.msgpack.encode([file.functions for file in files])
        return (
            _digest((sorted(measured), list(versions), others)) + hashlib.sha256(functions).digest()
        )

    def _version(self, path: str) -> object:
        if isinstance(tree := self._project.tree, StoredTree):
            return tree.entries[path].blob
        with suppress(OSError):
            status = os.stat(f"{self._project.root}/{path}")
            return status.st_mtime_ns, status.st_size
        return None


def _digest(value: object) -> bytes:
    return hashlib.sha256(ascii(value).encode()).digest()
