"""The log by path: the commits that changed a file, with their diffs, as a trace asks for them."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from defectscan.change.diff.reader import DiffReader, FileGroup, GroupDiff
from defectscan.change.diff.records import PieceKind
from defectscan.git.log import Change, pack_changes, unpack_changes
from defectscan.git.repository import for_git, from_git
from defectscan.history.edits import bare_subject, uncommitted_edit
from defectscan.history.log import (
    CodePaths,
    Log,
    LoggedCommit,
    deletions_of,
    index_by_path,
    names_of,
)
from defectscan.records import Progress


class FileChange(NamedTuple):
    """What one commit did to one file."""

    # The commit's number in the log.
    commit: int
    change: Change
    # The files that it was compared with, and its index among them.
    group: FileGroup
    file_index: int
    # None for a commit that is too old to have its lines read.
    diff: GroupDiff | None


class FileChanges:
    def __init__(
        self,
        diffs: DiffReader,
        log: Log,
        scope: CodePaths,
        progress: Progress,
        uncommitted: Sequence[Change] = (),
        all_years: bool = False,
    ) -> None:
        """With `all_years`, lines are read for every commit, however old."""
        self._diffs, self.log, self._scope, self._progress = diffs, log, scope, progress
        self.all_years = all_years
        # What is not committed is laid over the log as one more commit, which has this number.
        self.uncommitted = len(log.commits)
        packed, now = pack_changes([uncommitted]), log.period.now
        last = LoggedCommit(now, False, len(log.edits), False, True, packed, b"")
        self.commits = [*log.commits, last]
        self.edits = [*log.edits, uncommitted_edit(now)]
        self._uncommitted_paths = index_by_path([[uncommitted]])
        self._by_commit: dict[int, dict[str, list[FileChange]]] = {}
        self._by_path: dict[str, list[FileChange]] = {}

    def numbers(self, paths: Iterable[bytes]) -> list[int]:
        """The commits that changed any of these paths, oldest first."""
        numbers: set[int] = set()
        for path in paths:
            numbers.update(self.log.by_path.get(path, ()))
            if path in self._uncommitted_paths:
                numbers.add(self.uncommitted)
        return sorted(numbers)

    def has_uncommitted(self, paths: Iterable[bytes]) -> bool:
        return not self._uncommitted_paths.keys().isdisjoint(paths)

    def stamp(self, paths: Sequence[bytes]) -> bytes:
        """A digest of all that a trace of these paths reads."""
        commits, numbers = self.commits, self.numbers(paths)
        parts = [commits[number].stamp for number in numbers]
        if numbers and numbers[-1] == self.uncommitted:
            # Only these paths' own diffs count, so that saving one file leaves the others alone.
            by_path = self._changes_of(self.uncommitted)
            own = [each for path in paths for each in by_path.get(from_git(path), ())]
            for each in self._with_diffs(own):
                assert each.diff
                parts += (
                    pack_changes([[each.change]]),
                    bytes(each.diff.packed_files[each.file_index]),
                )
        return hashlib.blake2b(b"\n".join(parts), digest_size=16).digest()

    def of_path(self, path: str) -> list[FileChange]:
        """The changes from or to this path, oldest first."""
        self.load([path])
        return self._by_path[path]

    def load(self, paths: Iterable[str]) -> None:
        """Read the diffs of many paths at once, which is much quicker than one by one."""
        found = {
            path: [
                each for n in self.numbers([for_git(path)]) for each in self._changes_of(n)[path]
            ]
            for path in paths
            if path not in self._by_path
        }
        remaining = iter(self._with_diffs([each for own in found.values() for each in own]))
        self._by_path |= {path: [next(remaining) for _ in own] for path, own in found.items()}

    def next_deletion(self, blob: str, commit: int) -> str | None:
        """The path of the first file with this content that was deleted since that commit."""
        key = deletions_of(blob)
        later = [number for number in self.numbers([for_git(key)]) if number >= commit]
        return self._changes_of(later[0])[key][-1].change.old_path if later else None

    def unmatched_patch(self, each: FileChange) -> object:
        """A key that a change shares with its cherry-picks, or None if the log has matched those.

        The log matches cherry-picks by their diffs, and has none for old commits or excluded files.
        """
        commit = self.commits[each.commit]
        if not each.diff or (commit.has_lines and self._scope.follows(each.change.path)):
            return None
        return each.diff.checksum, bare_subject(self.edits[commit.edit].commit)

    def _changes_of(self, number: int) -> dict[str, list[FileChange]]:
        """By path, a commit's changes, still without their diffs."""
        if number not in self._by_commit:
            commit = self.commits[number]
            by_path = self._by_commit[number] = defaultdict(list)
            for side in unpack_changes(commit.packed_changes):
                together = FileGroup(self._scope.followed(side), commit.is_fix)
                indices = {change: index for index, change in enumerate(together.changes)}
                for change in side:
                    # A file outside the scope, which a user has named, is compared alone.
                    group = together if change in indices else FileGroup((change,), commit.is_fix)
                    each = FileChange(number, change, group, indices.get(change, 0), None)
                    for name in names_of(change):
                        by_path[name].append(each)
        return self._by_commit[number]

    def _with_diffs(self, changes: list[FileChange]) -> list[FileChange]:
        """The same changes, with a diff for each whose commit has its lines read."""
        recent = [at for at, each in enumerate(changes) if self.commits[each.commit].has_lines]
        self._add_diffs(changes, recent)
        if self.all_years:
            # An old file is compared alone, and with its commit only if a function may have moved.
            old = {at: each for at, each in enumerate(changes) if not each.diff}
            for at, each in old.items():
                changes[at] = each._replace(
                    group=FileGroup((each.change,), each.group.is_fix), file_index=0
                )
            self._add_diffs(changes, list(old))
            widened = [at for at in old if _adds_a_function(changes[at])]
            for at in widened:
                changes[at] = old[at]
            self._add_diffs(changes, widened)
        return changes

    def _add_diffs(self, changes: list[FileChange], indices: Sequence[int]) -> None:
        for are_committed in (True, False):
            own = [at for at in indices if (changes[at].commit < self.uncommitted) == are_committed]
            diffs = self._diffs.read(
                [changes[at].group for at in own], self._progress, are_committed
            )
            for at, diff in zip(own, diffs, strict=True):
                changes[at] = FileChange(*changes[at][:4], diff)


def _adds_a_function(each: FileChange) -> bool:
    file = each.diff.file(each.file_index) if each.diff else None
    return file is not None and any(
        piece.kind is PieceKind.WHOLE_FUNCTION for piece in file.new.pieces
    )
