"""The functions and the lines of code that a change edited."""

from collections.abc import Sequence
from typing import NamedTuple

from defectscan.records import TOP_LEVEL, Function


class EditedFunction(NamedTuple):
    """A function whose code the change wrote, rewrote or cut."""

    path: str
    function: Function
    # The lines of code that the change wrote in it.
    wrote: tuple[int, ...]
    # How many lines it wrote and took out, without those that hold only brackets.
    added: int
    deleted: int
    # The path and the function that it was in the base, or None if it is new.
    was: tuple[str, Function] | None


class Edits(NamedTuple):
    functions: list[EditedFunction]
    # By path, the base's lines of code that the change rewrote or deleted. Lines such as `}` are
    # not among them, since a diff cannot tell whose they are.
    removed: dict[str, set[int]]
    # Lines of code added and deleted, inside functions and outside them.
    lines: int
    # Whether it edited a test that stands among the source, as Rust's do.
    has_inline_test: bool
    # The files that could not be compared line by line.
    unknown: list[str]


def function_at(functions: Sequence[Function], line: int) -> Function | None:
    """The innermost one. A file's top level holds only what no other function does."""
    around = [f for f in functions if f.start_line <= line <= f.end_line]
    return max(around, key=lambda f: (f.name != TOP_LEVEL, f.start_line), default=None)
