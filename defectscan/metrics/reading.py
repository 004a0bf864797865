"""What the reader of a language hands to the counting. A position is an index of a token."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from defectscan.metrics.flow import Flow

# Ends a block where indentation does. It is in the digest, and like a closing bracket in no count.
BLOCK_END = "<end>"
OPENERS = frozenset("([{")
CLOSERS = frozenset((")", "]", "}", BLOCK_END))
ANONYMOUS = "<anonymous>"
STRAY_CODE = "there is code outside any function"


@dataclass(slots=True)
class Tokens:
    """A file's code, token by token, and its comments."""

    # An empty word stands for what is only layout, such as the line break that ends a statement.
    words: list[str] = field(default_factory=list)
    # The line on which each token starts.
    lines: list[int] = field(default_factory=list)
    # More lines of code, as a position, a first and a last line: those of a token of several
    # lines, or of a directive that follows the token.
    more_lines: list[tuple[int, int, int]] = field(default_factory=list)
    # The words of directives, which are in the file's vocabulary and in no function.
    more_words: set[str] = field(default_factory=set)
    # First line, last line and text.
    comments: list[tuple[int, int, str]] = field(default_factory=list)
    doubt: str | None = None

    def question(self, line: int, reason: str) -> None:
        """Keep the first reason for doubt: later ones tend to follow from it."""
        self.doubt = self.doubt or f"line {line}: {reason}"


class Span(NamedTuple):
    """Where a function is."""

    name: str
    first: int
    # Where the head ends and the body starts.
    body: int
    last: int
    start_line: int
    end_line: int
    # v(g), where lizard has counted it.
    complexity: int | None = None
    # A closure's name is shortened. Any function inside another one counts as a closure.
    is_closure: bool = False


@dataclass(slots=True)
class TopLevel:
    """Ranges of the code outside functions. What is in none of them only declares."""

    # Statements that run. Any one of them, or any decision, gives the file a top-level row.
    statements: list[tuple[int, int]] = field(default_factory=list)
    # A script's variables, and lambdas. Those that call something count, if there is a row.
    values: list[tuple[int, int]] = field(default_factory=list)
    # Imports, and guards that only choose between imports or definitions. They never count.
    imports: list[tuple[int, int]] = field(default_factory=list)

    def moved(self, to: Callable[[int], int]) -> "TopLevel":
        """The same with each position `p` at `to(p)`."""
        kinds = (self.statements, self.values, self.imports)
        return TopLevel(*([(to(start), to(end)) for start, end in kind] for kind in kinds))


@dataclass(slots=True)
class Reading:
    tokens: Tokens
    spans: list[Span]
    flow: Flow
    # Keywords and punctuation. Every other token is an operand.
    operators: frozenset[str]
    top_level: TopLevel
    # The ranges of inline tests, in order and apart.
    tests: list[tuple[int, int]] = field(default_factory=list)


def callback_of(callee: str) -> str:
    """The name of a closure that is bound to nothing but the call that it is passed to."""
    return f"<{callee} callback>"


class Simplified(str):
    """A word in the form that is counted, which also keeps what the file says in its place.

    A reader makes one wherever it drops something that bears on what the code does, so that a
    comparison of two versions still sees it.
    """

    __slots__ = ("written",)
    written: str


def simplified(word: str, written: str) -> str:
    made = Simplified(word)
    made.written = written
    return made


# A line break or a semicolon that ends a Python statement. Neither is counted.
STATEMENT_END = simplified("", ";")
# These enclose code that stands in a string, however its language marks it. Neither is counted.
FIELD_START, FIELD_END = simplified("", "${"), simplified("", "}")
# It follows the written form of a word that is a string though it has no quotes.
UNQUOTED = " "


def squeezed(text: str) -> str:
    """A token of several lines, without the indentation that a formatter may change."""
    return simplified(" ".join(text.split()), getattr(text, "written", text))
