"""A scan as JSON and as CSV."""

from typing import Any

from defectscan.git.log import Commit
from defectscan.history.dates import day_of
from defectscan.ranking.records import RankedFile, Scan
from defectscan.records import Function
from defectscan.report.formats.machine import omission_objects, render_csv, render_json


def scan_json(scan: Scan) -> str:
    return render_json(
        {
            "model": scan.model,
            "revision": scan.revision,
            "calibration": "history" if scan.history else "code-only",
            "history": scan.history and scan.history._asdict(),
            "budget": scan.budget and scan.budget._asdict(),
            "files": [file_object(file) for file in scan.files],
            "languages": scan.languages,
            "skipped": omission_objects(scan.skipped),
            "left_out": omission_objects(scan.left_out),
            "partly_understood": omission_objects(scan.partly_understood),
            "notes": scan.notes,
        }
    )


def scan_csv(scan: Scan) -> str:
    if scan.functions is not None:
        return render_csv(
            ("rank", "path", "function", "start_line", "end_line", "risk", "lines", "reasons"),
            (
                (rank, path, f.name, f.start_line, f.end_line, risk, f.counts.lines, standout)
                for rank, (path, f, risk, standout) in enumerate(scan.functions, 1)
            ),
        )
    header = ("rank", "path", "risk", "lines", "language", "commits", "fixes")
    return render_csv((*header, "function", "line", "reasons"), map(_file_row, scan.files))


def _file_row(file: RankedFile) -> tuple[object, ...]:
    source = file.source
    riskiest = file.functions[0].function if file.functions else None
    return (
        *(file.rank, source.path, file.risk, source.lines, source.language),
        *(file.commits, len(file.fixes)),
        *((riskiest.name, riskiest.start_line) if riskiest else ("", "")),
        "; ".join(reason.text for reason in file.reasons),
    )


def file_object(file: RankedFile) -> dict[str, Any]:
    return {
        "path": file.source.path,
        "rank": file.rank,
        "risk": file.risk,
        "code_risk": file.code_risk,
        "lines": file.source.lines,
        "language": file.source.language,
        "commits": file.commits,
        "fixes": len(file.fixes),
        "reasons": [reason.text for reason in file.reasons],
        "functions": [function_object(f) | {"risk": risk} for f, risk in file.functions],
    }


def function_object(function: Function) -> dict[str, Any]:
    place = {
        "name": function.name,
        "start_line": function.start_line,
        "end_line": function.end_line,
    }
    if function.cell:
        return place | {"cell": function.cell[0], "cell_line": function.cell[1]}
    return place


def commit_object(commit: Commit) -> dict[str, Any]:
    return {"commit": commit.id, "date": day_of(commit.time), "subject": commit.subject}
