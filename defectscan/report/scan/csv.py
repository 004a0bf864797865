"""A scan as CSV: a row for each file, function or folder."""

from collections.abc import Sequence

from defectscan.ranking.records import FolderTotal, RankedFile, RankedFunction, Reason, Scan
from defectscan.report.formats.machine import render_csv
from defectscan.wording import line_ranges

_FILE_COLUMNS = (
    *("rank", "path", "risk", "lines", "language", "commits", "fixes"),
    *("function", "line", "reasons"),
)
_FUNCTION_COLUMNS = (
    *("rank", "path", "function", "start_line", "end_line", "risk", "lines", "reasons"),
    *("code_risk", "commits", "fixes", "label"),
)
_COVERAGE_COLUMNS = ("coverage", "untested_risk")


def scan_csv(scan: Scan) -> str:
    rows: list[tuple[object, ...]]
    header: tuple[str, ...]
    if scan.folders is not None:
        header = FolderTotal._fields if scan.coverage else FolderTotal._fields[:-1]
        rows = list(scan.folders[: scan.top])
    elif scan.functions is not None:
        more = (*_COVERAGE_COLUMNS, "untested") if scan.coverage else ()
        header = (*_FUNCTION_COLUMNS, *more)
        rows = [_function_row(rank, each) for rank, each in enumerate(scan.functions, 1)]
    else:
        header = (*_FILE_COLUMNS, *(_COVERAGE_COLUMNS if scan.coverage else ()))
        rows = [_file_row(file) for file in scan.files]
    return render_csv(header, (row[: len(header)] for row in rows))


def _file_row(file: RankedFile) -> tuple[object, ...]:
    source, riskiest = file.source, file.riskiest
    return (
        *(file.rank, source.path, file.risk, source.lines, source.language),
        *(file.commits, len(file.fixes)),
        *((riskiest.function.name, riskiest.function.start_line) if riskiest else ("", "")),
        *(_joined(file.reasons), file.coverage, file.untested_risk),
    )


def _function_row(rank: int, each: RankedFunction) -> tuple[object, ...]:
    function = each.function
    # A spreadsheet would read a bare "3-5" as a date.
    untested = line_ranges(each.untested) if each.untested else ""
    return (
        *(rank, each.path, function.name, function.start_line, function.end_line),
        *(each.risk, each.lines, _joined(each.reasons)),
        *(each.code_risk, each.commits, len(each.fixes), each.label),
        *(each.coverage, each.untested_risk, untested),
    )


def _joined(reasons: Sequence[Reason]) -> str:
    return "; ".join(reason.text for reason in reasons)
