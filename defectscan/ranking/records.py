"""What a ranking holds. Reports take these records and compute nothing."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from defectscan.git.log import Commit
from defectscan.records import Function, Omission, SourceFile

LabelName = Literal["defective", "clean"]
# A first and a last line of a file, both included.
LineRange = tuple[int, int]


class Reason(NamedTuple):
    text: str
    # The same in a few words of our own, for a table.
    brief: str
    # True for the reason of a file that names its riskiest function, and for those of a function
    # that tell of its own past and size.
    is_of_function: bool = False


class RankedFunction(NamedTuple):
    path: str
    function: Function
    # The chance that a fix changes the function in the next twelve months.
    risk: float
    # What the method makes of its 21 features alone.
    code_risk: float
    # There is always one.
    reasons: Sequence[Reason]
    # Its commits in the last year, the fixes among them, and the fixes before. Newest first.
    commits: int = 0
    fixes: Sequence[Commit] = ()
    older_fixes: Sequence[Commit] = ()
    # What the user says of its present code.
    label: LabelName | None = None
    # The share of its lines that tests run, or None where no report says.
    coverage: float | None = None
    untested: Sequence[LineRange] = ()
    # What lists go by with `--coverage`. None without it.
    untested_risk: float | None = None

    @property
    def lines(self) -> int:
        """Its own lines of code. Those of a function nested in it are that function's."""
        return self.function.counts.lines

    @property
    def brief(self) -> str:
        """Its first reason and its size, in a few words, to go beside its file's reasons."""
        own = [reason.brief for reason in self.reasons if reason.is_of_function]
        return ", ".join(own[:1] + own[1:][-1:])


class RankedFile(NamedTuple):
    source: SourceFile
    # By risk, among all the project's files, from 1.
    rank: int
    # The chance that a fix changes the file in the next twelve months.
    risk: float
    # The sum of the squares of its functions' code risks.
    code_risk: float
    # Those that were kept, the riskiest first, but those labelled clean last.
    functions: Sequence[RankedFunction]
    # The rest are as a function's.
    reasons: Sequence[Reason]
    commits: int = 0
    fixes: Sequence[Commit] = ()
    older_fixes: Sequence[Commit] = ()
    coverage: float | None = None
    untested_risk: float | None = None

    @property
    def riskiest(self) -> RankedFunction | None:
        """The function to name beside the file. It is never one that is labelled clean."""
        return next((each for each in self.functions if each.label != "clean"), None)

    @property
    def briefs(self) -> list[str]:
        """Its reasons in a few words each, but for the one that names a function."""
        return [reason.brief for reason in self.reasons if not reason.is_of_function]


class FolderTotal(NamedTuple):
    # From the root, which is `.`, with no `/` at the end. It counts all that lies below it.
    path: str
    files: int
    lines: int
    # The sum of its files' risks.
    expected_fixed_files: float
    # That of their untested risks. None without `--coverage`.
    untested_risk: float | None = None

    @property
    def weight(self) -> float:
        """What lists go by."""
        return self.expected_fixed_files if self.untested_risk is None else self.untested_risk


class HistorySummary(NamedTuple):
    commit: str
    # Days, as 2026-01-31.
    since: str
    as_of: str
    # Those that changed source, and how many of them are fixes.
    commits: int
    fixes: int
    # A busy project's older commits count for their files alone. Functions have a past from here.
    functions_since: str


class Budget(NamedTuple):
    limit: int
    lines: int
    # Of the functions that it could choose from: their lines, and the fixes that their risks
    # expect. With `--coverage`, only fixes to untested code count.
    share_of_lines: float
    share_of_fixes: float
    # The most worth reading first.
    functions: Sequence[RankedFunction]


class Since(NamedTuple):
    """What `--since` kept."""

    # As the user typed it, and the commit that it names.
    ref: str
    commit: str
    functions: int
    files: int


class CoverageSummary(NamedTuple):
    # As the user typed them.
    reports: Sequence[str]
    # How many of the files that the scanned paths hold are in a report, and how many are not.
    matched_files: int
    unknown_files: int


class Scan(NamedTuple):
    # The name of the project's folder, and the commit that was read in place of the work tree.
    project: str
    revision: str | None
    model: Mapping[str, Any]
    history: HistorySummary | None
    # The rows to show: functions where those were asked for, else files. `total` counts them as
    # they were before `--top`.
    files: Sequence[RankedFile]
    functions: Sequence[RankedFunction] | None
    total: int
    # These describe all that the scanned paths hold.
    languages: Mapping[str, int]
    skipped: Sequence[Omission]
    left_out: Sequence[Omission]
    partly_understood: Sequence[Omission]
    notes: Sequence[str]
    # The scanned files and folders, from the root. Empty for the whole project.
    paths: Sequence[str] = ()
    # Each of these is None unless its option was given.
    budget: Budget | None = None
    since: Since | None = None
    coverage: CoverageSummary | None = None
    top: int | None = None
    # At every depth, the weightiest first. `--top` does not change the totals.
    folders: Sequence[FolderTotal] | None = None
