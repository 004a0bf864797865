"""Results that are dear to compute. A damaged or read-only cache costs time and nothing else.

The cache keeps under its size by dropping what was least recently used. Time is counted in bytes
written: an entry's rowid says how many had been written when it was last used. A run that adds
nothing therefore ages nothing, and has nothing to write.
"""

import os
import sqlite3
import threading
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

import platformdirs

from defectscan.errors import UserError

DEFAULT_MIB = 512
# A use is recorded once this share of the cache's size has been written since the last one.
_RENEW_AFTER = 1 / 8
# A full cache is cut to this share of its size, so that the next write need not cut it again.
_CUT_TO = 0.85
# About what a key takes, in its row and in the index.
_ROW_BYTES = 200
_BUSY_SECONDS = 3
_BATCH = 500
# Our statements are right, so a plain error says that the table is not ours.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
# The key is read from the row, since a damaged index may lead to that of another. A long value is
# left out here and read on its own, which takes half the time.
_QUERY = """
    SELECT key, CASE WHEN length(value) < 100000 THEN value END, checksum, rowid,
        (SELECT max(rowid) FROM entries) - rowid
    FROM entries WHERE rowid IN (SELECT rowid FROM entries WHERE key IN ({}))
"""
_INSERT = "REPLACE INTO entries (rowid, key, value, checksum) VALUES (?, ?, ?, ?)"
_SHRINKING = "PRAGMA auto_vacuum = FULL"


class Cache:
    """Bytes by key. A key names all that its value depends on, so nothing is ever stale.

    Any thread may use it.
    """

    def __init__(
        self, path: Path | None, max_bytes: int = DEFAULT_MIB << 20, prefix: str = ""
    ) -> None:
        """`prefix` is put before each key, which keeps these entries apart from all others."""
        # Decoded values that this process keeps from one question to the next, under a few keys.
        self.held: dict[str, Any] = {}
        self._path = path
        self._max_bytes = max_bytes
        self.prefix = prefix
        self._to_renew: set[str] = set()
        self._turn = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def get(self, key: str) -> bytes | None:
        return self.get_all([key]).get(key)

    def get_all(self, keys: Sequence[str]) -> dict[str, bytes]:
        """Those that are known."""
        found: dict[str, bytes] = {}
        stored = [self.prefix + key for key in keys]
        with self._turn, self._tolerating_failure():
            if keys and (connection := self._connect()):
                for key, value, checksum, age in _rows(connection, stored):
                    # SQLite notices a broken page, but not a changed byte within a value.
                    if isinstance(value, bytes) and checksum == zlib.crc32(value):
                        found[key] = value
                        if age > self._max_bytes * _RENEW_AFTER:
                            self._to_renew.add(key)
        return {key: found[own] for key, own in zip(keys, stored, strict=True) if own in found}

    def put(self, entries: Mapping[str, bytes]) -> None:
        # One entry may not push out all the others.
        most = self._max_bytes / 2
        self._write({self.prefix + key: data for key, data in entries.items() if len(data) < most})

    def close(self) -> None:
        """Let go of the file. The next use opens it again."""
        with self._turn:
            self._write({})
            self._disconnect()

    def _write(self, entries: Mapping[str, bytes]) -> None:
        """Record the uses, add the entries, and then drop what does not fit."""
        with self._turn, self._tolerating_failure():
            used, self._to_renew = self._to_renew, set()
            if not (entries or used) or not (connection := self._connect()):
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                (now,) = connection.execute("SELECT ifnull(max(rowid), 0) FROM entries").fetchone()
                renew = "UPDATE entries SET rowid = ? WHERE key = ?"
                connection.executemany(renew, enumerate(used, now + 1))
                times = accumulate(len(value) + _ROW_BYTES for value in entries.values())
                rows = (
                    (now + len(used) + time, key, value, zlib.crc32(value))
                    for time, (key, value) in zip(times, entries.items(), strict=True)
                )
                connection.executemany(_INSERT, rows)
                if _size(connection) > self._max_bytes:
                    _drop_oldest(connection, int(self._max_bytes * _CUT_TO))
            if _size(connection) > self._max_bytes:
                # A file that an earlier version made does not shrink by itself.
                connection.executescript(f"{_SHRINKING}; VACUUM")

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def _connect(self) -> sqlite3.Connection | None:
        if self._connection is None and self._path:
            # Paths and names from private repositories are nobody else's to read.
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._path, _BUSY_SECONDS, check_same_thread=False)
            self._connection.execute("PRAGMA synchronous = OFF")
            if not _size(self._connection):
                self._connection.execute(_SHRINKING)
            self._connection.execute(
                "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value, checksum)"
            )
        return self._connection

    @contextmanager
    def _tolerating_failure(self) -> Iterator[None]:
        """After a failure this run does without the cache, and the next replaces a damaged one."""
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            self._disconnect()
            if self._path and getattr(error, "sqlite_errorcode", None) in _DAMAGE:
                with suppress(OSError):
                    self._path.unlink()
            self._path = None


def _rows(connection: sqlite3.Connection, keys: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """Each known key with its value, its checksum and its age."""
    with connection:
        # Outside a transaction, another run could move a row before its long value is read.
        connection.execute("BEGIN")
        for start in range(0, len(keys), _BATCH):
            batch = keys[start : start + _BATCH]
            query = _QUERY.format(",".join("?" * len(batch)))
            for key, value, checksum, rowid, age in connection.execute(query, batch):
                if value is None:
                    with connection.blobopen("entries", "value", rowid, readonly=True) as blob:
                        value = blob.read()
                yield key, value, checksum, age


def _size(connection: sqlite3.Connection, pages: str = "page_count") -> int:
    """The file's bytes, or those of some of its pages."""
    counts = [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in (pages, "page_size")]
    return int(counts[0] * counts[1])


def _drop_oldest(connection: sqlite3.Connection, max_bytes: int) -> None:
    while (excess := _size(connection) - _size(connection, "freelist_count") - max_bytes) > 0:
        last = None
        for rowid, size in connection.execute(
            "SELECT rowid, length(value) FROM entries ORDER BY 1"
        ):
            last, excess = rowid, excess - (size or 0) - _ROW_BYTES
            if excess <= 0:
                break
        if not connection.execute("DELETE FROM entries WHERE rowid <= ?", [last]).rowcount:
            return


def cache_folder() -> Path:
    return Path(os.environ.get("DEFECTSCAN_CACHE_DIR") or platformdirs.user_cache_dir("defectscan"))


def open_cache(enabled: bool = True, prefix: str = "") -> Cache:
    size = os.environ.get("DEFECTSCAN_CACHE_MIB", "").strip() or str(DEFAULT_MIB)
    if not size.isdecimal() or int(size) == 0:
        raise UserError(f"DEFECTSCAN_CACHE_MIB is '{size}'. Give a whole number of MiB, from 1 up.")
    return Cache(cache_folder() / "cache.sqlite3" if enabled else None, int(size) << 20, prefix)
