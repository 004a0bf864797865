"""The diffs of many commits. Those that the cache lacks are made on all cores."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import msgspec

from defectscan.cache import Cache
from defectscan.change.diff.records import FileDiff
from defectscan.git.log import Change, pack_changes
from defectscan.git.objects import BlobReader
from defectscan.git.repository import Repository
from defectscan.metrics.version import EXTRACTOR_VERSION, TOKENS_VERSION
from defectscan.pipeline.pool import in_batches, run_jobs
from defectscan.pipeline.project import Project, require_repository
from defectscan.records import Progress, no_progress

if TYPE_CHECKING:
    from defectscan.git.patches import Patches

# Raise it with any change to what `change/diff/` makes of a patch.
DIFF_VERSION = 10
# Changed files for one job, which is one call to git.
_BATCH = 400


@dataclass(frozen=True)
class FileGroup:
    """Files of one commit that are compared together, to find the code that moved between them."""

    changes: tuple[Change, ...]
    # For a fix, a lexer checks wherever a pattern would claim that no code changed.
    is_fix: bool = False

    @cached_property
    def key(self) -> str:
        """Its diff's key in the cache, which is made once for all of its files."""
        digest = hashlib.blake2b(pack_changes([self.changes]), digest_size=16).hexdigest()
        lexer = f"{EXTRACTOR_VERSION}.{TOKENS_VERSION}" if self.is_fix else ""
        return f"lines:{DIFF_VERSION}:{lexer}:{digest}"


class GroupDiff(msgspec.Struct, array_like=True, gc=False):
    # The lines of code that were added or deleted, and a checksum of their text and files' paths.
    lines: int
    checksum: int
    # Whether every file could be compared. If not, having no lines proves nothing.
    is_compared: bool
    # Whether the clone holds every version. If not, a fetch may change the diff, so it is not
    # cached.
    is_lasting: bool
    # A `FileDiff` for each of the group's changes, which is decoded only when a trace needs it.
    packed_files: list[msgspec.Raw]

    def file(self, index: int) -> FileDiff | None:
        """None where a version of the file is missing, or too large to compare."""
        return _FILE.decode(self.packed_files[index])


_FILE: msgspec.msgpack.Decoder[FileDiff | None] = msgspec.msgpack.Decoder(FileDiff | None)
_GROUP = msgspec.msgpack.Decoder(GroupDiff)


class DiffReader:
    """Gives the diffs of groups of files, and remembers them for as long as it lives."""

    def __init__(self, project: Project) -> None:
        self._project, self._process = project, os.getpid()
        self._diffs: dict[str, GroupDiff] = {}
        # By blob id, the contents of uncommitted files, which git does not hold.
        self.contents: Mapping[str, bytes] = {}

    def read(
        self,
        groups: Sequence[FileGroup],
        progress: Progress = no_progress,
        are_committed: bool = True,
    ) -> list[GroupDiff]:
        """A file on disk never stands in for a version that a partial clone lacks of a commit."""
        if new := {group.key: group for group in groups if group.key not in self._diffs}:
            self._read(new, {} if are_committed else self.contents, progress)
        return [self._diffs[group.key] for group in groups]

    def _read(
        self, groups: dict[str, FileGroup], contents: Mapping[str, bytes], progress: Progress
    ) -> None:
        project = self._project
        if os.getpid() != self._process:
            # A forked worker may neither use its parent's connection to SQLite nor start workers.
            project = project._replace(cache=Cache(None), options=project.options._replace(jobs=1))
            progress = no_progress
        cached = project.cache.get_all(list(groups))
        self._diffs |= {key: _GROUP.decode(packed) for key, packed in cached.items()}
        missing, done = [group for key, group in groups.items() if key not in cached], 0
        for batch in _compare_all(project, missing, contents):
            diffs = {key: _GROUP.decode(packed) for key, packed in batch.items()}
            self._diffs |= diffs
            project.cache.put({key: batch[key] for key, diff in diffs.items() if diff.is_lasting})
            progress("Reading history", done := done + len(batch), len(missing))


def _compare_all(
    project: Project, groups: list[FileGroup], contents: Mapping[str, bytes]
) -> Iterator[dict[str, bytes]]:
    if not groups:
        return
    # Imported here, since a run that finds everything in the cache does not need it.
    from defectscan.git.patches import open_patches

    repository = require_repository(project, "Reading history")
    batches = in_batches(groups, lambda group: len(group.changes), _BATCH)
    with open_patches(repository, like=groups[0].changes[0].new_blob) as patches:
        for blob in contents.keys() & {c.new_blob for group in groups for c in group.changes}:
            patches.add(contents[blob])
        job = partial(_compare_batch, repository, patches)
        for _, packed in run_jobs(job, batches, project.options.jobs):
            yield packed


def _compare_batch(
    repository: Repository, patches: "Patches", batch: list[FileGroup]
) -> dict[str, bytes]:
    from defectscan.change.diff.compare import compare

    read, packed = patches.read([change for group in batch for change in group.changes]), {}
    with closing(BlobReader(repository)) as blobs:
        for group in batch:
            own = [read.get(change) for change in group.changes]
            files, lines, checksum = compare(group.changes, own, blobs if group.is_fix else None)
            raw = [msgspec.Raw(msgspec.msgpack.encode(file)) for file in files]
            diff = GroupDiff(lines, checksum, None not in files, None not in own, raw)
            packed[group.key] = msgspec.msgpack.encode(diff)
    return packed
