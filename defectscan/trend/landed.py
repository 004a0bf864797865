"""The fixes that landed between one point and the next."""

from collections import Counter
from collections.abc import Callable

from defectscan.change.diff.reader import DiffReader
from defectscan.history.changed_files import read_changed_files
from defectscan.history.edits import make_edits
from defectscan.history.fixes.decide import FixFinder
from defectscan.history.log import CodePaths, changed_paths, diffs_of
from defectscan.history.timeline import ancestry
from defectscan.pipeline.project import Project
from defectscan.records import Progress
from defectscan.trend.points import Route
from defectscan.wording import counted


def count_fixes(
    project: Project, route: Route, is_counted: Callable[[str], bool], progress: Progress
) -> tuple[list[int | None], list[str]]:
    """A count for each stop, and notes. The first has nothing before it to count from.

    A fix counts once, at the first stop that has it or a cherry-pick of it.
    """
    reached_at: dict[str, int] = {}
    for index, stop in reversed(list(enumerate(route.stops))):
        reached_at |= dict.fromkeys(ancestry(route.timeline, stop.commit.id), index)
    commits = [commit for commit in route.timeline if reached_at.get(commit.id)]
    scope = CodePaths(project)
    changes = read_changed_files(project, commits, progress).by_commit
    paths = changed_paths(commits, changes)
    decisions = FixFinder(scope.fixes).decide(commits, paths)
    # Lines cost the most to read, and only those of fixes tell a backport or a mere move.
    fixes = [c for c in commits if c.id in paths and decisions.by_commit[c.id].is_fix]
    counted_changes = {
        fix.id: [
            tuple(c for c in changes[fix.id][0] if is_counted(c.path) or is_counted(c.old_path))
        ]
        for fix in fixes
    }
    diffs = diffs_of(DiffReader(project), scope, fixes, counted_changes, decisions, progress)
    edits, indices = make_edits(commits, decisions, diffs)
    landed: dict[str, int] = {}
    for id_ in (id_ for id_ in diffs if edits[indices[id_]].is_fix):
        lead, index = edits[indices[id_]].lead.id, reached_at[id_]
        landed[lead] = min(index, landed.get(lead, index))
    unread = sum(len(commit.parents) < 2 for commit in commits) - len(paths)
    counts = Counter(landed.values())
    gaps = [
        f"This clone lacks the files of {counted(unread, 'commit')}, so any fixes among them "
        "are not counted. Use a full clone."
    ]
    each = [counts[index] if index else None for index in range(len(route.stops))]
    return each, [*decisions.notes, *(gaps if unread else ())]
