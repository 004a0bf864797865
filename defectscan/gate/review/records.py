"""What a briefing holds."""

from collections.abc import Sequence
from typing import NamedTuple

from defectscan.gate.records import Verdict
from defectscan.records import Function

# A first and a last line, both included.
Lines = tuple[int, int]


class EditedFunction(NamedTuple):
    """A function whose code the change wrote, rewrote or cut."""

    path: str
    function: Function
    # The lines of code that the change wrote in it, and how many it took out.
    wrote: tuple[int, ...]
    added: int
    deleted: int
    # The path and the function that it was in the base, or None if it is new.
    was: tuple[str, Function] | None


class RewrittenFix(NamedTuple):
    """Lines that an earlier fix wrote in one function, and that the change rewrites or deletes."""

    commit: str
    time: int
    subject: str
    # As the base has them. The function is None for code outside all functions.
    path: str
    function: Function | None
    lines: tuple[Lines, ...]


class BriefedFunction(NamedTuple):
    path: str
    name: str
    # The first line that the change wrote in it. Of a deleted one, where it began in the base.
    line: int
    lines_changed: int
    branches: int
    # False for one that is listed only because it loses lines of a fix.
    is_edited: bool = True
    is_new: bool = False
    is_deleted: bool = False
    # As of the base, so a new function has none. The fixes are those of the last year.
    risk: float | None = None
    fixes: int = 0
    reasons: Sequence[str] = ()
    rewrites: Sequence[RewrittenFix] = ()
    # The share of its lines that tests run, and those of its changed lines that none does.
    coverage: float | None = None
    untested: Sequence[Lines] = ()


class Briefing(NamedTuple):
    verdict: Verdict
    # Lines of code added and deleted, without moves, comments and layout.
    lines_changed: int = 0
    # The share of the project's recent commits that are smaller, if there are enough to tell.
    larger_than: float | None = None
    tests_changed: bool = False
    # The first to read first.
    functions: Sequence[BriefedFunction] = ()
    # The newest fix first.
    rewritten: Sequence[RewrittenFix] = ()
    has_coverage: bool = False
    notes: Sequence[str] = ()
