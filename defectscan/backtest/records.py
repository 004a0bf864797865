"""What a backtest finds, as its JSON and the API's answer. A figure that is unknown is None."""

from collections.abc import Sequence
from math import isnan

from msgspec import Struct

from defectscan.backtest.figures import Estimate, FileFigures, FunctionFigures
from defectscan.backtest.verdict import Level, Verdict, function_verdict, level_of
from defectscan.model.manifest import ModelSummary
from defectscan.ranking.records import HistorySummary
from defectscan.records import SCHEMA, Omission

# The ends of a 95% interval.
Ends = list[float] | None


class FileRanker(Struct, frozen=True):
    ranker: str
    auc: float | None
    auc_interval: Ends
    top_fifth: float | None
    top_fifth_interval: Ends
    fifth_of_lines: float | None
    fifth_of_lines_interval: Ends


class SmallestFirst(Struct, frozen=True):
    fifth_of_lines: float | None
    fifth_of_lines_interval: Ends


class FileLead(Struct, frozen=True):
    over: str
    auc: float | None
    auc_interval: Ends


class CalibrationBin(Struct, frozen=True):
    rows: int
    expected: float
    observed: float


class Calibration(Struct, frozen=True):
    expected_files: float
    level: Level
    error: float
    bins: list[CalibrationBin]


class FunctionRanker(Struct, frozen=True):
    ranker: str
    auc: float | None
    auc_interval: Ends
    tenth_of_lines: float | None
    tenth_of_lines_interval: Ends


class FunctionLead(Struct, frozen=True):
    over: str
    auc: float | None
    auc_interval: Ends
    tenth_of_lines: float | None
    tenth_of_lines_interval: Ends


class JudgedFunctions(Struct, frozen=True):
    functions: int
    fixed_functions: int
    expected_functions: float
    level: Level
    # Those that changed a judged function. The shares in a tenth of the lines are of these.
    fixes: int
    results: list[FunctionRanker]
    leads: list[FunctionLead]
    outcome: Verdict


class _BacktestDetails:
    """What the table and the picture need besides. JSON leaves it out."""

    project: str
    of_files: FileFigures
    of_functions: FunctionFigures
    # The sentences of `verdict`, each with the kind of news that it brings.
    sentences: Sequence[tuple[str, Verdict]]


class Backtest(_BacktestDetails, Struct, dict=True, kw_only=True):
    schema: int = SCHEMA
    # The day on which the ranked commit was the latest, and the last day judged.
    as_of: str
    until: str
    months: int
    commit: str
    model: ModelSummary
    history: HistorySummary | None
    files: int
    fixed_files: int
    # The commits to source that followed, and the fixes among them.
    commits: int
    fixes: int
    results: list[FileRanker]
    smallest_first: SmallestFirst
    leads: list[FileLead]
    calibration: Calibration
    functions: JudgedFunctions
    outcome: Verdict
    verdict: str
    skipped: list[Omission]
    notes: list[str]


def file_ranker(name: str, figures: FileFigures) -> FileRanker:
    return FileRanker(
        name,
        *known(figures.auc[name]),
        *known(figures.top_fifth[name]),
        *known(figures.fifth_of_lines[name]),
    )


def judged_functions(figures: FunctionFigures) -> JudgedFunctions:
    return JudgedFunctions(
        functions=figures.tally.judged,
        fixed_functions=figures.tally.fixed,
        expected_functions=figures.tally.expected,
        level=level_of(figures.tally),
        fixes=figures.fixes,
        results=[
            FunctionRanker(name, *known(each), *known(figures.tenth_of_lines[name]))
            for name, each in figures.auc.items()
        ],
        leads=[
            FunctionLead(name, *known(each), *known(figures.tenth_leads[name]))
            for name, each in figures.leads.items()
        ],
        outcome=function_verdict(figures),
    )


def known(estimate: Estimate) -> tuple[float | None, Ends]:
    value, interval = estimate
    return None if isnan(value) else value, None if isnan(interval.low) else list(interval)
