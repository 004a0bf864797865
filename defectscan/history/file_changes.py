"""The log by path: the commits that changed a file, with their diffs, as a trace asks for them."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from defectscan.change.diff.records import Kind
from defectscan.change.diff.steps import Step, StepDiff, read_diffs
from defectscan.git.log import Change, pack_changes, unpack_changes
from defectscan.git.repository import for_git
from defectscan.history.edits import bare_subject, uncommitted_edit
from defectscan.history.log import Log, LoggedCommit, Scope, deletions_of, index_by_path
from defectscan.pipeline.project import Project
from defectscan.records import Progress


class FileChange(NamedTuple):
    """What one commit did to one file."""

    # The commit's number in the log.
    commit: int
    change: Change
    # The files that it was compared with, and its index among them.
    step: Step
    place: int
    # None for a commit that is too old to have its lines read.
    diff: StepDiff | None


class Uncommitted(NamedTuple):
    """How the traced files differ from the log's last commit."""

    changes: Sequence[Change] = ()
    # By id, the blobs that git does not hold.
    contents: Mapping[str, bytes] = {}


class FileChanges:
    def __init__(
        self,
        project: Project,
        log: Log,
        scope: Scope,
        progress: Progress,
        uncommitted: Uncommitted = Uncommitted(),  # noqa: B008
        all_years: bool = False,
    ) -> None:
        """With `all_years`, lines are read for every commit, however old."""
        self._project, self._log, self._scope, self._progress = project, log, scope, progress
        self._contents, self._all_years = uncommitted.contents, all_years
        # What is not committed is laid over the log as one more commit, which has this number.
        self.uncommitted = len(log.commits)
        packed, now = pack_changes([uncommitted.changes]), log.period.now
        last = LoggedCommit(now, False, len(log.edits), False, True, packed, b"")
        self.commits = [*log.commits, last]
        self.edits = [*log.edits, uncommitted_edit(now)]
        self._uncommitted_paths = index_by_path([[uncommitted.changes]])
        self._by_commit: dict[int, dict[str, list[FileChange]]] = {}
        self._by_path: dict[str, list[FileChange]] = {}
        self._diffs: dict[Step, StepDiff] = {}

    def numbers(self, paths: Iterable[bytes]) -> list[int]:
        """The commits that changed any of these paths, oldest first."""
        numbers: set[int] = set()
        for path in paths:
            numbers.update(self._log.by_path.get(path, ()))
            if path in self._uncommitted_paths:
                numbers.add(self.uncommitted)
        return sorted(numbers)

    def stamp(self, paths: Sequence[bytes]) -> bytes:
        """A digest of all that a trace of these paths reads."""
        commits, numbers = self.commits, self.numbers(paths)
        parts = [commits[number].stamp for number in numbers]
        if numbers and numbers[-1] == self.uncommitted:
            # Only these paths' own diffs count, so that saving one file leaves the others alone.
            by_path = self._changes_of(self.uncommitted)
            own = [each for path in by_path if for_git(path) in paths for each in by_path[path]]
            for each in self._with_diffs(own):
                assert each.diff
                parts += pack_changes([[each.change]]), bytes(each.diff.packed_files[each.place])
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
        changes = self._with_diffs([each for own in found.values() for each in own])
        if self._all_years:
            changes = self._with_old_diffs(changes)
        remaining = iter(changes)
        self._by_path |= {path: [next(remaining) for _ in own] for path, own in found.items()}

    def next_deletion(self, blob: str, commit: int) -> str | None:
        """The path of the first file with this content that was deleted since that commit."""
        key = deletions_of(blob)
        later = [number for number in self.numbers([for_git(key)]) if number >= commit]
        return self._changes_of(later[0])[key][-1].change.old_path if later else None

    def unmatched_patch(self, each: FileChange) -> object:
        """What a change has in common with its cherry-picks, if the log could not match those."""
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
                together = Step(self._scope.followed(side), commit.is_fix)
                indices = {change: index for index, change in enumerate(together.changes)}
                for change in side:
                    # A file outside the scope, which a user has named, is compared alone.
                    step = together if change in indices else Step((change,), commit.is_fix)
                    each = FileChange(number, change, step, indices.get(change, 0), None)
                    by_path[change.path].append(each)
                    if change.status == "R":
                        by_path[change.old_path].append(each)
                    elif change.status == "D":
                        by_path[deletions_of(change.old_blob)].append(each)
        return self._by_commit[number]

    def _with_diffs(self, changes: list[FileChange]) -> list[FileChange]:
        commits = self.commits
        self._read([each.step for each in changes if commits[each.commit].has_lines])
        return [
            FileChange(*each[:4], self._diffs[each.step])
            if commits[each.commit].has_lines
            else each
            for each in changes
        ]

    def _with_old_diffs(self, changes: list[FileChange]) -> list[FileChange]:
        """Compare the file alone, and its whole commit only where a function may have moved in."""
        alone = {
            at: e.step._replace(changes=(e.change,)) for at, e in enumerate(changes) if not e.diff
        }
        self._read(alone.values())
        whole = {at for at, step in alone.items() if _adds_a_function(self._diffs[step])}
        self._read([changes[at].step for at in whole])
        for at, step in alone.items():
            each = changes[at] if at in whole else changes[at]._replace(step=step, place=0)
            changes[at] = each._replace(diff=self._diffs[each.step])
        return changes

    def _read(self, steps: Iterable[Step]) -> None:
        if new := [step for step in dict.fromkeys(steps) if step not in self._diffs]:
            diffs = read_diffs(self._project, new, self._progress, self._contents)
            self._diffs.update(zip(new, diffs, strict=True))


def _adds_a_function(diff: StepDiff) -> bool:
    file = diff.file(0)
    return file is not None and any(piece.kind is Kind.WHOLE_FUNCTION for piece in file.new.pieces)
