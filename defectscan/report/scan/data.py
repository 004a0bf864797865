"""A scan as typed records, with the keys of its JSON."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from defectscan.ranking.records import (
    Budget,
    HistorySummary,
    LabelName,
    LineRange,
    RankedFile,
    RankedFunction,
    Scan,
)
from defectscan.records import Function
from defectscan.report.formats.data import ModelData, OmissionData, model_data, omission_data
from defectscan.report.formats.machine import SCHEMA


class HistoryData(Struct, frozen=True):
    commit: str
    since: str
    as_of: str
    commits: int
    fixes: int
    functions_since: str


class FunctionData(Struct, frozen=True, omit_defaults=True, kw_only=True):
    name: str
    start_line: int
    end_line: int
    risk: float
    code_risk: float
    lines: int
    commits: int
    fixes: int
    reasons: list[str]
    label: LabelName | None
    coverage: float | None
    # JSON has these only where a coverage report holds the file.
    untested: list[LineRange] | None = None
    # Only with `--coverage`.
    untested_risk: float | None = None
    # Only in a notebook.
    cell: int | None = None
    cell_line: int | None = None


class FileData(Struct, frozen=True, omit_defaults=True, kw_only=True):
    path: str
    rank: int
    risk: float
    code_risk: float
    lines: int
    language: str
    commits: int
    fixes: int
    reasons: list[str]
    coverage: float | None
    # JSON has it only with `--coverage`.
    untested_risk: float | None = None
    functions: list[FunctionData]


class ChosenFunctionData(Struct, frozen=True):
    path: str
    name: str
    start_line: int
    end_line: int
    lines: int
    risk: float


class BudgetData(Struct, frozen=True):
    limit: int
    lines: int
    share_of_lines: float
    share_of_fixes: float
    functions: list[ChosenFunctionData]


class SinceData(Struct, frozen=True):
    ref: str
    commit: str
    functions: int
    files: int


class CoverageData(Struct, frozen=True):
    reports: Sequence[str]
    matched_files: int
    unknown_files: int


class FolderData(Struct, frozen=True, omit_defaults=True):
    path: str
    files: int
    lines: int
    expected_fixed_files: float
    # JSON has it only with `--coverage`.
    untested_risk: float | None = None


class ScanDocument(Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    model: ModelData
    revision: str | None
    calibration: Literal["history", "code-only"]
    history: HistoryData | None
    since: SinceData | None
    coverage: CoverageData | None
    budget: BudgetData | None
    folders: list[FolderData] | None
    files: list[FileData]
    languages: dict[str, int]
    skipped: list[OmissionData]
    left_out: list[OmissionData]
    partly_understood: list[OmissionData]
    notes: list[str]


def document(scan: Scan) -> ScanDocument:
    return ScanDocument(
        model=model_data(scan.model),
        revision=scan.revision,
        calibration="history" if scan.history else "code-only",
        history=history_data(scan.history),
        since=SinceData(*scan.since) if scan.since else None,
        coverage=CoverageData(*scan.coverage) if scan.coverage else None,
        budget=_budget_data(scan.budget) if scan.budget else None,
        folders=None if scan.folders is None else [FolderData(*each) for each in scan.folders],
        files=[file_data(file) for file in scan.files],
        languages=dict(scan.languages),
        skipped=omission_data(scan.skipped),
        left_out=omission_data(scan.left_out),
        partly_understood=omission_data(scan.partly_understood),
        notes=list(scan.notes),
    )


def history_data(history: HistorySummary | None) -> HistoryData | None:
    return HistoryData(*history) if history else None


def file_data(file: RankedFile) -> FileData:
    return FileData(
        path=file.source.path,
        rank=file.rank,
        risk=file.risk,
        code_risk=file.code_risk,
        lines=file.source.lines,
        language=file.source.language,
        commits=file.commits,
        fixes=len(file.fixes),
        reasons=[reason.text for reason in file.reasons],
        coverage=file.coverage,
        untested_risk=file.untested_risk,
        functions=[function_data(each) for each in file.functions],
    )


def function_data(ranked: RankedFunction) -> FunctionData:
    function = ranked.function
    cell, cell_line = function.cell or (None, None)
    return FunctionData(
        name=function.name,
        start_line=function.start_line,
        end_line=function.end_line,
        risk=ranked.risk,
        code_risk=ranked.code_risk,
        lines=ranked.lines,
        commits=ranked.commits,
        fixes=len(ranked.fixes),
        reasons=[reason.text for reason in ranked.reasons],
        label=ranked.label,
        coverage=ranked.coverage,
        untested=None if ranked.coverage is None else list(ranked.untested),
        untested_risk=ranked.untested_risk,
        cell=cell,
        cell_line=cell_line,
    )


def _budget_data(budget: Budget) -> BudgetData:
    chosen = [
        ChosenFunctionData(each.path, f.name, f.start_line, f.end_line, each.lines, each.risk)
        for each in budget.functions
        for f in [each.function]
    ]
    return BudgetData(
        budget.limit, budget.lines, budget.share_of_lines, budget.share_of_fixes, chosen
    )


def function_object(function: Function) -> dict[str, Any]:
    place = {
        "name": function.name,
        "start_line": function.start_line,
        "end_line": function.end_line,
    }
    if function.cell:
        return place | {"cell": function.cell[0], "cell_line": function.cell[1]}
    return place
