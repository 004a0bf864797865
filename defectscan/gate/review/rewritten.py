"""The earlier fixes whose lines a change rewrites or deletes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from defectscan.change.edits import function_at
from defectscan.gate.review.records import Lines, RewrittenFix
from defectscan.history.dates import day_of
from defectscan.history.records import History
from defectscan.records import Function


def rewritten_fixes(history: History, removed: Mapping[str, set[int]]) -> list[RewrittenFix]:
    """The newest first. `history` is the base's, and `removed` holds lines of its files."""
    found = []
    for file in (file for file in history.files if removed.get(file.path)):
        for fix in history.of_file(file.path).fixes:
            lines: dict[Function | None, list[int]] = defaultdict(list)
            for line in removed[file.path].intersection(fix.wrote):
                lines[function_at(file.functions, line)].append(line)
            for function, own in lines.items():
                row = RewrittenFix(
                    commit=fix.edit.commit.id,
                    date=day_of(fix.edit.commit.time),
                    subject=fix.edit.lead.subject,
                    path=file.path,
                    function=function.name if function else None,
                    lines=as_ranges(own),
                )
                row.owner = function
                found.append(((-fix.edit.commit.time, row.commit, row.path, row.lines), row))
    return [row for _, row in sorted(found, key=lambda each: each[0])]


def as_ranges(lines: Iterable[int]) -> list[Lines]:
    ranges: list[Lines] = []
    for line in sorted(lines):
        first = ranges.pop()[0] if ranges and ranges[-1][1] == line - 1 else line
        ranges.append((first, line))
    return ranges
