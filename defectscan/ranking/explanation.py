"""What `explain` finds. These records are its JSON and the API's answer."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from defectscan.history.guards.records import NamedTest
from defectscan.history.records import Move
from defectscan.model.manifest import ModelSummary
from defectscan.ranking.advice.records import Advice, NamedPlace
from defectscan.ranking.records import HistorySummary, RankedFile, RankedFunction
from defectscan.records import LineRange


class Measure(Struct, frozen=True):
    value: float
    # The project's median, and the share of its functions or files that have less, in percent.
    median: float
    percentile: int


class FormerPlace(Struct, frozen=True):
    path: str
    # Both are None while the move is not committed.
    commit: str | None
    date: str | None


class _ProfileDetails:
    # The commits of `moved_from`.
    moves: Sequence[Move]


class FunctionProfile(_ProfileDetails, RankedFunction, kw_only=True):
    # By risk, among the project's functions that lists take, from 1, and their number.
    rank: int
    of: int
    # The latest move first.
    moved_from: list[FormerPlace]
    features: dict[str, Measure]
    maintainability_index: float
    grade: str


class PastFix(Struct, frozen=True):
    commit: str
    date: str
    subject: str
    changes_a_test: bool
    # The present names of the functions that it changed in this file, and those in other files.
    functions: list[str]
    elsewhere: list[NamedPlace]
    # Where the code that it wrote stands today.
    lines: list[LineRange]
    tests: list[NamedTest]
    why_no_test: str | None


class Explanation(RankedFile, kw_only=True):
    schema: int
    model: ModelSummary
    history: HistorySummary | None
    subject: Literal["file", "function"]
    # The number of files.
    of: int
    measures: dict[str, Measure]
    # How much each signal multiplies the odds of the project's usual file, the most first.
    factors: dict[str, float]
    # The function that was asked for, or else the file's riskiest.
    function: FunctionProfile | None
    # The number of the subject's fixes since that day, and the latest of them, the newest first.
    fixes_since: str | None
    fix_count: int
    recent_fixes: list[PastFix]
    advice: list[Advice]
    notes: list[str]
