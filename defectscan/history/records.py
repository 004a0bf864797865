"""What is known of the past of some files, and of each of their functions."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from defectscan.features import Floats
from defectscan.git.log import Commit
from defectscan.git.repository import from_git
from defectscan.history.activity import Activity, EditColumns, Integers, activity_of
from defectscan.history.dates import YEAR
from defectscan.records import Function, SourceFile


class Edit(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A commit that is no merge. A cherry-pick or a backport of it is not listed again."""

    commit: Commit
    # Another commit that stands for it, such as the merge of its pull request. See `lead`.
    other_lead: Commit | None
    is_fix: bool
    why: str
    # By a bot, sweeping, or in `.git-blame-ignore-revs`: it says little about any one file.
    is_routine: bool
    changes_a_test: bool
    # How likely it is to have changed what each of its files does. An ordinary commit has 1.
    weight: float
    source_files: int
    # Lines of code added and deleted, without moves, comments and layout. 0 if they were not read.
    lines: int

    @property
    def lead(self) -> Commit:
        """The commit under which users see it. Fixes with the same lead count as one."""
        return self.other_lead or self.commit

    @property
    def is_committed(self) -> bool:
        """False for the one edit that stands for the adding of files which no commit holds yet.

        It is in `History.touches`, so that such a file ranks as it will once it is committed. It
        is in no `Past`, and is not counted among the last year's commits.
        """
        return bool(self.commit.id)


class Touch(NamedTuple):
    """What one commit did to one function, or to one file."""

    edit: Edit
    added: int
    deleted: int
    # Only for a fix: the present lines that it wrote, and those that stand where it changed code.
    wrote: tuple[int, ...]
    hit: tuple[int, ...]


class Move(NamedTuple):
    # None while the move is not committed.
    commit: Commit | None
    old_path: str


class Past(NamedTuple):
    # All newest first. A fix of several commits is one touch in `fixes`, under its last commit.
    touches: Sequence[Touch]
    fixes: Sequence[Touch]
    moves: Sequence[Move]
    commits_in_a_year: int
    fixes_in_a_year: int


class Touches(NamedTuple):
    """One row for each commit and function that it edited, by file and then newest first."""

    edit: Integers
    file: Integers
    # As `History.number_of` gives it, or -1 for code outside the functions.
    function: Integers
    added: Integers
    deleted: Integers
    # Where each row's part of `Tables.lines` starts and ends.
    lines_start: Integers
    lines_end: Integers


class Tables(NamedTuple):
    touches: Touches
    # The present lines that each fix hit. Those that it did not write are negated.
    lines: Integers
    # When each was first written, in seconds. Minus infinity is before the history that is known.
    file_births: Floats
    function_births: Floats
    # By a function's number, its moves, newest first: the edit's index or -1, and the old path.
    moves: dict[int, list[tuple[int, bytes]]]


class Period(NamedTuple):
    # The time from which commits are known.
    start: int
    # The time from which their lines are known too. An older commit counts for a file alone.
    functions_start: int
    now: int


