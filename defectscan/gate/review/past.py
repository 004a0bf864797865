"""What the base's history says of a change: its size, and the fixes that it rewrites."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from defectscan.gate.review.edits import function_at
from defectscan.gate.review.records import Lines, RewrittenFix
from defectscan.history.records import History
from defectscan.records import Function

# A change is compared with this many of the last commits, and not at all with fewer than the least.
_MOST_COMMITS = 1000
_LEAST_COMMITS = 10


def larger_than(history: History, lines: int) -> float | None:
    """The share of the project's recent commits to code that changed fewer lines."""
    sizes = [edit.lines for edit in history.edits if edit.lines][-_MOST_COMMITS:]
    if len(sizes) < _LEAST_COMMITS:
        return None
    return sum(size < lines for size in sizes) / len(sizes)


def rewritten_fixes(history: History, removed: Mapping[str, set[int]]) -> list[RewrittenFix]:
    found = []
    for file in (file for file in history.files if removed.get(file.path)):
        for fix in history.of_file(file.path).fixes:
            lines: dict[Function | None, list[int]] = defaultdict(list)
            for line in removed[file.path].intersection(fix.wrote):
                lines[function_at(file.functions, line)].append(line)
            commit, subject = fix.edit.commit, fix.edit.lead.subject
            found += [
                RewrittenFix(commit.id, commit.time, subject, file.path, function, as_ranges(own))
                for function, own in lines.items()
            ]
    return sorted(found, key=lambda fix: (-fix.time, fix.commit, fix.path, fix.lines))


def as_ranges(lines: Iterable[int]) -> tuple[Lines, ...]:
    ranges: list[Lines] = []
    for line in sorted(lines):
        first = ranges.pop()[0] if ranges and ranges[-1][1] == line - 1 else line
        ranges.append((first, line))
    return tuple(ranges)
