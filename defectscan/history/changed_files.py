"""Which files each commit changed. git is asked once, and later runs read only new commits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defectscan.cache import Cache
from defectscan.git.log import Change, Commit, read_changes, read_merged_changes
from defectscan.git.repository import Repository, for_git, from_git

_BATCH = 400


class CommitChanges(NamedTuple):
    # For each commit that could be read, its changes from each parent.
    by_commit: dict[str, list[tuple[Change, ...]]]
    # In a partial clone: the commits that were read without their contents.
    approximate: int


def read_commit_changes(
    repository: Repository, commits: Sequence[Commit], cache: Cache
) -> CommitChanges:
    """`commits` come oldest first. A merge has only the files that it took from no one parent."""
    # Deepening a shallow clone gives a commit its parent, and other changes with it.
    keys = {commit.id: f"files:{commit.id}:{''.join(commit.parents)}" for commit in commits}
    stored = cache.get_all(list(keys.values()))
    found = {id_: _unpack(stored[key]) for id_, key in keys.items() if key in stored}
    # Newest first, since git stops at the first tree that a clone lacks.
    missing = [commit for commit in reversed(commits) if commit.id not in found]
    plain = _of_plain(repository, [commit for commit in missing if len(commit.parents) < 2])
    read = [(id_, [changes], is_exact) for id_, changes, is_exact in plain]
    read += _of_merges(repository, [commit for commit in missing if len(commit.parents) > 1])
    cache.put({keys[id_]: _pack(changes) for id_, changes, is_exact in read if is_exact})
    found |= {id_: changes for id_, changes, _ in read}
    return CommitChanges(found, sum(not is_exact for *_, is_exact in read))


def _of_plain(
    repository: Repository, commits: Sequence[Commit]
) -> list[tuple[str, tuple[Change, ...], bool]]:
    """Nothing else of history can start before this ends, so two processes share a long one."""
    if len(commits) < 2 * _BATCH:
        return list(read_changes(repository, commits))
    from concurrent.futures import ThreadPoolExecutor

    half = len(commits) // 2
    with ThreadPoolExecutor(1) as thread:
        older = thread.submit(list, read_changes(repository, commits[half:]))
        return [*read_changes(repository, commits[:half]), *older.result()]


def _of_merges(
    repository: Repository, merges: Sequence[Commit]
) -> Iterator[tuple[str, list[tuple[Change, ...]], bool]]:
    merged = read_merged_changes(repository, merges)
    # A file that one parent lacks may stand there under another name.
    wanted = [
        (merge._replace(parents=(parent,)), side)
        for merge in merges
        for side, parent in enumerate(merge.parents)
        if merge.id in merged and any(change.status == "A" for change in merged[merge.id][side])
    ]
    inexact = {merge.id for merge, _ in wanted}
    whole = read_changes(repository, [merge for merge, _ in wanted])
    for (merge, side), (_, changes, is_exact) in zip(wanted, whole, strict=False):
        paths = {change.path for change in merged[merge.id][side]}
        merged[merge.id][side] = tuple(change for change in changes if change.path in paths)
        if is_exact:
            inexact.discard(merge.id)
    return ((id_, changes, id_ not in inexact) for id_, changes in merged.items())


def _pack(sides: Sequence[Sequence[Change]]) -> bytes:
    """No field is empty, so two zero bytes can part the parents."""
    return for_git("\0\0".join(["\0".join(map("\0".join, changes)) for changes in sides]))


def _unpack(packed: bytes) -> list[tuple[Change, ...]]:
    sides = (iter(side.split("\0")) for side in from_git(packed).split("\0\0"))
    return [tuple(map(Change, each, each, each, each, each)) for each in sides]
