"""Versions of files in git's objects, measured no sooner and no further than a verdict needs."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import msgspec
import webencodings

from defectscan.cache import Cache
from defectscan.errors import UnmeasurableError
from defectscan.git.objects import BlobReader
from defectscan.metrics.languages import Language
from defectscan.metrics.limits import MAX_BYTES
from defectscan.metrics.version import measurement_key
from defectscan.records import Detail, Function, Measurement

_LINE_END = re.compile(r"\r\n?|\n")
# Tokens take far more room than their text, so a sweeping change cannot keep them all.
_FILES_IN_MEMORY = 64


class Sources:
    def __init__(self, blobs: BlobReader, cache: Cache) -> None:
        self._blobs = blobs
        self._cache = cache
        self.read = lru_cache(_FILES_IN_MEMORY)(self._read)
        self.lines = lru_cache(_FILES_IN_MEMORY)(self._lines)
        self.detail = lru_cache(_FILES_IN_MEMORY)(self._detail)

    def measurement(self, blob: str, language: Language) -> Measurement | str:
        """The measurement, or the reason why there is none."""
        try:
            key = self._key(blob, language)
            if known := self._cache.get(key):
                found: Measurement | str = msgspec.msgpack.decode(known, type=Measurement | str)
                return found
            found = self.detail(blob, language).measurement
        except UnmeasurableError as error:
            return str(error)
        self._cache.put({key: msgspec.msgpack.encode(found)})
        return found

    def measure_ahead(self, files: Iterable["StoredSource"]) -> None:
        """Fill the cache, on every core."""
        # Imported here, since most changes are measured sooner than multiprocessing loads.
        from defectscan.pipeline.pool import Task, measure_all

        tasks = {}
        for file in files:
            with suppress(UnmeasurableError):
                key = self._key(file.blob, file.language)
                if not self._cache.get(key):
                    tasks[key] = Task(key, self.read(file.blob), file.language)
        # A connection to SQLite must not be carried across a fork.
        self._cache.close()
        results = list(measure_all(list(tasks.values()), None, lambda: None))
        self._cache.put({result.key: result.packed for result in results if result.lasting})

    def _key(self, blob: str, language: Language) -> str:
        return measurement_key(self.read(blob), language.dialect)

    def _read(self, blob: str) -> bytes:
        return self._blobs.read(blob, MAX_BYTES)

    def _lines(self, blob: str) -> list[str]:
        return _LINE_END.split(webencodings.decode(self.read(blob), "utf-8")[0])

    def _detail(self, blob: str, language: Language) -> Detail:
        # Imported here, since a check that finds everything in the cache needs no parser.
        from defectscan.metrics.measure import measure_in_detail

        return measure_in_detail(self.read(blob), language)


class StoredSource:
    """One version of one file, as the gate reads it. If it cannot be measured, it is empty."""

    def __init__(self, path: str, blob: str, language: Language, sources: Sources) -> None:
        self.path = path
        self.blob = blob
        self.language = language
        self._sources = sources
        # Why it has no functions. It is only known once they have been asked for.
        self.failure: str | None = None
        self.doubt: str | None = None

    @cached_property
    def functions(self) -> Sequence[Function]:
        found = self._sources.measurement(self.blob, self.language)
        if isinstance(found, str):
            self.failure = found
            return ()
        self.doubt = found.doubt
        return found.functions

    @property
    def detail(self) -> Detail:
        return self._sources.detail(self.blob, self.language)

    @property
    def lines(self) -> Sequence[str]:
        return self._sources.lines(self.blob)
