"""A backtest as typed records, with the keys of its JSON. A figure that is unknown is None."""

from math import isnan

from msgspec import Struct

from defectscan.backtest.figures import Estimate, FileFigures, FunctionFigures
from defectscan.backtest.rankers import SMALLEST_FIRST
from defectscan.backtest.run import Backtest
from defectscan.backtest.verdict import Level, Verdict, file_verdict, function_verdict, level_of
from defectscan.report.backtest.words import verdict_sentences
from defectscan.report.formats.data import ModelData, OmissionData, model_data, omission_data
from defectscan.report.formats.machine import SCHEMA
from defectscan.report.scan.data import (
    HistoryData,
    history_data,
)

# The ends of a 95% interval.
Ends = list[float] | None


class FileRankerData(Struct, frozen=True):
    ranker: str
    auc: float | None
    auc_interval: Ends
    top_fifth: float | None
    top_fifth_interval: Ends
    fifth_of_lines: float | None
    fifth_of_lines_interval: Ends


class SmallestFirstData(Struct, frozen=True):
    fifth_of_lines: float | None
    fifth_of_lines_interval: Ends


class FileLeadData(Struct, frozen=True):
    over: str
    auc: float | None
    auc_interval: Ends


class BinData(Struct, frozen=True):
    rows: int
    expected: float
    observed: float


class CalibrationData(Struct, frozen=True):
    expected_files: float
    level: Level
    error: float
    bins: list[BinData]


class FunctionRankerData(Struct, frozen=True):
    ranker: str
    auc: float | None
    auc_interval: Ends
    tenth_of_lines: float | None
    tenth_of_lines_interval: Ends


class FunctionLeadData(Struct, frozen=True):
    over: str
    auc: float | None
    auc_interval: Ends
    tenth_of_lines: float | None
    tenth_of_lines_interval: Ends


class JudgedFunctionsData(Struct, frozen=True):
    functions: int
    fixed_functions: int
    expected_functions: float
    level: Level
    # Those that changed a judged function. The shares in a tenth of the lines are of these.
    fixes: int
    results: list[FunctionRankerData]
    leads: list[FunctionLeadData]
    outcome: Verdict


class BacktestDocument(Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    as_of: str
    until: str
    months: int
    commit: str
    model: ModelData
    history: HistoryData | None
    files: int
    fixed_files: int
    commits: int
    fixes: int
    results: list[FileRankerData]
    smallest_first: SmallestFirstData
    leads: list[FileLeadData]
    calibration: CalibrationData
    functions: JudgedFunctionsData
    outcome: Verdict
    verdict: str
    skipped: list[OmissionData]
    notes: list[str]


def document(result: Backtest) -> BacktestDocument:
    files = result.files
    return BacktestDocument(
        as_of=result.as_of,
        until=result.until,
        months=result.months,
        commit=result.commit,
        model=model_data(result.model),
        history=history_data(result.history),
        files=files.tally.judged,
        fixed_files=files.tally.fixed,
        commits=result.commits,
        fixes=result.fixes,
        results=[_file_ranker(name, files) for name in files.auc],
        smallest_first=SmallestFirstData(*_known(files.fifth_of_lines[SMALLEST_FIRST])),
        leads=[FileLeadData(name, *_known(lead)) for name, lead in files.leads.items()],
        calibration=CalibrationData(
            files.tally.expected,
            level_of(files.tally),
            files.calibration_error,
            [BinData(*each) for each in files.bins],
        ),
        functions=_functions(result.functions),
        outcome=file_verdict(files),
        verdict=" ".join(sentence for sentence, _ in verdict_sentences(result)),
        skipped=omission_data(result.skipped),
        notes=list(result.notes),
    )


def _file_ranker(name: str, figures: FileFigures) -> FileRankerData:
    return FileRankerData(
        name,
        *_known(figures.auc[name]),
        *_known(figures.top_fifth[name]),
        *_known(figures.fifth_of_lines[name]),
    )


def _functions(figures: FunctionFigures) -> JudgedFunctionsData:
    return JudgedFunctionsData(
        functions=figures.tally.judged,
        fixed_functions=figures.tally.fixed,
        expected_functions=figures.tally.expected,
        level=level_of(figures.tally),
        fixes=figures.fixes,
        results=[
            FunctionRankerData(name, *_known(each), *_known(figures.tenth_of_lines[name]))
            for name, each in figures.auc.items()
        ],
        leads=[
            FunctionLeadData(name, *_known(each), *_known(figures.tenth_leads[name]))
            for name, each in figures.leads.items()
        ],
        outcome=function_verdict(figures),
    )


def _known(estimate: Estimate) -> tuple[float | None, Ends]:
    value, interval = estimate
    return None if isnan(value) else value, None if isnan(interval.low) else list(interval)
