"""The small immutable records that pass between the layers."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from defectscan.features import Counts

TOP_LEVEL = "<top level>"
# The version of every command's JSON.
SCHEMA = 1

# Told, during long work, what is being done and how many of how many steps are over.
Progress = Callable[[str, int, int], None]


def no_progress(task: str, done: int, total: int) -> None:
    """The Progress of a caller that shows none."""


# A first and a last line of a file, both included.
LineRange = tuple[int, int]


def as_ranges(lines: Iterable[int]) -> list[LineRange]:
    ranges: list[LineRange] = []
    for line in sorted(lines):
        first = ranges.pop()[0] if ranges and ranges[-1][1] == line - 1 else line
        ranges.append((first, line))
    return ranges


def name_digest(name: str) -> int:
    return zlib.crc32(name.encode("utf-8", "replace"))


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
    # How hard its decisions are to follow: each `if` or loop counts 1, and more when nested.
    tangle: int = 0
    # The tangle without what nesting adds. Wrapping a whole body in one `if` adds 1 to this.
    forks: int = 0
    # The checksum of the longer name that stored labels may use for it. That name itself is not
    # kept, since it may hold a string of the source.
    long_name_digest: int | None = None
    # A checksum of its decorators, or 0 without any. A label that 0.2.0 stored has None.
    decorators: int | None = 0

    def answers_to(self, name: str) -> bool:
        """Whether a label or a user that says `name` means a function of this name."""
        return name == self.name or name_digest(name) == self.long_name_digest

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


class Block(NamedTuple):
    """An `if` with its `else` branches, a loop, a `switch` or the like."""

    start_line: int
    end_line: int
    # In the user's words: 'if', 'loop', 'switch', 'catch', 'conditional expression',
    # 'comprehension' or 'condition'.
    kind: str
    # With that of the blocks in it. Those of nesting 0 add up to the function's tangle.
    tangle: int
    # How many of its function's blocks are around it.
    nesting: int


class Shape(NamedTuple):
    """How a function is built."""

    # In the order of the source, each before those that it holds.
    blocks: tuple[Block, ...]
    # The function that it is written in, as an index of `Measurement.functions`.
    parent: int | None
    # Its tangle if the bodies of the functions in it stood in their place. Turning a callback into
    # `await` moves branches into a function, and leaves this as it was.
    tangle_with_closures: int


class Lexed(NamedTuple):
    """All that a reader saw of a file, from which `change/tokens.py` makes its tokens.

    A position is an index of `words`, and a range is a first position and one past its last.
    """

    words: Sequence[str] = ()
    # These two are as in the reader's `Tokens`.
    lines: Sequence[int] = ()
    more_lines: Sequence[tuple[int, int, int]] = ()
    operators: frozenset[str] = frozenset()
    # The ranges that the reader takes for imports. Not every reader notes them.
    imports: Sequence[tuple[int, int]] = ()
    comments: Sequence[Comment] = ()
    # The ranges of each function's own words, in the order of `Measurement.functions`.
    functions: Sequence[Sequence[tuple[int, int]]] = ()
    # The text that was read, which all the lines here count in. Of a notebook it is the code
    # cells, and `file_lines` then gives the line of the file for each of its lines.
    text: str = ""
    dialect: str = ""
    file_lines: Sequence[int] = ()


class Detail(NamedTuple):
    """A measurement, with what the gate needs to compare two versions of a file."""

    measurement: Measurement
    # Each function's own tokens, in the order of `measurement.functions`.
    tokens: tuple[tuple[str, ...], ...]
    comments: tuple[Comment, ...]
    # In the order of `measurement.functions` too.
    shapes: tuple[Shape, ...] = ()
    lexed: Lexed = Lexed()


class SourceFile(NamedTuple):
    """A measured file. Its path is relative to the project's root, with `/`."""

    path: str
    language: str
    lines: int
    vocabulary: int
    functions: tuple[Function, ...]
    doubt: str | None = None

    @property
    def function_count(self) -> int:
        """As a person counts them, without the top level."""
        return sum(function.name != TOP_LEVEL for function in self.functions)


class Omission(Struct, frozen=True, order=True):
    """A file that is left out or skipped, and why."""

    path: str
    reason: str

    def __iter__(self) -> Iterator[str]:
        return iter((self.path, self.reason))


class Survey(NamedTuple):
    """Every source file of a tree: measured, skipped or left out. Each list is sorted by path."""

    files: tuple[SourceFile, ...]
    skipped: tuple[Omission, ...]
    left_out: tuple[Omission, ...]

    @property
    def partly_understood(self) -> list[Omission]:
        return [Omission(file.path, file.doubt) for file in self.files if file.doubt]
