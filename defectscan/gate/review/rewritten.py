"""The earlier fixes that a change touches, each with its verdict. It needs no ranking."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defectscan.change.edits import function_at
from defectscan.change.tokens import is_same_code
from defectscan.change.versions import ChangedFile
from defectscan.gate.opening import OpenChange
from defectscan.gate.range import Range
from defectscan.gate.review.records import UNSEEN, DroppedTest, Place, RewrittenFix
from defectscan.git.log import Commit, read_commits
from defectscan.git.objects import NOT_IN_CLONE
from defectscan.history.dates import day_of
from defectscan.history.log import CodePaths
from defectscan.history.reading import read_whole_history
from defectscan.history.records import History
from defectscan.history.verdicts.judge import FixLines, Judged, judge_fixes
from defectscan.history.verdicts.rule import UNDONE
from defectscan.records import Function, as_ranges


class Rewritten(NamedTuple):
    # Those that are undone come first, and then the newest.
    fixes: list[RewrittenFix]
    notes: list[str]
    # The base's, over all eight years, of the files whose code the change edits.
    history: History | None = None


def rewritten_fixes(change: OpenChange) -> Rewritten:
    """Without their tests, which `add_tests` finds."""
    files = change.files.by_parent[0]
    edited = [file.before.as_file() for file in files if file.before and _edits_code(file)]
    lacks_a_file = any(file.before and file.before.failure == NOT_IN_CLONE for file in files)
    if not (edited and change.base):
        return Rewritten([], [UNSEEN] if lacks_a_file else [])
    base, gate = change.base, change.gate
    if not (history := read_whole_history(base, edited, gate.workspace.progress)):
        return Rewritten([], [])
    lines = _fixes_of(history)
    judged = judge_fixes(gate.repository, gate.contents, files, lines, CodePaths(base).follows)
    judged.sort(key=lambda each: (each.verdict not in UNDONE, -each.fix.time, each.fix.id))
    reverted = _reverted(change, history, [each.fix for each in judged if each.undoing])
    rows = [row for each in judged for row in _rows(each, history, each.fix in reverted)]
    is_whole = history.is_whole and not lacks_a_file
    return Rewritten(rows, [] if is_whole else [UNSEEN, *history.notes], history)


def add_tests(change: OpenChange, history: History, fixes: Sequence[RewrittenFix]) -> None:
    """Name each fix's tests, and those of an undone one that the change deletes or skips."""
    # Imported here, since most changes touch no fix.
    from defectscan.history.guards.find import dropped_tests, find_guards

    assert change.base
    now = find_guards(change.after, history.edits, {fix.commit for fix in fixes})
    undone = {fix.commit for fix in fixes if fix.verdict in UNDONE}
    before = find_guards(change.base, history.edits, undone)
    dropped = dropped_tests(
        change.base, change.after, {t for g in before.values() for t in g.tests}
    )
    for fix in fixes:
        tests, fix.why_no_test = now[fix.commit]
        fix.tests = list(tests)
        had = before[fix.commit].tests if fix.commit in undone else ()
        fix.dropped_tests = [
            DroppedTest(t.path, t.name, t.line, dropped[t]) for t in had if t in dropped
        ]


def _edits_code(file: ChangedFile) -> bool:
    before, after, _ = file
    tokens = before.tokens if before else ()
    return bool(tokens) and not (after and is_same_code(tokens, after.tokens))


def _fixes_of(history: History) -> dict[Commit, dict[str, FixLines]]:
    """Each fix's lines outside tests, by the commit that stands for it and by their path."""
    lines: dict[Commit, dict[str, FixLines]] = defaultdict(dict)
    for file in history.files:
        tests = {
            n for f in file.functions if f.is_test for n in range(f.start_line, f.end_line + 1)
        }
        for fix in history.fixes_of(file.path):
            lines[fix.edit.lead][file.path] = FixLines(set(fix.wrote) - tests, set(fix.hit) - tests)
    return lines


def _reverted(change: OpenChange, history: History, fixes: Sequence[Commit]) -> set[Commit]:
    """Those of the undone `fixes` that the change says it reverts."""
    if not (fixes and isinstance(change.range, Range)):
        return set()
    # Imported here, since few changes undo a fix.
    from defectscan.history.fixes.message import is_revert, split_subject

    repository = change.gate.repository
    commits = read_commits(repository, change.range.commit or "HEAD", f"^{change.parents[0]}")
    reverts = [commit for commit in commits if is_revert(split_subject(commit.subject))]
    if reverts and change.range.commit and reverts[0] == commits[0] and len(commits) == 1:
        return set(fixes)
    said = [f"{commit.subject}\n{commit.body}" for commit in reverts]
    # `git revert --no-commit` leaves the id of the commit in this file.
    if not change.range.commit and (pending := repository.git_path("REVERT_HEAD")).is_file():
        said.append(pending.read_text())
    text = "\n".join(said)
    named = {edit.lead for edit in history.edits if edit.is_fix and edit.commit.id[:7] in text}
    return {fix for fix in fixes if fix in named or fix.id[:7] in text or fix.subject in text}


def _rows(judged: Judged, history: History, is_reverted: bool) -> Iterator[RewrittenFix]:
    """One for each function that held the fix. The one that shows how it is undone is the first."""
    functions = {file.path: file.functions for file in history.files}
    places: dict[tuple[str, Function | None], set[int]] = defaultdict(set)
    if undoing := judged.undoing:
        path, first = undoing.path, undoing.lines[0]
        is_listed = first in judged.rewritten.get(path, ())
        places[path, function_at(functions[path], first)].update(() if is_listed else undoing.lines)
    for path, lines in sorted(judged.rewritten.items()):
        for line in lines:
            places[path, function_at(functions[path], line)].add(line)
    for (path, function), own in places.items():
        row = RewrittenFix(
            commit=judged.fix.id,
            date=day_of(judged.fix.time),
            subject=judged.fix.subject,
            path=path,
            function=function.name if function else None,
            lines=as_ranges(own),
            verdict=judged.verdict,
            revert=is_reverted,
        )
        row.owner = function
        if undoing:
            row.now = Place(undoing.new_path, undoing.new_line)
            row.lost, row.more_lost = list(undoing.lost.lines), undoing.lost.more
            row.restored, row.more_restored = list(undoing.restored.lines), undoing.restored.more
            undoing = None
        yield row
