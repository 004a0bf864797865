"""The small immutable records that pass between the layers."""

from collections.abc import Callable
from typing import NamedTuple

from defectscan.features import Counts

TOP_LEVEL = "<top level>"

# Told, during long work, what is being done and how many of how many steps are over.
Progress = Callable[[str, int, int], None]


def no_progress(task: str, done: int, total: int) -> None:
    """The Progress of a caller that shows none."""


class Function(NamedTuple):
    name: str
    # Lines of the file as an editor shows it, from 1. In a notebook, lines of its JSON text.
    start_line: int
    end_line: int
    counts: Counts
    # A 32-bit checksum of the function's own tokens. Comments and layout do not move it.
    digest: int
    # A test that lives among the source, as in Rust's `#[cfg(test)]` modules.
    is_test: bool = False
    # In a notebook: the cell, and the line in that cell, both from 1.
    cell: tuple[int, int] | None = None

    @property
    def place(self) -> str:
        """Where a person finds it: 'line 12', or 'cell 3, line 2'."""
        return "cell {}, line {}".format(*self.cell) if self.cell else f"line {self.start_line}"


class Measurement(NamedTuple):
    """What one file's text holds."""

    functions: tuple[Function, ...]
    # Lines that hold code, and how many of those belong to inline tests.
    lines: int
    test_lines: int
    # Distinct names and literals in the whole file, outside inline tests.
    vocabulary: int
    # Why the file is only partly understood, if it is.
    doubt: str | None = None


class Comment(NamedTuple):
    start_line: int
    end_line: int
    text: str


class Detail(NamedTuple):
    """A measurement, with what the gate needs to compare two versions of a file."""

    measurement: Measurement
    # Each function's own tokens, in the order of `measurement.functions`.
    tokens: tuple[tuple[str, ...], ...]
    comments: tuple[Comment, ...]


class SourceFile(NamedTuple):
    """A measured file. Its path is relative to the project's root, with `/`."""

    path: str
    language: str
    lines: int
    vocabulary: int
    functions: tuple[Function, ...]
    doubt: str | None = None


class Omission(NamedTuple):
    """A file that is left out or skipped, and why."""

    path: str
    reason: str


class Survey(NamedTuple):
    """Every source file of a tree: measured, skipped or left out. Each list is sorted by path."""

    files: tuple[SourceFile, ...]
    skipped: tuple[Omission, ...]
    left_out: tuple[Omission, ...]

    @property
    def partly_understood(self) -> list[Omission]:
        return [Omission(file.path, file.doubt) for file in self.files if file.doubt]
