"""What a ranking holds. Reports take these records and compute nothing."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from defectscan.git.log import Commit
from defectscan.records import Function, Omission, SourceFile


class ScoredFunction(NamedTuple):
    function: Function
    risk: float


class Reason(NamedTuple):
    text: str
    # The same in a few words of our own, for a table that names the file's riskiest function.
    brief: str
    is_of_function: bool = False


class RankedFile(NamedTuple):
    source: SourceFile
    # Among all the project's files, from 1.
    rank: int
    # The probability that a fix touches the file in the next twelve months.
    risk: float
    # The sum of the squares of its functions' risks.
    code_risk: float
    # The riskiest first.
    functions: Sequence[ScoredFunction]
    # The weightiest first. There is always one.
    reasons: Sequence[Reason]
    # Its commits in the last year, and the fixes among them, newest first.
    commits: int
    fixes: Sequence[Commit]

    @property
    def standout(self) -> str:
        """What stands out in its riskiest function, in a few words."""
        return "".join(reason.brief for reason in self.reasons if reason.is_of_function)

    @property
    def briefs(self) -> list[str]:
        """Its other reasons, likewise."""
        return [reason.brief for reason in self.reasons if not reason.is_of_function]


class RankedFunction(NamedTuple):
    path: str
    function: Function
    risk: float
    standout: str


class HistorySummary(NamedTuple):
    commit: str
    # Days, as 2026-01-31.
    since: str
    as_of: str
    # Those that changed source, and how many of them are fixes.
    commits: int
    fixes: int


class Budget(NamedTuple):
    limit: int
    lines: int
    # Of all the lines, and of all the fixes that the risks expect.
    share_of_lines: float
    share_of_fixes: float


class Scan(NamedTuple):
    # The name of the project's folder, and the commit that was read in place of the work tree.
    project: str
    revision: str | None
    model: Mapping[str, Any]
    history: HistorySummary | None
    # What is to be shown, the riskiest first, and how many there were before `--top`.
    files: Sequence[RankedFile]
    functions: Sequence[RankedFunction] | None
    total: int
    # The rest describe all that the scanned paths hold.
    languages: Mapping[str, int]
    skipped: Sequence[Omission]
    left_out: Sequence[Omission]
    partly_understood: Sequence[Omission]
    budget: Budget | None
    notes: Sequence[str]
