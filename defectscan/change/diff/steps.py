"""Reading what each commit did. git is asked once, and later runs read only the new commits."""

import hashlib
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from defectscan.cache import Cache
from defectscan.change.diff.records import FileDiff
from defectscan.discovery.conventions import TEST, kind_by_name
from defectscan.git.log import Change
from defectscan.git.repository import Repository, for_git
from defectscan.metrics.languages import language_of
from defectscan.pipeline.project import Project
from defectscan.records import Progress

# Raise it with any change to what `change/diff/` makes of a patch.
DIFF_VERSION = 4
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


_FILES = msgspec.msgpack.Decoder(list[FileDiff | None])
_PACKED = msgspec.msgpack.Decoder(PackedDiff)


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


def following(project: Project, also: Collection[str] = ()) -> Callable[[str], bool]:
    """Which paths have their lines read: the source by its name, and those in `also`."""
    with_tests = project.options.include_tests or project.config.include_tests
    kinds = (None, TEST) if with_tests else (None,)

    @cache
    def follows(path: str) -> bool:
        language = language_of(path)
        return path in also or bool(language and language.readable and kind_by_name(path) in kinds)

    return follows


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

    from defectscan.change.diff.compare import compare, read_patches
    from defectscan.git.patches import open_patches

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
    packed = for_git("\0".join(map("\0".join, changes)))
    return f"lines:{DIFF_VERSION}:{hashlib.blake2b(packed, digest_size=16).hexdigest()}"
