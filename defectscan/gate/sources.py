"""Versions of files in git's objects, measured no sooner and no further than a verdict needs."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

import webencodings

from defectscan.errors import UnmeasurableError
from defectscan.metrics.languages import Language, language_of_file
from defectscan.pipeline.measuring import measure_contents
from defectscan.pipeline.project import Project
from defectscan.records import Detail, Function, Measurement, SourceFile

_LINE_END = re.compile(r"\r\n?|\n")
# Tokens take far more room than their text, so a sweeping change cannot keep them all.
_FILES_IN_MEMORY = 64


class Sources:
    def __init__(self, project: Project, read_blob: Callable[[str], bytes]) -> None:
        self._project = project
        self.read = lru_cache(_FILES_IN_MEMORY)(read_blob)
        self.lines = lru_cache(_FILES_IN_MEMORY)(self._lines)
        self.detail = lru_cache(_FILES_IN_MEMORY)(self._detail)

    def language(self, path: str, blob: str) -> Language | None:
        def first_bytes() -> bytes:
            with suppress(UnmeasurableError):
                return self.read(blob)
            return b""

        return language_of_file(path, first_bytes) if blob.strip("0") else None

    def measurement(self, blob: str, language: Language) -> Measurement | str:
        """The measurement, or the reason why there is none."""
        try:
            content = (blob, self.read(blob), language)
        except UnmeasurableError as error:
            return str(error)
        # Measured in detail, so that a finding need not parse the file a second time.
        return measure_contents(
            self._project.cache,
            [content],
            measurer=lambda *_: self.detail(blob, language).measurement,
        )[blob]

    def measure_ahead(self, files: Iterable["StoredSource"]) -> None:
        """Fill the cache, on every core."""

        def contents() -> Iterator[tuple[StoredSource, bytes, Language]]:
            for file in files:
                with suppress(UnmeasurableError):
                    yield file, self.read(file.blob), file.language

        found = measure_contents(self._project.cache, contents(), self._project.options.jobs)
        for file, outcome in found.items():
            file.outcome = outcome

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
        # Its measurement or why it has none, once its functions have been asked for.
        self.outcome: Measurement | str | None = None

    @property
    def functions(self) -> Sequence[Function]:
        if self.outcome is None:
            self.outcome = self._sources.measurement(self.blob, self.language)
        return () if isinstance(self.outcome, str) else self.outcome.functions

    @property
    def failure(self) -> str | None:
        return self.outcome if isinstance(self.outcome, str) else None

    @property
    def doubt(self) -> str | None:
        return self.outcome.doubt if isinstance(self.outcome, Measurement) else None

    def as_file(self) -> SourceFile:
        """As a survey would give it, with its inline tests."""
        functions, found = tuple(self.functions), self.outcome
        sizes = (found.lines, found.vocabulary) if isinstance(found, Measurement) else (0, 0)
        return SourceFile(self.path, self.language.name, *sizes, functions, self.doubt)

    @property
    def detail(self) -> Detail:
        return self._sources.detail(self.blob, self.language)

    @property
    def lines(self) -> Sequence[str]:
        return self._sources.lines(self.blob)
