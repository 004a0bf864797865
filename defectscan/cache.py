"""Results that are dear to compute. A damaged or read-only cache costs time and nothing else."""

import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

_BUSY_SECONDS = 3
_BATCH = 500
# Our statements are right, so a plain error says that the table is not ours.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
# The key is read from the row, since a damaged index may lead to that of another.
_QUERY = """
    SELECT key, value, checksum FROM entries
    WHERE rowid IN (SELECT rowid FROM entries WHERE key IN ({}))
"""


class Cache:
    """Bytes by key. A key names all that its value depends on, so nothing is ever stale."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None

    def get(self, key: str) -> bytes | None:
        return self.get_all([key]).get(key)

    def get_all(self, keys: Sequence[str]) -> dict[str, bytes]:
        """Those that are known."""
        found: dict[str, bytes] = {}
        with self._tolerating_failure():
            if connection := self._connect():
                for start in range(0, len(keys), _BATCH):
                    batch = keys[start : start + _BATCH]
                    rows = connection.execute(_QUERY.format(",".join("?" * len(batch))), batch)
                    # SQLite notices a broken page, but not a changed byte within a value.
                    found |= {
                        key: value
                        for key, value, checksum in rows
                        if isinstance(value, bytes) and checksum == zlib.crc32(value)
                    }
        return {key: found[key] for key in keys if key in found}

    def put(self, entries: Mapping[str, bytes]) -> None:
        with self._tolerating_failure():
            if entries and (connection := self._connect()):
                rows = ((key, value, zlib.crc32(value)) for key, value in entries.items())
                with connection:
                    connection.executemany("REPLACE INTO entries VALUES (?, ?, ?)", rows)

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def _connect(self) -> sqlite3.Connection | None:
        if self._connection is None and self._path:
            # Paths and names from private repositories are nobody else's to read.
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._path, timeout=_BUSY_SECONDS)
            self._connection.execute("PRAGMA synchronous = OFF")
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
            self.close()
            if self._path and getattr(error, "sqlite_errorcode", None) in _DAMAGE:
                with suppress(OSError):
                    self._path.unlink()
            self._path = None


def cache_folder() -> Path:
    return Path(os.environ.get("DEFECTSCAN_CACHE_DIR") or platformdirs.user_cache_dir("defectscan"))


def open_cache(enabled: bool = True) -> Cache:
    return Cache(cache_folder() / "cache.sqlite3" if enabled else None)
