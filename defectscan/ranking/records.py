"""What a scan finds. These records are its JSON, the API's answer, and what reports are made of.

A few hold more than their fields, for the reports that people read. That is declared in a plain
base class, whose attributes msgspec leaves out of JSON.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from defectscan.git.log import Commit
from defectscan.model.manifest import ModelSummary
from defectscan.records import SCHEMA, TOP_LEVEL, Function, LineRange, Omission

LabelName = Literal["defective", "clean"]

# With fewer branches, the code outside a file's functions is just a version, settings or routes.
_LEAST_TOP_LEVEL_BRANCHES = 3


def is_listed(function: Function, label: LabelName | None = None) -> bool:
    """Whether lists show a function. They hide clean ones, and top levels that only declare."""
    if label:
        return label == "defective"
    if function.name != TOP_LEVEL:
        return True
    return function.counts.cyclomatic_complexity - 1 >= _LEAST_TOP_LEVEL_BRANCHES


class Reason(NamedTuple):
    text: str
    # The same in a few words, for a table. It holds no name from the user's code.
    brief: str
    # True for the reason of a file that names its riskiest function, and for those of a function
    # that tell of its own past and size.
    is_of_function: bool = False


class _RankedDetails:
    # The same as the field `reasons`, with the short form of each.
    told: Sequence[Reason]
    # All its fixes, the newest first. The field `fixes` counts those of the last year.
    past_fixes: Sequence[Commit]


class _FunctionDetails(_RankedDetails):
    path: str
    function: Function
    # By risk, among the project's functions that lists take, from 1. Equal risks share a rank.
    rank: int


class RankedFunction(_FunctionDetails, Struct, dict=True, omit_defaults=True, kw_only=True):
    name: str
    start_line: int
    end_line: int
    # The chance that a fix changes the function in the next twelve months.
    risk: float
    # What the method makes of its 21 features alone.
    code_risk: float
    # Its own lines of code. Those of a function nested in it are that function's.
    lines: int
    # Its commits in the last year, and the fixes among them.
    commits: int
    fixes: int
    # There is always one.
    reasons: list[str]
    # What the user says of its present code.
    label: LabelName | None
    # The share of its lines that tests run, and the lines that none does, if a report says.
    coverage: float | None
    untested: list[LineRange] | None = None
    # Its risk times its share of untested lines. With `--coverage`, lists are sorted by this.
    untested_risk: float | None = None
    # Only in a notebook.
    cell: int | None = None
    cell_line: int | None = None

    @property
    def is_listed(self) -> bool:
        return is_listed(self.function, self.label)

    @property
    def brief(self) -> str:
        """Its first reason and its size, in a few words, to go beside its file's reasons."""
        own = [reason.brief for reason in self.told if reason.is_of_function]
        return ", ".join(own[:1] + own[1:][-1:])


class RankedFile(_RankedDetails, Struct, dict=True, omit_defaults=True, kw_only=True):
    """The fields without a comment are as a function's."""

    path: str
    # By risk, among all the project's files, from 1.
    rank: int
    risk: float
    # The sum of the squares of its functions' code risks.
    code_risk: float
    lines: int
    language: str
    commits: int
    fixes: int
    reasons: list[str]
    coverage: float | None
    untested_risk: float | None = None
    # The functions that the options kept, the riskiest first. A label puts one first or last.
    functions: list[RankedFunction]

    @property
    def riskiest(self) -> RankedFunction | None:
        """The function to name beside the file."""
        return next((each for each in self.functions if each.is_listed), None)

    @property
    def briefs(self) -> list[str]:
        """Its reasons in a few words each, but for the one that names a function."""
        return [reason.brief for reason in self.told if not reason.is_of_function]


class FolderTotal(Struct, frozen=True, omit_defaults=True):
    # From the root, which is `.`, with no `/` at the end. It counts all that lies below it.
    path: str
    files: int
    lines: int
    # The sum of its files' risks.
    expected_fixed_files: float
    # The sum of its files' untested risks, with `--coverage`.
    untested_risk: float | None = None

    @property
    def weight(self) -> float:
        """The figure that folders are sorted by."""
        return self.expected_fixed_files if self.untested_risk is None else self.untested_risk


class HistorySummary(Struct, frozen=True):
    commit: str
    # Days, as 2026-01-31.
    since: str
    as_of: str
    # How many commits changed source, and how many of them are fixes.
    commits: int
    fixes: int
    # A busy project's older commits count for their files alone. Functions have a past from here.
    functions_since: str


class ChosenFunction(Struct, frozen=True):
    path: str
    name: str
    start_line: int
    end_line: int
    lines: int
    risk: float


class Budget(Struct, frozen=True):
    limit: int
    lines: int
    # Of the functions that it could choose from: their lines, and the fixes that their risks
    # expect. With `--coverage`, only fixes to untested code count.
    share_of_lines: float
    share_of_fixes: float
    # The most worth reading first.
    functions: list[ChosenFunction]


class Since(Struct, frozen=True):
    """What `--since` kept."""

    # As the user typed it, and the commit that it names.
    ref: str
    commit: str
    functions: int
    files: int


class CoverageSummary(Struct, frozen=True):
    # As the user typed them.
    reports: list[str]
    # How many of the files that the scanned paths hold are in a report, and how many are not.
    matched_files: int
    unknown_files: int


class _ScanDetails:
    # The name of the project's folder.
    project: str
    # The scanned files and folders, from the root. Empty for the whole project.
    paths: Sequence[str] = ()
    # The rows to show where functions were asked for. Otherwise the rows are the files.
    functions: Sequence[RankedFunction] | None = None
    # How many rows were asked for, and how many there were to choose from.
    top: int | None = None
    total: int = 0
    # How many files of each suffix or name hold code of a kind that is never measured.
    passed_over: Mapping[str, int] = {}
    # How many functions the rows leave out, since they are labelled clean.
    reviewed: int = 0


class Scan(_ScanDetails, Struct, dict=True, kw_only=True):
    schema: int = SCHEMA
    model: ModelSummary
    # The commit that was read in place of the work tree.
    revision: str | None
    calibration: Literal["history", "code-only"]
    history: HistorySummary | None
    # Each of these four is None unless its option was given.
    since: Since | None = None
    coverage: CoverageSummary | None = None
    budget: Budget | None = None
    # At every depth, the weightiest first. `--top` does not change the totals.
    folders: list[FolderTotal] | None = None
    files: list[RankedFile]
    # These describe all that the scanned paths hold.
    languages: dict[str, int]
    skipped: list[Omission]
    left_out: list[Omission]
    partly_understood: list[Omission]
    notes: list[str]
