"""Following the lines of some files through commits, and noting whose lines each one edited.

Marks are kept for each version of a file, by its path and its blob. So a commit finds those that
are its own on whichever branch it stands, and only a file that a merge rewrote needs the merge.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from defectscan.change.diff.records import ALONE, SAME, FileDiff, FileSide
from defectscan.change.diff.steps import Step
from defectscan.git.log import Change
from defectscan.history.carry import carry
from defectscan.history.line_owners import EXACT, NO_CODE, NUMBER, Places

BACK, FORWARD = 0, 1
VersionKey = tuple[str, str]


class MarkedFile(NamedTuple):
    # None for one of the given files, until a commit needs its lines.
    marks: "array[int] | None"
    # The given file that this is a version of, or -1 if only some of its code went to one.
    home: int
    # A version on the way could not be read, so edits are known only to be the file's.
    is_blind: bool = False


@dataclass(slots=True)
class Edited:
    """What one commit did to one owner."""

    added: int = 0
    deleted: int = 0
    marks: list[int] = field(default_factory=list)


class Outcome(NamedTuple):
    edited: dict[int, Edited]
    # The owners that changed their file, with the path on the far side.
    moved: dict[int, str]
    # The given files that the commit added.
    added: list[int]
    # The owners whose lines cannot be followed past this commit.
    lost: set[int]


_UNMARKED = MarkedFile(array("i"), -1)


def version_key(change: Change, side: int) -> VersionKey:
    """Side 0 is the file before the commit, and side 1 the file after it."""
    return (change.path, change.new_blob) if side else (change.old_path, change.old_blob)


class Tracer:
    def __init__(self, places: Places, blobs: Sequence[str], toward: int) -> None:
        """`blobs` are those of the given files, and `toward` is BACK or FORWARD."""
        self.places = places
        self.versions = {
            (file.path, blob): MarkedFile(None, index)
            for index, (file, blob) in enumerate(zip(places.files, blobs, strict=True))
        }
        # The given files with a version that could not be read.
        self.blind: set[int] = set()
        self._deleted: dict[str, str] = {}
        self._far, self._near = toward, 1 - toward

    def cross(self, steps: Sequence[Step], spent: Iterable[VersionKey]) -> Outcome:
        """Go over one commit, with a step for each parent, and then forget the `spent` versions."""
        outcome = Outcome({}, {}, [], set())
        arrived = [pair for step in steps for pair in self._step(step, outcome)]
        for key in spent:
            self.versions.pop(key, None)
        for key, file in arrived:
            self.versions[key] = _joined(self._get(key), file) if key in self.versions else file
        return outcome

    def _step(self, step: Step, outcome: Outcome) -> list[tuple[VersionKey, MarkedFile]]:
        keys = [version_key(change, self._near) for change in step.changes]
        if self._far == BACK:
            self._deleted |= {c.old_blob: c.old_path for c in step.changes if c.status == "D"}
        if not any(key in self.versions for key in keys):
            return []
        # Numbering a file's lines means reading it, which a step without lines can do without.
        is_renaming = any(change.status == "R" for change in step.changes)
        needs_lines = step.diff or is_renaming
        files = [self._get(k) if needs_lines else self.versions.get(k, _UNMARKED) for k in keys]
        known = [file.marks or array("i") for file in files]
        arrived = []
        for index, (change, diff) in enumerate(zip(step.changes, step.files(), strict=True)):
            file, key = files[index], version_key(change, self._far)
            if change.old_blob == change.new_blob:
                far = file
            elif diff is None:
                far = self._cross_blindly(file, change, outcome)
                if step.diff and far.home >= 0:
                    self.blind.add(far.home)
            else:
                far = file._replace(marks=self._cross_file(file, known, index, diff, key, outcome))
            if change.status == "R":
                for owner in self._owners(far.marks or ()):
                    outcome.moved.setdefault(owner, key[0])
            if change.status == "A" and (original := self._original_of(change, file)):
                # It is a copy whose original was deleted later, which makes a move in two commits.
                arrived.append(((original, change.new_blob), file))
            elif change.status == "A" and far.home >= 0:
                outcome.added.append(far.home)
            if change.status != "AD"[self._far] and (far.home >= 0 or any(far.marks or ())):
                arrived.append((key, far))
        return arrived

    def _cross_file(
        self,
        file: MarkedFile,
        known: Sequence["array[int]"],
        index: int,
        diff: FileDiff,
        key: VersionKey,
        outcome: Outcome,
    ) -> "array[int]":
        near, far = diff[self._near], diff[self._far]
        marks = carry(self.places, known, index, near, far)
        self._note(near, known[index], file, self._near, outcome)
        self._note(far, marks, file, self._far, outcome)
        for piece in far.pieces:
            if piece.kind == SAME and piece.file != index:
                moved = marks[piece.start : piece.start + piece.size]
                outcome.moved.update(dict.fromkeys(self._owners(moved), key[0]))
        return marks

    def _cross_blindly(self, file: MarkedFile, change: Change, outcome: Outcome) -> MarkedFile:
        """The lines are lost here. The past before this is the file's that has most of them."""
        home = file.home
        if file.marks is None:
            outcome.lost.update(self.places.functions_of(home))
        elif file.marks:
            owners = self.places.owners
            lines = Counter([owners[mark & NUMBER] for mark in file.marks if mark])
            outcome.lost.update(lines)
            home = self.places.home_of(lines, home)
        if home >= 0 and change.status != "D":
            outcome.edited.setdefault(self.places.first_file + home, Edited())
        return MarkedFile(array("i"), home, is_blind=True)

    def _note(
        self, side: FileSide, marks: "array[int]", file: MarkedFile, is_new: int, outcome: Outcome
    ) -> None:
        owners = self.places.owners
        for piece in side.pieces:
            if not piece.edited:
                continue
            part = marks[piece.code_start : piece.code_start + piece.code_size]
            code = [mark for mark in part if not mark & NO_CODE]
            counts = Counter([owners[mark & NUMBER] for mark in code]) if part else {0: 1}
            for owner, count in counts.items():
                own = code if len(counts) == 1 else [m for m in code if owners[m & NUMBER] == owner]
                # Code that is gone takes its past with it. Code that came later is its file's.
                if not owner:
                    is_deletion = piece.kind == ALONE and not is_new
                    if file.home < 0 or not (self._far == FORWARD or file.is_blind or is_deletion):
                        continue
                    owner, own = self.places.first_file + file.home, []
                edited = outcome.edited.get(owner) or outcome.edited.setdefault(owner, Edited())
                if is_new:
                    edited.added += min(count, piece.edited)
                    edited.marks += own
                else:
                    edited.deleted += min(count, piece.edited)
                    edited.marks += [mark & ~EXACT for mark in own]

    def _original_of(self, change: Change, file: MarkedFile) -> str | None:
        """Files of a line or two, such as an empty `__init__.py`, are equal by chance."""
        original = self._deleted.get(change.new_blob)
        return original if original != change.path and len(file.marks or ()) > 3 else None

    def _get(self, key: VersionKey) -> MarkedFile:
        file = self.versions.get(key, _UNMARKED)
        if file.marks is None:
            file = self.versions[key] = file._replace(marks=self.places.marks(file.home))
        return file

    def _owners(self, marks: Iterable[int]) -> set[int]:
        owners = self.places.owners
        return {owners[mark & NUMBER] for mark in marks} - {0}

    def remaining(self) -> tuple[set[int], set[int]]:
        """The owners and the given files that no commit accounted for: they are older than all."""
        owners: set[int] = set()
        for file in self.versions.values():
            if file.marks is None:
                owners.update(self.places.functions_of(file.home))
            else:
                owners |= self._owners(file.marks)
        return owners, {file.home for file in self.versions.values()}


def _joined(one: MarkedFile, other: MarkedFile) -> MarkedFile:
    """Two branches lead to one version, and each may know lines that the other lost."""
    short, long = sorted((one.marks or array("i"), other.marks or array("i")), key=len)
    marks = np.array(long, dtype=np.intc)
    np.maximum(marks[: len(short)], np.array(short, dtype=np.intc), out=marks[: len(short)])
    home = max(one.home, other.home)
    return MarkedFile(array("i", marks.tobytes()), home, one.is_blind or other.is_blind)