class History:
    def __init__(
        self,
        commit: str,
        period: Period,
        edits: Sequence[Edit],
        files: Sequence[SourceFile],
        tables: Tables,
        notes: Sequence[str],
        is_whole: bool,
        passed_over_note: str = "",
        expires: float = math.inf,
    ) -> None:
        self.commit = commit
        self.period = period
        self.start, self.functions_start, self.now = period
        # Oldest first.
        self.edits = edits
        self.files = files
        self.tables = tables
        self.touches = tables.touches
        self.file_births, self.function_births = tables.file_births, tables.function_births
        self.notes = tuple(notes)
        # False if a shallow or partial clone hid some of these files' commits. The notes say so.
        self.is_whole = is_whole
        # The note that many commits start like a fix and are none, or ''. Only `scan` shows it.
        self.passed_over_note = passed_over_note
        # The time from which it must be read again, as `Log.expires` explains.
        self.expires = expires
        self._indices = {file.path: index for index, file in enumerate(files)}
        self._firsts = list(accumulate((len(file.functions) for file in files), initial=0))

    def of_file(self, path: str) -> Past:
        """The past of the code that the file holds, wherever that code was then."""
        return self._past(path, None, self.file_activity, self._indices[path], ())

    def of_function(self, path: str, function: Function) -> Past:
        number = self.number_of(path, function)
        moves = [
            Move(self._commit_of(edit), from_git(old))
            for edit, old in self.tables.moves.get(number, ())
        ]
        return self._past(path, function, self.function_activity, number, moves)

    def fixes_of(self, path: str, function: Function | None = None) -> list[Touch]:
        """The `fixes` of a file's or a function's `Past`, which are much quicker to find alone."""
        return self._joined(path, function, lambda edit: edit.lead.id if edit.is_fix else "")

    def number_of(self, path: str, function: Function) -> int:
        """A function's number, when the functions of all the files are counted in their order."""
        index = self._indices[path]
        return self._firsts[index] + self.files[index].functions.index(function)

    @cached_property
    def edits_of_source(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.source_files]

    @cached_property
    def times(self) -> NDArray[np.int64]:
        """The time of each edit."""
        return np.fromiter(map(attrgetter("commit.time"), self.edits), np.int64)

    @cached_property
    def file_activity(self) -> Activity:
        return activity_of(self._columns, self.touches.edit, self.touches.file, len(self.files))

    @cached_property
    def function_activity(self) -> Activity:
        """The activity of every function. `number_of` gives a function's index in it."""
        touches = self.touches
        return activity_of(self._columns, touches.edit, touches.function, self._firsts[-1])

    @cached_property
    def _columns(self) -> EditColumns:
        edits, age = self.edits, (self.now - self.times) / YEAR
        is_fix = np.fromiter(map(attrgetter("is_fix"), edits), bool)
        # The commits of one fix share a number, and each other commit has its own.
        fix, fixes = np.arange(len(edits)), np.flatnonzero(is_fix).tolist()
        numbers: dict[str, int] = {}
        fix[fixes] = [len(edits) + numbers.setdefault(edits[n].lead.id, n) for n in fixes]
        is_recent = age < 1
        # Only the last edit can be the one that is not committed.
        is_recent[-1:] &= all(edit.is_committed for edit in edits[-1:])
        weight = np.fromiter(map(attrgetter("weight"), edits), np.float64)
        return EditColumns(age, is_recent, weight, is_fix, fix, edits)

    def _commit_of(self, edit: int) -> Commit | None:
        is_known = 0 <= edit < len(self.edits) and self.edits[edit].is_committed
        return self.edits[edit].commit if is_known else None

    @cached_property
    def _bounds(self) -> list[int]:
        bounds: list[int] = np.searchsorted(self.touches.file, range(len(self.files) + 1)).tolist()
        return bounds

    def _past(
        self,
        path: str,
        function: Function | None,
        activity: Activity,
        at: int,
        moves: Sequence[Move],
    ) -> Past:
        touches = self._joined(path, function, lambda edit: edit.commit.id)
        counts = activity.commits_in_a_year[at], activity.fixes_in_a_year[at]
        return Past(touches, self.fixes_of(path, function), moves, *counts)

    def _joined(
        self, path: str, function: Function | None, id_of: Callable[[Edit], str]
    ) -> list[Touch]:
        """One touch for all the edits that have the same id. An edit without one is left out."""
        index = self._indices[path]
        rows = np.arange(self._bounds[index], self._bounds[index + 1])
        if function:
            rows = rows[self.touches.function[rows] == self.number_of(path, function)]
        edits, _, _, added, deleted, starts, ends = (each[rows].tolist() for each in self.touches)
        groups = defaultdict(list)
        for row, number in enumerate(edits):
            if id_ := id_of(self.edits[number]):
                groups[id_].append(row)
        touches = []
        for own in groups.values():
            lines = {n for row in own for n in self.tables.lines[starts[row] : ends[row]].tolist()}
            wrote, hit = sorted([line for line in lines if line > 0]), sorted({*map(abs, lines)})
            plus, minus = (sum([column[row] for row in own]) for column in (added, deleted))
            touches.append(Touch(self.edits[edits[own[0]]], plus, minus, tuple(wrote), tuple(hit)))
        return touches
