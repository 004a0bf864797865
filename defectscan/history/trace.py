"""Following the lines of one file through the commits, and noting whose lines each commit edited.

No old version is parsed. Today's lines are marked, and the marks are carried across one commit
after another, into other files too where the code came from there. Marks are kept for each version
of a file, by its path and its blob, so a commit finds those that are its own on whichever branch
it stands. The near side of a commit is the one whose marks are known: going back in time, that is
the files after the commit. Crossing the commit gives the marks of its far side.

Each file is traced alone. So its past is the same whichever other files a command asks about, and
stays valid until a commit touches one of the paths that its lines were found in.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from heapq import heappop, heappush
from typing import NamedTuple

from defectscan.change.diff.records import FileDiff, FileSide, Piece, PieceKind
from defectscan.discovery.trees import StoredTree
from defectscan.git.log import Change
from defectscan.history.carry import carry_piece, carry_unchanged, join_marks
from defectscan.history.edits import NO_EDIT
from defectscan.history.file_changes import FileChange, FileChanges
from defectscan.history.line_owners import FILE, NOBODY, LineOwners, Marks
from defectscan.history.log import deletions_of
from defectscan.metrics.limits import MAX_BYTES
from defectscan.records import SourceFile

# In place of a commit's number: before all the commits that are known.
LONG_AGO = -1
# Files with no more lines than this, such as an empty `__init__.py`, are equal by chance.
_FEW_LINES = 3

# The marks of a version whose lines could not be followed.
_NO_MARKS = array("i")

# A path and a blob.
_VersionKey = tuple[str, str]


class _TracedVersion(NamedTuple):
    """What is known of one version of a file."""

    # None stands for today's marks, which are made only once a commit needs them.
    marks: "Marks | None"
    # True for a version of the traced file itself, and False for a file that only gave it code.
    is_own: bool
    # Its size in bytes, or 0 if no diff has given that.
    size: int = 0


@dataclass(slots=True)
class EditedLines:
    """What one commit did to the lines of one owner."""

    commit: int
    added: int = 0
    deleted: int = 0
    # The marks of the lines that it wrote, and the negated marks of those that it removed.
    marks: list[int] = field(default_factory=list)


class Tracer:
    """Commits are known by their numbers in the log, which rise from parents to children."""

    def __init__(
        self,
        file: SourceFile,
        blob: str,
        read: Callable[[], bytes],
        changes: FileChanges,
        goes_back: bool = True,
    ) -> None:
        """`read` gives the content of `blob`, and is called only if a commit needs its lines."""
        self.file = file
        self._read = read
        self._changes = changes
        self._goes_back = goes_back
        self._versions = {(file.path, blob): _TracedVersion(None, is_own=True)}
        # The changes that are still to be crossed, by commit, and those commits in a heap.
        self._waiting: dict[int, list[FileChange]] = {}
        self._heap: list[int] = []
        # For each version, the oldest commit that changed it.
        self._first_changed: dict[_VersionKey, int] = {}
        self._commit = len(changes.commits) if goes_back else LONG_AGO
        # What the commit at hand did, by owner: its edited lines, and the path that it moved from.
        self._edited: dict[int, EditedLines] = {}
        self._moved: dict[int, str] = {}

        # The results follow. These are the paths that were looked up in the log, so the trace
        # depends on their commits.
        self.paths: set[str] = set()
        # The edited lines, by the index of the edit and their owner.
        self.touches: dict[tuple[int, int], EditedLines] = {}
        # A function, the commit that took it to another file, and its path before that.
        self.moves: list[tuple[int, int, str]] = []
        # The oldest commit that added the file, and by owner the oldest that edited it.
        self._added = LONG_AGO
        self._written: dict[int, int] = {}
        # By owner, the oldest commit past which its lines could not be followed.
        self._lost: dict[int, int] = {}
        # The edit that stands for a patch, where the log has not matched cherry-picks.
        self._edit_of_patch: dict[object, int] = {}
        # Whether some version of the file was missing, or too large to compare.
        self.has_gap = False
        # False if a fetch could change the result, which is then not cached.
        self.is_lasting = True

    @classmethod
    def forward(cls, file: SourceFile, tree: StoredTree, changes: FileChanges) -> "Tracer":
        """Trace a file of a past tree through later commits. That tree then stands for today."""
        read = partial(tree.read, file.path, MAX_BYTES)
        return cls(file, tree.entries[file.path].blob, read, changes, goes_back=False).run()

    @cached_property
    def today(self) -> LineOwners:
        return LineOwners(self.file, self._read())

    def run(self) -> "Tracer":
        self._follow(self.file.path)
        while self._heap:
            self._commit = abs(heappop(self._heap))
            self._cross_commit(self._waiting.pop(self._commit))
        return self

    def births(self) -> list[int]:
        """The commit that first wrote the file, and then that of each of its functions."""
        # A version that no commit has made is older than all of them, and so are its lines.
        left, functions = self._versions.values(), self.file.functions
        added = LONG_AGO if any(version.is_own for version in left) else self._added
        born = self._written | {owner: min(lost, added) for owner, lost in self._lost.items()}
        for version in left:
            born |= dict.fromkeys(self._owners_in(version), LONG_AGO)
        births = [born.get(owner, added) for owner in range(len(functions))]
        # A file is as old as the older half of its code, which may have come from other files.
        sizes = [function.counts.lines for function in functions]
        half = sum(sizes) / 2
        for birth, size in sorted(zip(births, sizes, strict=True)):
            if (half := half - size) < 0:
                return [min(added, birth), *births]
        return [added, *births]

    def _follow(self, path: str) -> None:
        """From now on, stop at the commits that changed this path."""
        if path in self.paths:
            return
        self.paths.add(path)
        for each in self._changes.of_path(path):
            self._first_changed.setdefault(_before(each.change), each.commit)
            is_ahead = each.commit < self._commit if self._goes_back else each.commit > self._commit
            if is_ahead and self._near_and_far_versions(each.change)[0][0] == path:
                if each.commit not in self._waiting:
                    heappush(self._heap, -each.commit if self._goes_back else each.commit)
                self._waiting.setdefault(each.commit, []).append(each)

    def _cross_commit(self, changes: list[FileChange]) -> None:
        """Carry the marks across one commit. A merge changes a file once for each parent."""
        near = [
            (each, key) for each in changes if (key := self._near_version(each)) in self._versions
        ]
        if not near:
            return
        self._edited, self._moved = {}, {}
        arrived = [pair for each, key in near for pair in self._cross(each, key)]
        self._record(near[0][0])
        for _, key in near if self._goes_back else ():
            # A version that an older commit changed too was restored since, as by a revert.
            if self._first_changed.get(key, self._commit) >= self._commit:
                self._versions.pop(key, None)
        for key, version in arrived:
            if known := self._versions.get(key):
                marks = join_marks(self._marks_of(known), self._marks_of(version))
                version = _TracedVersion(marks, known.is_own or version.is_own, version.size)
            self._versions[key] = version
            self._follow(key[0])

    def _cross(
        self, each: FileChange, key: _VersionKey
    ) -> Iterator[tuple[_VersionKey, _TracedVersion]]:
        """The versions on the far side of one change that hold some of the traced lines."""
        change, version = each.change, self._versions[key]
        diff = each.diff.file(each.file_index) if each.diff else None
        self.is_lasting &= not each.diff or each.diff.is_lasting
        if change.old_blob == change.new_blob:
            far = version
        elif diff is None or version.marks == _NO_MARKS:
            far = self._cross_without_lines(version, change)
            self.has_gap |= bool(each.diff) and not diff and far.is_own
        else:
            far = self._cross_lines(each, diff, version)
            yield from self._cross_to_other_files(each, diff, version)
        far_key = self._near_and_far_versions(change)[1]
        if change.status == "R":
            self._moved = dict.fromkeys(self._owners_in(far), far_key[0]) | self._moved
        if change.status != ("A" if self._goes_back else "D"):
            if far.is_own or any(far.marks or ()):
                yield far_key, far
        elif self._goes_back and diff and (original := self._original_of(change, version)):
            # It is a copy whose original was deleted later, which makes a move in two commits.
            yield (original, change.new_blob), version
        elif self._goes_back and far.is_own and not self._changes.commits[each.commit].is_merge:
            self._added = each.commit

    def _cross_lines(
        self, each: FileChange, diff: FileDiff, version: _TracedVersion
    ) -> _TracedVersion:
        """Carry the marks to the same file on the far side, and count the edited lines."""
        near, far = self._near_and_far(diff)
        marks, today = self._marks_of(version), self.today
        carried = carry_unchanged(marks, near, far)
        for piece in far.pieces:
            lines = slice(piece.start, piece.start + piece.size)
            if piece.target_file == each.file_index:
                carried[lines] = carry_piece(piece, marks, today)
            elif version.is_own:
                carried[lines] = array("i", [today.moved_away]) * piece.size
        self._count_edited_lines(near.pieces, marks, version.is_own, are_added=self._goes_back)
        self._count_edited_lines(far.pieces, carried, version.is_own, are_added=not self._goes_back)
        return _TracedVersion(carried, version.is_own, far.size)

    def _cross_to_other_files(
        self, each: FileChange, diff: FileDiff, version: _TracedVersion
    ) -> Iterator[tuple[_VersionKey, _TracedVersion]]:
        """The commit's other files that some of the traced lines stood in, on its far side."""
        near = self._near_and_far(diff)[0]
        for index in sorted({piece.target_file for piece in near.pieces} - {each.file_index}):
            other = each.diff and each.diff.file(index)
            assert other
            far, key = (
                self._near_and_far(other)[1],
                self._near_and_far_versions(each.group.changes[index])[1],
            )
            pieces = [piece for piece in far.pieces if piece.target_file == each.file_index]
            carried = array("i", [0]) * max((p.start + p.size for p in pieces), default=0)
            for piece in pieces:
                marks = carry_piece(piece, self._marks_of(version), self.today)
                carried[piece.start : piece.start + piece.size] = marks
                if piece.kind is PieceKind.SAME:
                    self._moved |= dict.fromkeys(self.today.owners_of(marks), key[0])
            self._count_edited_lines(pieces, carried, is_own=False, are_added=not self._goes_back)
            if self.today.owners_of(carried):
                yield key, _TracedVersion(carried, False, far.size)

    def _cross_without_lines(self, version: _TracedVersion, change: Change) -> _TracedVersion:
        """Cross a commit that has no diff, which loses the marks.

        Older commits still count for the file, if this version holds enough of its code.
        """
        is_own = version.is_own
        self._lost |= dict.fromkeys(self._owners_in(version), self._commit)
        if marks := version.marks:
            moved_away = marks.count(self.today.moved_away)
            held = len(marks) - marks.count(0) - moved_away
            # A third is enough, so both halves of a file that was split inherit its past.
            if is_own:
                is_own = 2 * held >= moved_away
            else:
                is_own = 3 * held * self.today.bytes_per_line >= version.size
        if is_own and change.status != "D":
            self._edited.setdefault(FILE, EditedLines(self._commit))
        return _TracedVersion(_NO_MARKS, is_own)

    def _count_edited_lines(
        self, pieces: list[Piece], marks: Marks, is_own: bool, are_added: bool
    ) -> None:
        """Count the edited lines of one side of a commit for their owners."""
        owners, no_code = self.today.owners, self.today.no_code
        for piece in pieces:
            if not piece.edited:
                continue
            part = marks[piece.code_start : piece.code_start + piece.code_size]
            by_owner = defaultdict(list)
            for mark in part or [0]:
                if piece.is_lexed or mark not in no_code:
                    by_owner[owners[abs(mark)]].append(mark)
            for owner, own in by_owner.items():
                count = min(len(own), piece.edited)
                if owner == NOBODY:
                    if not (is_own and 0 in own and self._counts_for_file(piece, are_added)):
                        continue
                    owner, own = FILE, []
                if not (edited := self._edited.get(owner)):
                    edited = self._edited[owner] = EditedLines(self._commit)
                if are_added:
                    edited.added += count
                    edited.marks += own
                else:
                    edited.deleted += count
                    edited.marks += [-abs(mark) for mark in own]

    def _counts_for_file(self, piece: Piece, is_added: bool) -> bool:
        """Whether an edit of lines that today's file lacks is an edit of the file.

        Going back, only the deletion of a whole function counts, and not that function's earlier
        edits. Going forward, as in a backtest, every edit of code that was added later counts.
        """
        return not self._goes_back or (piece.kind is PieceKind.WHOLE_FUNCTION and not is_added)

    def _record(self, each: FileChange) -> None:
        """Add what the commit did to the results. A merge only carries marks."""
        commit = self._changes.commits[self._commit]
        if commit.is_merge:
            return
        self._written |= dict.fromkeys(self._edited, self._commit)
        self.moves += [(o, self._commit, path) for o, path in self._moved.items() if o != FILE]
        # An uncommitted edit counts for nothing. A new file is the exception, so that its rank
        # does not jump when it is committed.
        is_pending = self._commit == self._changes.uncommitted and self._added != self._commit
        if commit.edit == NO_EDIT or is_pending:
            return
        patch = self._changes.unmatched_patch(each)
        for owner, edited in self._edited.items():
            edit = (
                self._edit_of_patch.setdefault((patch, owner), commit.edit)
                if patch
                else commit.edit
            )
            # A cherry-pick has the same edit as its original.
            if (known := self.touches.setdefault((edit, owner), edited)) is not edited:
                known.added = max(known.added, edited.added)
                known.deleted = max(known.deleted, edited.deleted)
                known.marks += edited.marks

    def _original_of(self, change: Change, version: _TracedVersion) -> str | None:
        """The path of a file that an added one is an exact copy of, and that was deleted since."""
        if len(self._marks_of(version)) <= _FEW_LINES:
            return None
        self.paths.add(deletions_of(change.new_blob))
        original = self._changes.next_deletion(change.new_blob, self._commit)
        return None if original == change.path else original

    def _marks_of(self, version: _TracedVersion) -> Marks:
        return self.today.marks if version.marks is None else version.marks

    def _owners_in(self, version: _TracedVersion) -> set[int]:
        if version.marks is None:
            return set(range(len(self.file.functions)))
        return self.today.owners_of(version.marks) if version.marks else set()

    def _near_version(self, each: FileChange) -> _VersionKey:
        return self._near_and_far_versions(each.change)[0]

    def _near_and_far_versions(self, change: Change) -> tuple[_VersionKey, _VersionKey]:
        """The version on the near side of a change, and that on its far side."""
        before, after = _before(change), (change.path, change.new_blob)
        return (after, before) if self._goes_back else (before, after)

    def _near_and_far(self, diff: FileDiff) -> tuple[FileSide, FileSide]:
        return (diff.new, diff.old) if self._goes_back else (diff.old, diff.new)


def _before(change: Change) -> _VersionKey:
    return change.old_path, change.old_blob
