"""A scan as CSV: a row for each file, function or folder."""

from msgspec.structs import astuple

from defectscan.ranking.records import FolderTotal, RankedFile, RankedFunction, Scan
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
        header = FolderTotal.__struct_fields__[: None if scan.coverage else -1]
        rows = list(map(astuple, scan.folders[: scan.top]))
    elif scan.functions is not None:
        more = (*_COVERAGE_COLUMNS, "untested") if scan.coverage else ()
        header = (*_FUNCTION_COLUMNS, *more)
        rows = [_function_row(rank, each) for rank, each in enumerate(scan.functions, 1)]
    else:
        header = (*_FILE_COLUMNS, *(_COVERAGE_COLUMNS if scan.coverage else ()))
        rows = [_file_row(file) for file in scan.files]
    return render_csv(header, (row[: len(header)] for row in rows))


def _file_row(file: RankedFile) -> tuple[object, ...]:
    riskiest = file.riskiest
    return (
        *(file.rank, file.path, file.risk, file.lines, file.language, file.commits, file.fixes),
        *((riskiest.name, riskiest.start_line) if riskiest else ("", "")),
        *("; ".join(file.reasons), file.coverage, file.untested_risk),
    )


def _function_row(rank: int, each: RankedFunction) -> tuple[object, ...]:
    # A spreadsheet would read a bare "3-5" as a date.
    untested = line_ranges(each.untested) if each.untested else ""
    return (
        *(rank, each.path, each.name, each.start_line, each.end_line),
        *(each.risk, each.lines, "; ".join(each.reasons)),
        *(each.code_risk, each.commits, each.fixes, each.label),
        *(each.coverage, each.untested_risk, untested),
    )
