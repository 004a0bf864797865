"""The fixes that landed between one point and the next."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from defectscan.history.fixes.decide import FixFinder
from defectscan.history.log import LogReader, following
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
    is_source = following(project)
    follows = cache(lambda path: is_source(path) and is_counted(path))
    log = LogReader(project, commits, progress).log(follows, FixFinder(project))
    edits, indices, notes = log.edits
    landed: dict[str, int] = {}
    for commit, _ in log.commits:
        if commit.id in indices and (edit := edits[indices[commit.id]]).is_fix and edit.lines:
            index = reached_at[commit.id]
            landed[edit.lead.id] = min(index, landed.get(edit.lead.id, index))
    counts = Counter(landed.values())
    gaps = [
        f"This clone lacks the files of {counted(log.unread, 'commit')}, so any fixes among them "
        "are not counted. Use a full clone."
    ]
    each = [counts[index] if index else None for index in range(len(route.stops))]
    return each, [*notes, *(gaps if log.unread else ())]
