"""What followed a past commit: the fixes against which a ranking of it is judged."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from defectscan.cache import Cache
from defectscan.git.log import Commit
from defectscan.git.repository import Repository
from defectscan.history.edits import Edit, read_edits
from defectscan.history.fixes.rule import FixRule
from defectscan.history.following import follow_files


class Future(NamedTuple):
    edits: Sequence[Edit]
    # The fixes of each file, by the path that it had at the start.
    fixes: dict[str, list[Edit]]
    unread: int


def mainline_at(timeline: Sequence[Commit], time: int) -> Commit | None:
    """The commit that the timeline's own branch stood at, at that time."""
    by_id = {commit.id: commit for commit in timeline}
    commit: Commit | None = timeline[-1]
    while commit and commit.time > time:
        commit = by_id.get(commit.parents[0]) if commit.parents else None
    return commit


def read_future(
    repository: Repository,
    timeline: Sequence[Commit],
    span: tuple[Commit, Commit],
    rule: FixRule,
    cache: Cache,
    ignored: Collection[str],
) -> Future:
    """All that landed after the first commit of `span`, up to its second."""
    landed = _ancestry(timeline, span[1]) - _ancestry(timeline, span[0])
    # Where a shallow clone ends, what a commit changed is unknown.
    boundary = landed & repository.shallow_commits()
    commits = [c for c in timeline if c.id in landed and c.id not in boundary]
    read = read_edits(repository, commits, rule, cache, ignored)
    fixes = {
        file.origin: found
        for file in follow_files(read.edits)[1]
        if file.origin and (found := [edit for edit in file.edits if edit.is_fix])
    }
    return Future(read.edits, fixes, read.unread + len(boundary))


def _ancestry(timeline: Sequence[Commit], tip: Commit) -> set[str]:
    reached = {tip.id}
    for commit in reversed(timeline):
        if commit.id in reached:
            reached.update(commit.parents)
    return reached
