"""What a briefing holds. These records are the JSON of `review`, and the API's answer.

What only the reports for people need is declared in a plain base class, which JSON leaves out.
"""

from msgspec import Struct

from defectscan.gate.records import Finding, Verdict
from defectscan.history.guards.records import Dropped, NamedTest
from defectscan.history.verdicts.rule import FixVerdict
from defectscan.records import SCHEMA, Function, LineRange, Omission

UNSEEN = "Older fixes could not be seen, since part of the history is missing or cannot be read."


class Place(Struct):
    path: str
    line: int


class DroppedTest(NamedTest, frozen=True):
    """A test, as the base has it, that the change deletes or starts to skip."""

    how: Dropped


class _FixDetails:
    # The base's function that `function` names.
    owner: Function | None
    # How many lines were cut from `lost` and from `restored`.
    more_lost: int = 0
    more_restored: int = 0


class RewrittenFix(_FixDetails, Struct, dict=True, kw_only=True):
    """Lines that an earlier fix wrote in one function, and that the change edits, moves or deletes.

    All the rows of one fix have the same verdict and the same tests.
    """

    # Of a fix that came as a pull request, these are its merge's.
    commit: str
    date: str
    subject: str
    # As the base has them. The function is None for code outside all functions.
    path: str
    function: str | None
    lines: list[LineRange]
    verdict: FixVerdict
    # Whether the fix is undone by a change that calls itself a revert.
    revert: bool = False
    # Only the first row of an undone fix has these: where that happens, a few of the lines that
    # go, and a few of those from before the fix that come back. Their strings are masked.
    now: Place | None = None
    lost: list[str] = []
    restored: list[str] = []
    # As the change leaves them, and if there is none, a sentence that says why.
    tests: list[NamedTest] = []
    why_no_test: str | None = None
    dropped_tests: list[DroppedTest] = []


class _BriefedDetails:
    branches: int = 0
    # False for one that is listed only because it loses lines of a fix.
    is_edited: bool = False
    # How many of its changed lines the coverage report leaves out.
    unknown_lines: int = 0


class BriefedFunction(_BriefedDetails, Struct, dict=True, kw_only=True):
    path: str
    name: str
    # The first line that the change wrote in it. Of a deleted one, where it began in the base.
    line: int
    lines_changed: int
    new: bool = False
    deleted: bool = False
    # As of the base, so a new function has none. The fixes are those of the last year.
    risk: float | None
    fixes: int
    # The share of its lines that tests run, and those of its changed lines that none does.
    coverage: float | None = None
    untested: list[LineRange] = []
    reasons: list[str] = []
    # The commits of those fixes.
    rewrites_fixes: list[str]


class _BriefingDetails:
    verdict: Verdict
    has_coverage: bool = False
    # For GitHub's trial merge of a branch, the same with that branch's paths and lines.
    on_branch: "Briefing | None" = None


class Briefing(_BriefingDetails, Struct, dict=True, kw_only=True):
    schema: int = SCHEMA
    judged: str | None
    why_not_judged: str | None
    # Lines of code added and deleted, without moves, comments and layout.
    lines_changed: int = 0
    # The share of the project's recent commits that are smaller, if there are enough to tell.
    larger_than: float | None = None
    tests_changed: bool = False
    # The first to read first.
    functions: list[BriefedFunction] = []
    # The fixes that are undone come first, and then the newest.
    rewritten_fixes: list[RewrittenFix] = []
    # The rest is the gate's verdict.
    passed: bool
    broken: list[str]
    findings: list[Finding]
    skipped: list[Omission]
    left_out: list[Omission]
    notes: list[str]
