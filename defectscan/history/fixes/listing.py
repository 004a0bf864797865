"""`fixes list`: what was counted as a fix, and why."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.git.log import Commit
from defectscan.history.guards.find import find_guards
from defectscan.history.guards.records import Guards
from defectscan.history.reading import read_history, read_whole_history, survey_with_history
from defectscan.history.records import Edit, History
from defectscan.pipeline.locate import find_function, measure_named, split_target
from defectscan.pipeline.project import Options, require_repository
from defectscan.pipeline.scope import Scope, narrow, open_scope
from defectscan.records import Function, Progress


class ListedCommit(NamedTuple):
    """A fix, under what stands for it, or a commit that is none."""

    commit: Commit
    is_fix: bool
    why: str
    # The ids of the commits that make it up, oldest first. A pull request may have several.
    parts: list[str]
    # The path and the name of each of today's functions that it changed.
    functions: list[tuple[str, str]]
    # Only a fix has them.
    guards: Guards = Guards(())


class FixList(NamedTuple):
    # As the user typed it, or '' for the whole project.
    target: str
    # Newest first, with those that are no fix.
    commits: list[ListedCommit]
    since: int
    # A busy project has its lines read for fewer years. An older commit has no functions.
    functions_since: int
    notes: tuple[str, ...]


def list_fixes(target: str, revision: str | None, options: Options, progress: Progress) -> FixList:
    """`target` is a folder, a file or `PATH:FUNCTION`."""
    path, name = split_target(target or ".")
    with open_scope([path], revision, options) as scope:
        project = scope.project
        require_repository(project, "Listing fixes")
        # A wrong name is refused before the long work.
        named = measure_named(project, path) if name or scope.files else None
        function = find_function(named, name) if named and name else None
        found, history = survey_with_history(project, progress)
        if history is None:
            raise UserError(f"{project.root} has no commit yet, so there is no fix to list.")
        traced = {file.path for file in history.files}
        shown = narrow(found, scope).files
        if extra := [file for file in shown if file.path not in traced]:
            history = read_history(project, [*history.files, *extra], progress) or history
        listed = _listed(history, scope, function)
        # One file is followed as far back as `explain` follows it, so that the two lists agree.
        if named and history.functions_start > history.start:
            history = read_whole_history(project, shown, progress) or history
            # The shorter history also knows which functions of other files a commit changed.
            known = {(each.commit.id, each.is_fix): each for each in listed}
            whole = _listed(history, scope, function)
            listed = [known.get((each.commit.id, each.is_fix), each) for each in whole]
        guards = find_guards(project, history.edits, [e.commit.id for e in listed if e.is_fix])
    listed = [
        each._replace(guards=guards[each.commit.id]) if each.is_fix else each for each in listed
    ]
    is_whole = scope.folders == ("",)
    typed = "" if is_whole else target or f"{Path.cwd().name}/"
    since = history.functions_start if function else history.start
    return FixList(typed, listed, since, history.functions_start, history.notes)


def _listed(history: History, scope: Scope, function: Function | None) -> list[ListedCommit]:
    """With a function, the scope is the one file that holds it."""
    rows = {history.number_of(path, function) for path in scope.files} if function else None
    names = [(file.path, each.name) for file in history.files for each in file.functions]
    is_held = [scope.holds(file.path) for file in history.files]
    changed: dict[int, set[int]] = defaultdict(set)
    wanted = set()
    columns = (column.tolist() for column in history.touches[:3])
    for edit, file, number in zip(*columns, strict=True):
        changed[edit].add(number)
        if is_held[file] and (rows is None or number in rows):
            wanted.add(edit)
    if scope.folders == ("",):
        # The project's fixes include those to code that is gone since.
        wanted |= {index for index, edit in enumerate(history.edits) if edit.source_files}
    groups: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for index, edit in enumerate(history.edits):
        if edit.is_committed:
            groups[_standing_for(edit).id, edit.is_fix].append(index)
    listed = [
        _entry(
            [history.edits[index] for index in group],
            [names[n] for n in sorted(set().union(*(changed[i] for i in group))) if n >= 0],
        )
        for group in groups.values()
        if not wanted.isdisjoint(group)
    ]
    return sorted(listed, key=lambda each: each.commit.time)[::-1]


def _standing_for(edit: Edit) -> Commit:
    return edit.lead if edit.is_fix else edit.commit


def _entry(edits: Sequence[Edit], functions: list[tuple[str, str]]) -> ListedCommit:
    commit = _standing_for(edits[0])
    telling = next((edit for edit in edits if edit.commit.subject == commit.subject), edits[0])
    parts = [edit.commit.id for edit in edits]
    return ListedCommit(commit, telling.is_fix, telling.why, parts, functions)
