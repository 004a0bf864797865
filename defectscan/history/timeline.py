"""A repository's commits in the order of time."""

from collections.abc import Sequence
from heapq import heappop, heappush

from defectscan.git.log import Commit, read_commits
from defectscan.git.repository import Repository
from defectscan.history.dates import DAY, YEAR, repair_dates

# Older commits have decayed to almost nothing, and reading them would cost the most.
HORIZON_YEARS = 8

# Clocks and rebases put dates out by less than this all the time, and it does no harm.
_HARMLESS_ERROR = 30 * DAY


def read_timeline(repository: Repository, commit: str, *options: str) -> tuple[list[Commit], int]:
    """The commits up to `commit`, oldest first, with their dates repaired, and how many were."""
    return with_repaired_dates(read_commits(repository, commit, *options)[::-1])


def with_repaired_dates(commits: Sequence[Commit]) -> tuple[list[Commit], int]:
    """`commits` come oldest first. Also gives the number of dates that were far out."""
    times = repair_dates([each.time for each in commits])
    pairs, since = list(zip(commits, times, strict=True)), times[-1] - HORIZON_YEARS * YEAR
    odd = sum(abs(c.time - t) > _HARMLESS_ERROR and t > since for c, t in pairs)
    return [c if c.time == t else c._replace(time=t) for c, t in pairs], odd


def extended_commits(repository: Repository, tip: str, known: Sequence[Commit]) -> list[Commit]:
    """The commits that `tip` reaches, newest first, and never a parent before its child.

    `known` is such a list for any other commit, and git is asked only for those that it lacks.
    """
    by_id = {commit.id: commit for commit in known}
    if tip not in by_id:
        # After an amend, git may have thrown the other commit away.
        options = ("--ignore-missing", f"^{known[0].id}") if known else ()
        by_id |= {commit.id: commit for commit in read_commits(repository, tip, *options)}
    children, reached = {tip: 0}, [tip]
    for id_ in reached:
        for parent in by_id[id_].parents:
            if parent not in children:
                reached.append(parent)
            children[parent] = children.get(parent, 0) + 1
    # As git does, take the newest of the commits whose children have all been taken.
    ordered, ready, count = [], [(0, 0, tip)], 0
    while ready:
        ordered.append(commit := by_id[heappop(ready)[2]])
        for parent in commit.parents:
            children[parent] -= 1
            if not children[parent]:
                heappush(ready, (-by_id[parent].time, count := count + 1, parent))
    return ordered


def mainline_at(timeline: Sequence[Commit], time: int) -> Commit | None:
    """The commit that the timeline's own branch stood at, at that time."""
    by_id = {commit.id: commit for commit in timeline}
    commit: Commit | None = timeline[-1]
    while commit and commit.time > time:
        commit = by_id.get(commit.parents[0]) if commit.parents else None
    return commit


def ancestry(timeline: Sequence[Commit], tip: str) -> set[str]:
    reached = {tip}
    for commit in reversed(timeline):
        if commit.id in reached:
            reached.update(commit.parents)
    return reached
