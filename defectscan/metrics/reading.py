"""What the reader of a language hands to the counting. A position is an index of a token."""

from dataclasses import dataclass, field
from typing import NamedTuple

from defectscan.metrics.flow import Flow


@dataclass(slots=True)
class Tokens:
    """A file's code, token by token, and its comments."""

    words: list[str] = field(default_factory=list)
    # The line on which each token starts.
    lines: list[int] = field(default_factory=list)
    # For a token of several lines: its position and its last line.
    long: list[tuple[int, int]] = field(default_factory=list)
    # First line, last line and text.
    comments: list[tuple[int, int, str]] = field(default_factory=list)
    # Positions of what a formatter may add or remove, such as a trailing comma.
    optional: list[int] = field(default_factory=list)
    doubt: str | None = None


class Span(NamedTuple):
    """Where a function is."""

    name: str
    first: int
    last: int
    start_line: int
    end_line: int
    # v(g), where another tool has counted it.
    complexity: int | None = None


@dataclass(slots=True)
class Reading:
    tokens: Tokens
    spans: list[Span]
    flow: Flow
    # Keywords and punctuation. Every other token is an operand.
    operators: frozenset[str]
    # Whether a statement outside every function does more than import and declare.
    runs_code: bool = False
    # First and last positions of inline tests, in order and apart.
    tests: list[tuple[int, int]] = field(default_factory=list)
    doubt: str | None = None
