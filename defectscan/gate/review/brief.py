"""Briefing the reviewer of one change."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from defectscan.change.edits import EditedFunction, Edits
from defectscan.gate.check import judge_change
from defectscan.gate.opening import OpenChange, open_change
from defectscan.gate.range import Request
from defectscan.gate.review.records import BriefedFunction, Briefing, RewrittenFix
from defectscan.gate.review.rewritten import add_tests, rewritten_fixes
from defectscan.gate.trial_merge import BranchView
from defectscan.history.records import History
from defectscan.ranking.overlay import refuse_bad_reports
from defectscan.ranking.records import RankedFunction
from defectscan.ranking.workspace import Workspace
from defectscan.records import TOP_LEVEL, Function, as_ranges

if TYPE_CHECKING:
    from defectscan.coverage.records import Coverage

# A path in the base, and a function there or None for the code outside all functions.
_Place = tuple[str, Function | None]

# A bug is far more often in a line that was written than in the lack of one that was deleted.
_DELETED_LINE = 0.1
# A change is compared with this many of the last commits, and not at all with fewer than the least.
_MOST_COMMITS, _LEAST_COMMITS = 1000, 10


def review(workspace: Workspace, request: Request, coverage: Sequence[Path] = ()) -> Briefing:
    refuse_bad_reports(coverage)
    with open_change(workspace, request) as change:
        verdict = judge_change(change)
        briefing = Briefing(
            judged=verdict.judged,
            why_not_judged=verdict.why_not_judged,
            passed=verdict.passed,
            broken=verdict.broken,
            findings=verdict.findings,
            skipped=verdict.skipped,
            left_out=verdict.left_out,
            notes=list(verdict.notes),
        )
        briefing.verdict = verdict
        if verdict.judged is not None:
            _add_edits(briefing, change, coverage)
        if change.shown:
            briefing.on_branch = BranchView(change).briefing(briefing)
    return briefing


def priority(edit: EditedFunction, fixes: int) -> float:
    """The lines written, weighted by the branches around them and by the function's recent fixes.

    It puts first the function that is likeliest to hold a new bug, and is no probability.
    """
    lines = edit.added + _DELETED_LINE * edit.deleted
    return lines * math.sqrt(edit.function.counts.cyclomatic_complexity) * (1 + math.log1p(fixes))


def _add_edits(briefing: Briefing, change: OpenChange, coverage: Sequence[Path]) -> None:
    edits = change.edits
    files = [file.as_file() for file in change.files.judged.values()]
    tested = None
    if coverage and files:
        from defectscan.coverage.read import read_coverage

        tested = read_coverage(coverage, change.after, files, by_statement=True)
    # A function's risk depends on the whole project, so the base is read as a scan reads it.
    base = change.gate.workspace.state(change.base) if edits.lines and change.base else None

    def ranked(place: _Place | None) -> RankedFunction | None:
        if not (base and base.survey.files and place and place[1]):
            return None
        return base.ranking(change.gate.settings.model).find(place[0], place[1])

    if base and base.history:
        briefing.larger_than = _larger_than(base.history, edits.lines)
    rewritten = rewritten_fixes(change)
    # A change that only moves code has nothing to tell, unless the new order undoes a fix.
    fixes = [fix for fix in rewritten.fixes if edits.lines or fix.verdict != "kept"]
    if fixes and rewritten.history:
        add_tests(change, rewritten.history, fixes)
    briefing.rewritten_fixes = fixes
    briefing.notes += rewritten.notes
    briefing.lines_changed = edits.lines
    briefing.tests_changed = edits.has_inline_test or change.files.changes_a_test
    briefing.functions = list(_functions(edits, fixes, ranked, tested))
    briefing.has_coverage = tested is not None
    briefing.skipped += [file for file in edits.unknown if file not in briefing.skipped]
    briefing.notes += tested.notes if tested else ()


def _larger_than(history: History, lines: int) -> float | None:
    """The share of the project's recent commits to code that changed fewer lines."""
    newest_first = (edit.lines for edit in reversed(history.edits) if edit.lines)
    sizes = list(islice(newest_first, _MOST_COMMITS))
    if len(sizes) < _LEAST_COMMITS:
        return None
    return sum(size < lines for size in sizes) / len(sizes)


def _functions(
    edits: Edits,
    rewritten: Sequence[RewrittenFix],
    ranked: Callable[[_Place | None], RankedFunction | None],
    tested: Coverage | None,
) -> Iterator[BriefedFunction]:
    """The edited functions in the order to read them, and then others that lose a fix's lines."""
    fixes: dict[_Place | None, list[RewrittenFix]] = defaultdict(list)
    for fix in rewritten:
        fixes[fix.path, fix.owner].append(fix)
    briefed = [
        (e, _edited(e, ranked(e.was), fixes.get(e.was, ()), tested)) for e in edits.functions
    ]
    briefed.sort(key=lambda pair: (-priority(pair[0], pair[1].fixes), -(pair[1].risk or 0)))
    yield from (function for _, function in briefed)
    shown = {edit.was for edit in edits.functions}
    for place, own in fixes.items():
        removed = edits.removed.get(own[0].path, set())
        lines = (n for fix in own for first, last in fix.lines for n in range(first, last + 1))
        if place not in shown and not removed.isdisjoint(lines):
            yield _losing_lines(own, ranked(place))


def _edited(
    edit: EditedFunction,
    ranked: RankedFunction | None,
    rewrites: Sequence[RewrittenFix],
    tested: Coverage | None,
) -> BriefedFunction:
    covered = tested.of_function(edit.path, edit.function) if tested else None
    untested, unknown = (
        tested.of_lines(edit.path, edit.function, edit.wrote) if tested else ([], [])
    )
    function = BriefedFunction(
        path=edit.path,
        name=edit.function.name,
        line=min(edit.wrote, default=edit.function.start_line),
        lines_changed=edit.added + edit.deleted,
        new=edit.was is None,
        risk=ranked.risk if ranked else None,
        fixes=ranked.fixes if ranked else 0,
        coverage=covered.share if covered else None,
        untested=as_ranges(untested),
        reasons=list(ranked.reasons) if ranked else [],
        rewrites_fixes=[fix.commit for fix in rewrites],
    )
    function.branches, function.is_edited = edit.function.counts.cyclomatic_complexity - 1, True
    function.unknown_lines = len(unknown)
    return function


def _losing_lines(fixes: Sequence[RewrittenFix], ranked: RankedFunction | None) -> BriefedFunction:
    """A deleted function, or the code outside all functions, that held lines of these fixes."""
    function = fixes[0].owner
    return BriefedFunction(
        path=fixes[0].path,
        name=function.name if function else TOP_LEVEL,
        line=function.start_line if function else min(fix.lines[0][0] for fix in fixes),
        lines_changed=sum(last - first + 1 for fix in fixes for first, last in fix.lines),
        deleted=function is not None,
        risk=ranked.risk if ranked else None,
        fixes=ranked.fixes if ranked else 0,
        rewrites_fixes=[fix.commit for fix in fixes],
    )
