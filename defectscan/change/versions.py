"""Versions of files and of their functions, read no sooner and no further than they are needed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from defectscan.change.kept_tokens import keep_tokens, recall_tokens
from defectscan.change.tokens import Token, tokens_of
from defectscan.errors import UnmeasurableError
from defectscan.features import Counts
from defectscan.git.objects import is_absent
from defectscan.metrics.languages import Language, language_of_file
from defectscan.metrics.text import source_text
from defectscan.pipeline.measuring import measure_contents
from defectscan.pipeline.project import Project
from defectscan.records import TOP_LEVEL, Detail, Function, Measurement, SourceFile

# Tokens take far more room than their text, so a sweeping change cannot keep them all.
_FILES_IN_MEMORY = 64
# This many stay for the next question.
_FILES_HELD = 16
# A smaller file is lexed too quickly for its tokens to be worth a place in the cache.
_FEWEST_BYTES_TO_KEEP = 8000


class Contents:
    """Reads, lexes and measures contents by their blob's id, and remembers the last ones."""

    def __init__(self, project: Project, read_blob: Callable[[str], bytes]) -> None:
        self._project = project
        # The blobs that the cache had never seen. Most are edits that will not be seen again.
        self._unseen: set[str] = set()
        self.read = lru_cache(_FILES_IN_MEMORY)(read_blob)
        self.lines = lru_cache(_FILES_IN_MEMORY)(self._lines)
        self.detail = lru_cache(_FILES_IN_MEMORY)(self._detail)
        self.tokens = lru_cache(_FILES_IN_MEMORY)(self._tokens)

    def language(self, path: str, blob: str) -> Language | None:
        def first_bytes() -> bytes:
            with suppress(UnmeasurableError):
                return self.read(blob)
            return b""

        return None if is_absent(blob) else language_of_file(path, first_bytes)

    def open(self, path: str, blob: str, language: Language | None = None) -> "FileVersion | None":
        """None if the file is absent, or is in no language that defectscan reads."""
        language = language or self.language(path, blob)
        return FileVersion(path, blob, language, self) if language and language.readable else None

    def measurement(self, blob: str, language: Language) -> Measurement | str:
        """The measurement, or the reason why there is none."""
        try:
            content = (blob, self.read(blob), language)
        except UnmeasurableError as error:
            return str(error)

        def measure(*_: object) -> Measurement:
            """In detail, so that a later question need not parse the file a second time."""
            self._unseen.add(blob)
            return self.detail(blob, language).measurement

        return measure_contents(self._project.cache, [content], measurer=measure)[blob]

    def measure_ahead(self, files: Iterable["FileVersion"]) -> None:
        """Measure many files at once, on every core."""

        def contents() -> Iterator[tuple[FileVersion, bytes, Language]]:
            for file in files:
                with suppress(UnmeasurableError):
                    yield file, self.read(file.blob), file.language

        found = measure_contents(self._project.cache, contents(), self._project.options.jobs)
        for file, outcome in found.items():
            file.outcome = outcome

    def _lines(self, blob: str) -> list[str]:
        return source_text(self.read(blob)).split("\n")

    def _tokens(self, blob: str, language: Language) -> list[Token]:
        """A process that is asked after each edit meets the same old versions again and again."""
        held, key = self._project.cache.held.setdefault("tokens", {}), (blob, language)
        tokens: list[Token] = held.pop(key, None) or self._read_tokens(blob, language)
        held[key] = tokens
        if len(held) > _FILES_HELD:
            del held[next(iter(held))]
        return tokens

    def _read_tokens(self, blob: str, language: Language) -> list[Token]:
        cache, data = self._project.cache, self.read(blob)
        if blob in self._unseen or len(data) < _FEWEST_BYTES_TO_KEEP:
            return tokens_of(self.detail(blob, language))
        if (tokens := recall_tokens(cache, data, language)) is None:
            tokens = tokens_of(self.detail(blob, language))
            keep_tokens(cache, data, language, tokens)
        return tokens

    def _detail(self, blob: str, language: Language) -> Detail:
        # Imported here, since a check that finds everything in the cache needs no parser.
        from defectscan.metrics.measure import measure_in_detail

        return measure_in_detail(self.read(blob), language)


class FileVersion:
    """One version of one file. If it cannot be measured, it has no functions and no tokens."""

    def __init__(self, path: str, blob: str, language: Language, contents: Contents) -> None:
        self.path = path
        self.blob = blob
        self.language = language
        self._contents = contents
        # Its measurement or why it has none, once its functions have been asked for.
        self.outcome: Measurement | str | None = None

    @property
    def functions(self) -> Sequence[Function]:
        if self.outcome is None:
            self.outcome = self._contents.measurement(self.blob, self.language)
        return () if isinstance(self.outcome, str) else self.outcome.functions

    @property
    def function_versions(self) -> list["FunctionVersion"]:
        return [FunctionVersion(self, position) for position in range(len(self.functions))]

    @property
    def failure(self) -> str | None:
        """Why it cannot be measured, if that has been tried."""
        return self.outcome if isinstance(self.outcome, str) else None

    @property
    def doubt(self) -> str | None:
        return self.outcome.doubt if isinstance(self.outcome, Measurement) else None

    @property
    def detail(self) -> Detail:
        return self._contents.detail(self.blob, self.language)

    @property
    def tokens(self) -> Sequence[Token]:
        return () if self.why_unreadable() else self._contents.tokens(self.blob, self.language)

    @property
    def lines(self) -> Sequence[str]:
        return self._contents.lines(self.blob)

    def why_unreadable(self) -> str | None:
        """As `failure`, but it is tried now."""
        return None if self.functions else self.failure

    def as_file(self) -> SourceFile:
        """As a survey would give it, with its inline tests."""
        functions, found = tuple(self.functions), self.outcome
        sizes = (found.lines, found.vocabulary) if isinstance(found, Measurement) else (0, 0)
        return SourceFile(self.path, self.language.name, *sizes, functions, self.doubt)


class FunctionVersion(NamedTuple):
    """One function, before a change or after it."""

    file: FileVersion
    # Among the file's functions.
    position: int

    @property
    def function(self) -> Function:
        return self.file.functions[self.position]

    @property
    def counts(self) -> Counts:
        return self.function.counts

    @property
    def with_closures(self) -> list["FunctionVersion"]:
        """Itself, and the functions that are written in it."""
        outer = self.function
        if outer.name == TOP_LEVEL:
            return [self]
        return [
            FunctionVersion(self.file, position)
            for position, function in enumerate(self.file.functions)
            if outer.start_line <= function.start_line and function.end_line <= outer.end_line
            if position >= self.position and function.name != TOP_LEVEL
        ]

    @property
    def words(self) -> tuple[str, ...]:
        """Its own tokens as they are counted, which is enough to tell how alike it is."""
        return self.file.detail.tokens[self.position]

    @property
    def lines(self) -> Sequence[str]:
        return self.file.lines[self.function.start_line - 1 : self.function.end_line]


class ChangedFile(NamedTuple):
    before: FileVersion | None
    after: FileVersion | None
    # A file that is not judged may still be where some code came from.
    judged: bool = True
