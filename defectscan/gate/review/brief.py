"""Briefing the reviewer of one change."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.coverage.read import check_reports, read_coverage
from defectscan.coverage.records import Coverage
from defectscan.gate.check import judge_change
from defectscan.gate.opening import OpenChange, open_change
from defectscan.gate.range import Request
from defectscan.gate.review.edits import EditedCode, read_edits
from defectscan.gate.review.order import priority
from defectscan.gate.review.past import as_ranges, larger_than, rewritten_fixes
from defectscan.gate.review.records import BriefedFunction, Briefing, EditedFunction, RewrittenFix
from defectscan.history.records import History
from defectscan.pipeline.project import DEFAULTS, Options, at_revision
from defectscan.ranking.inputs import read_inputs
from defectscan.ranking.records import RankedFunction
from defectscan.ranking.state import State
from defectscan.records import TOP_LEVEL, Function, Progress, no_progress
from defectscan.wording import listed

_Place = tuple[str, Function | None]


class _Base(NamedTuple):
    """What was known before the change."""

    history: History | None
    ranked: dict[_Place, RankedFunction | None]
    rewritten: Sequence[RewrittenFix] = ()


def review(
    folder: Path,
    request: Request,
    coverage: Sequence[Path] = (),
    options: Options = DEFAULTS,
    progress: Progress = no_progress,
) -> Briefing:
    check_reports(coverage)
    with open_change(folder, request, options) as change:
        verdict = judge_change(change)
        if isinstance(change.range, str) or verdict.scope is None:
            return Briefing(verdict, notes=verdict.notes)
        parent = next(iter(change.range.parents), None)
        after = change.gate.project._replace(revision=change.range.commit, tree=change.tree)
        edits = read_edits(after, parent, change.files)
        files = [source.as_file() for source in change.files.judged.values()]
        tested = read_coverage(coverage, after, files) if coverage and files else None
        base = _read_base(change, parent, edits, progress)
    notes = [*verdict.notes, *(base.history.notes if base.history else ())]
    if edits.unknown:
        notes.append(f"Too large to compare line by line: {listed(edits.unknown, 3)}.")
    return Briefing(
        verdict=verdict,
        lines_changed=edits.lines,
        larger_than=larger_than(base.history, edits.lines) if base.history else None,
        tests_changed=edits.has_inline_test or change.files.changes_a_test,
        functions=list(_functions(edits, base, base.rewritten, tested)),
        rewritten=base.rewritten,
        has_coverage=tested is not None,
        notes=[*notes, *(tested.notes if tested else ())],
    )


def _read_base(
    change: OpenChange, parent: str | None, edits: EditedCode, progress: Progress
) -> _Base:
    """A function's risk depends on the whole project, so the base is read as a scan reads it."""
    if parent is None or not edits.lines:
        return _Base(None, {})
    with at_revision(change.gate.project, parent) as project:
        found = read_inputs(project, progress)
    places = [edit.was for edit in edits.functions if edit.was]
    # Deleted functions are listed too, where they held a line of a fix.
    lost = rewritten_fixes(found.history, edits.removed) if found.history else []
    places += [(fix.path, fix.function) for fix in lost if fix.function]
    if not places or not found.survey.files:
        return _Base(found.history, {}, lost)
    ranking = State(project, found).ranking(change.gate.settings.model)
    return _Base(found.history, {place: ranking.find(*place) for place in places}, lost)


def _functions(
    edits: EditedCode,
    base: _Base,
    rewritten: Sequence[RewrittenFix],
    tested: Coverage | None,
) -> Iterator[BriefedFunction]:
    """The edited functions in the order to read them, and then others that lose a fix's lines."""
    fixes: dict[_Place | None, list[RewrittenFix]] = defaultdict(list)
    for fix in rewritten:
        fixes[fix.path, fix.function].append(fix)
    briefed = [
        (
            edit,
            _brief(edit, edit.was and base.ranked.get(edit.was), fixes.get(edit.was, ()), tested),
        )
        for edit in edits.functions
    ]
    briefed.sort(key=lambda pair: (-priority(pair[0], pair[1].fixes), -(pair[1].risk or 0)))
    yield from (function for _, function in briefed)
    shown = {edit.was for edit in edits.functions}
    for place, own in fixes.items():
        if place and place not in shown:
            (path, function), ranked = place, base.ranked.get(place)
            yield BriefedFunction(
                path=path,
                name=function.name if function else TOP_LEVEL,
                line=function.start_line if function else min(fix.lines[0][0] for fix in own),
                lines_changed=sum(last - first + 1 for fix in own for first, last in fix.lines),
                branches=0,
                is_edited=False,
                is_deleted=function is not None,
                risk=ranked.risk if ranked else None,
                fixes=ranked.fixes if ranked else 0,
                rewrites=own,
            )


def _brief(
    edit: EditedFunction,
    ranked: RankedFunction | None,
    rewrites: Sequence[RewrittenFix],
    tested: Coverage | None,
) -> BriefedFunction:
    covered = tested.of_function(edit.path, edit.function) if tested else None
    untested = tested.untested_lines(edit.path) if tested else None
    return BriefedFunction(
        path=edit.path,
        name=edit.function.name,
        line=min(edit.wrote, default=edit.function.start_line),
        lines_changed=edit.added + edit.deleted,
        branches=edit.function.counts.cyclomatic_complexity - 1,
        is_new=edit.was is None,
        risk=ranked.risk if ranked else None,
        fixes=ranked.fixes if ranked else 0,
        reasons=ranked.reasons if ranked else [],
        rewrites=rewrites,
        coverage=covered.share if covered else None,
        untested=as_ranges(untested.intersection(edit.wrote)) if untested else (),
    )
