"""The fixes that landed between one point and the next."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from defectscan.change.diff.steps import following
from defectscan.history.edits import make_edits
from defectscan.history.fixes.decide import FixFinder
from defectscan.history.fixes.paths import changed_paths
from defectscan.history.log import LogReader
from defectscan.history.timeline import ancestry
from defectscan.metrics.languages import may_be_script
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
    is_source = following(project, set(filter(may_be_script, project.tree.paths)))
    follows = cache(lambda path: is_source(path) and is_counted(path))
    finder = FixFinder(project)
    paths = changed_paths(project, commits)
    decisions = finder.decide(commits, paths).by_commit
    # Lines cost the most to read, and only those of fixes tell a backport or a mere move.
    fixes = [c for c in commits if c.id in decisions and decisions[c.id].is_fix]
    steps = LogReader(project, fixes, progress).steps(follows)
    diffs = {commit.id: own[0].diff for commit, own in steps if own[0].diff}
    edits, indices, notes = make_edits(commits, paths, diffs, finder)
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
    return each, [*notes, *(gaps if unread else ())]
