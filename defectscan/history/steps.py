"""Reading what each commit did. git is asked once, and later runs read only the new commits."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from defectscan.cache import Cache
from defectscan.git.log import Change, Commit, read_changes, read_merged_changes
from defectscan.git.repository import Repository, for_git, from_git
from defectscan.history.diff.records import FileDiff
from defectscan.records import Progress

# Raise it with any change to what `history/diff/` makes of a patch.
DIFF_VERSION = 3
# Changed files for one call to git, and how many such calls run ahead of their reader.
_BATCH, _AHEAD = 400, 2


class PackedDiff(NamedTuple):
    lines: int
    checksum: int
    files: msgspec.Raw

    def changes_no_code(self) -> bool:
        """`lines` is 0 also where a file could not be compared, which proves nothing."""
        return not self.lines and None not in _FILES.decode(self.files)


class Step(NamedTuple):
    """The followed files that differ between a commit and one of its parents."""

    changes: tuple[Change, ...]
    # None for a commit whose lines are not read.
    diff: PackedDiff | None

    def files(self) -> list[FileDiff | None]:
        """Unpacked only for a step that touches code which is being followed."""
        return _FILES.decode(self.diff.files) if self.diff else [None] * len(self.changes)


class CommitChanges(NamedTuple):
    # For each commit that could be read, its changes from each parent.
    by_commit: dict[str, list[tuple[Change, ...]]]
    # In a partial clone: the commits that were read without their contents.
    approximate: int


_FILES = msgspec.msgpack.Decoder(list[FileDiff | None])
_PACKED = msgspec.msgpack.Decoder(PackedDiff)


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


def read_steps(
    repository: Repository,
    groups: Sequence[tuple[Change, ...]],
    cache: Cache,
    progress: Progress,
    contents: Sequence[bytes] = (),
) -> list[Step]:
    """A step for each group of changes. `contents` holds the blobs that no commit does."""
    keys = [_key(changes) for changes in groups]
    packed = cache.get_all(keys)
    missing = {key: group for key, group in zip(keys, groups, strict=True) if key not in packed}
    for done, batch in _compare_all(repository, list(missing.items()), contents):
        packed |= {key: value for key, value, _ in batch}
        # A missing blob may be fetched, with no new commit.
        cache.put({key: value for key, value, is_whole in batch if is_whole})
        progress("Reading history", done, len(missing))
    return [Step(group, _PACKED.decode(packed[k])) for group, k in zip(groups, keys, strict=True)]


def followed(changes: Sequence[Change], follows: Callable[[str], bool]) -> tuple[Change, ...]:
    return tuple([c for c in changes if follows(c.path) or follows(c.old_path)])


_Group = tuple[str, tuple[Change, ...]]


def _compare_all(
    repository: Repository, groups: Sequence[_Group], contents: Sequence[bytes]
) -> Iterator[tuple[int, list[tuple[str, bytes, bool]]]]:
    if not groups:
        return
    # Imported here, since a run that finds everything in the cache needs none of them.
    from concurrent.futures import Future, ThreadPoolExecutor

    from defectscan.git.patches import open_patches
    from defectscan.history.diff.compare import compare, read_patches

    batches, done = deque(_batches(groups)), 0
    like = groups[0][1][0].new_blob
    with open_patches(repository, like) as patches, ThreadPoolExecutor(_AHEAD) as threads:
        for data in contents:
            patches.add(data)
        ahead: deque[tuple[list[_Group], Future[list[bytes | None]]]] = deque()
        while batches or ahead:
            while batches and len(ahead) <= _AHEAD:
                changes = [change for _, group in batches[0] for change in group]
                ahead.append((batches.popleft(), threads.submit(read_patches, patches, changes)))
            batch, reading = ahead.popleft()
            texts, results = iter(reading.result()), []
            for key, group in batch:
                files, *summary = compare(group, [next(texts) for _ in group])
                results.append((key, msgspec.msgpack.encode((*summary, files)), None not in files))
            done += len(batch)
            yield done, results


def _batches(groups: Sequence[_Group]) -> list[list[_Group]]:
    batches: list[list[_Group]] = []
    size = _BATCH
    for group in groups:
        if size >= _BATCH:
            batches.append([])
            size = 0
        batches[-1].append(group)
        size += len(group[1])
    return batches


def _key(changes: Sequence[Change]) -> str:
    return f"lines:{DIFF_VERSION}:{hashlib.blake2b(_pack([changes]), digest_size=16).hexdigest()}"


def _pack(sides: Sequence[Sequence[Change]]) -> bytes:
    """No field is empty, so two zero bytes can part the parents."""
    return for_git("\0\0".join(["\0".join(map("\0".join, changes)) for changes in sides]))


def _unpack(packed: bytes) -> list[tuple[Change, ...]]:
    sides = (iter(side.split("\0")) for side in from_git(packed).split("\0\0"))
    return [tuple(map(Change, each, each, each, each, each)) for each in sides]
