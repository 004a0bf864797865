"""Which files each commit changed. git is asked once, and later runs read only new commits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from defectscan.git.log import (
    ChangesByParent,
    Commit,
    pack_changes,
    read_changes,
    read_merged_changes,
    unpack_changes,
)
from defectscan.git.repository import Repository
from defectscan.pipeline.pool import in_batches, run_jobs
from defectscan.pipeline.project import Project, require_repository
from defectscan.records import Progress, no_progress

# Commits for one job.
_BATCH = 1000


class CommitFiles(NamedTuple):
    # For each commit that could be read, its changes from each parent. A merge has only the files
    # that differ from all of its parents.
    by_commit: dict[str, ChangesByParent]
    # The commits in which a rename may have been missed, since a partial clone lacks the contents.
    approximate: set[str]


class _Read(NamedTuple):
    commit: str
    packed: bytes
    is_exact: bool


def read_changed_files(
    project: Project, commits: Sequence[Commit], progress: Progress = no_progress
) -> CommitFiles:
    """`commits` come oldest first."""
    repository = require_repository(project, "Reading history")
    # Deepening a shallow clone gives a commit its parent, and other changes with it.
    keys = {commit.id: f"files:{commit.id}:{''.join(commit.parents)}" for commit in commits}
    packed = project.cache.get_all(list(keys.values()))
    # Newest first, since git stops at the first tree that a clone lacks.
    missing = [
        Commit(c.id, c.parents, 0, "", "") for c in commits[::-1] if keys[c.id] not in packed
    ]
    batches, done = in_batches(missing, lambda _: 1, _BATCH), 0
    approximate: set[str] = set()
    for batch, read in run_jobs(partial(_read, repository), batches, project.options.jobs):
        project.cache.put({keys[each.commit]: each.packed for each in read if each.is_exact})
        packed |= {keys[each.commit]: each.packed for each in read}
        approximate |= {each.commit for each in read if not each.is_exact}
        progress("Reading history", done := done + len(batch), len(missing))
    found = {id_: unpack_changes(packed[key]) for id_, key in keys.items() if key in packed}
    return CommitFiles(found, approximate)


def _read(repository: Repository, commits: Sequence[Commit]) -> list[_Read]:
    plain = read_changes(repository, [commit for commit in commits if len(commit.parents) < 2])
    read = [_Read(id_, pack_changes([changes]), is_exact) for id_, changes, is_exact in plain]
    return [*read, *_of_merges(repository, [c for c in commits if len(c.parents) > 1])]


def _of_merges(repository: Repository, merges: Sequence[Commit]) -> Iterator[_Read]:
    merged = read_merged_changes(repository, merges)
    # A file that one parent lacks may stand there under another name.
    wanted = [
        (merge._replace(parents=(parent,)), side)
        for merge in merges
        for side, parent in enumerate(merge.parents)
        if merge.id in merged and any(change.status == "A" for change in merged[merge.id][side])
    ]
    # For each merge, the number of its parents from which the renames are not known.
    unknown = Counter(merge.id for merge, _ in wanted)
    whole = read_changes(repository, [merge for merge, _ in wanted])
    for (merge, side), (_, changes, is_exact) in zip(wanted, whole, strict=False):
        paths = {change.path for change in merged[merge.id][side]}
        merged[merge.id][side] = tuple(change for change in changes if change.path in paths)
        unknown[merge.id] -= is_exact
    return (_Read(id_, pack_changes(sides), not unknown[id_]) for id_, sides in merged.items())
