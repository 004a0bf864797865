"""The past of all files, or of all functions, as columns that signals can sum at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from defectscan.features import Floats
from defectscan.history.dates import YEAR
from defectscan.history.records import History, Integers

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Activity:
    """Each column has an entry for each time that a commit changed a file, or a function."""

    # The number of files or functions, and which of them was changed.
    size: int
    changed: Indices
    # In years before the scanned commit.
    age: Floats
    # Whether it is a commit of the last year. The adding of a file that is not committed is not.
    is_recent: Flags
    # How likely the commit is to have changed behaviour. An ordinary one has 1, a routine one 0.
    weight: Floats
    # A fix of several commits is marked at its last. `fix` tells one fix from another.
    is_fix: Flags
    fix: Indices
    # How many files or functions the same fix changed, or the same commit if it is no fix.
    breadth: Floats

    def total(self, amounts: Floats | Flags) -> Floats:
        return np.bincount(self.changed, amounts, self.size).astype(np.float64)

    def decayed(self, amounts: Floats | Flags, half_life: float) -> Floats:
        """For each file or function, the sum of its amounts, halved every `half_life` years."""
        return self.total(amounts * 0.5 ** (self.age / half_life))

    # These are for words, which are asked for one at a time. Lists are quicker at that.

    @cached_property
    def commits_in_a_year(self) -> list[int]:
        return self._count(self.is_recent)

    @cached_property
    def fixes_in_a_year(self) -> list[int]:
        return self._count(self.is_fix & self.is_recent)

    @cached_property
    def all_fixes(self) -> list[int]:
        return self._count(self.is_fix)

    @cached_property
    def first_fix_age(self) -> list[float]:
        ages = np.zeros(self.size)
        np.maximum.at(ages, self.changed[self.is_fix], self.age[self.is_fix])
        return list(ages.tolist())

    @cached_property
    def last_edit_age(self) -> list[float]:
        """Routine commits aside. Infinite where no edit is known."""
        ages, real = np.full(self.size, np.inf), self.weight > 0
        np.minimum.at(ages, self.changed[real], self.age[real])
        return list(ages.tolist())

    def _count(self, amounts: Floats | Flags) -> list[int]:
        return list(self.total(amounts).astype(int).tolist())


def activities(history: History) -> tuple[Activity, Activity]:
    """That of the history's files, and that of their functions in a row."""
    touches, edits = history.touches, history.edits
    ages = (history.now - history.times) / YEAR
    are_recent = (ages < 1) & np.array([edit.is_committed for edit in edits], dtype=bool)
    weights = np.array([edit.weight for edit in edits], dtype=np.float64)
    are_fixes = history.fix_numbers >= 0
    # The commits of one fix share a number, and each other commit has its own.
    units = np.where(are_fixes, len(edits) + history.fix_numbers, np.arange(len(edits)))

    def of(owner: Integers, size: int) -> Activity:
        known = owner >= 0
        keys = touches.edit[known].astype(np.intp) * size + owner[known]
        pairs = np.unique(keys)
        edit, changed = np.divmod(pairs, max(size, 1))
        unit = units[edit]
        is_last = np.zeros(len(pairs), dtype=bool)
        is_last[::-1][np.unique((unit * size + changed)[::-1], return_index=True)[1]] = True
        return Activity(
            size=size,
            changed=changed,
            age=ages[edit],
            is_recent=are_recent[edit],
            weight=weights[edit],
            is_fix=are_fixes[edit] & is_last,
            fix=unit,
            breadth=np.bincount(unit, is_last)[unit].astype(np.float64),
        )

    files, functions = len(history.file_births), len(history.function_births)
    return of(touches.file, files), of(touches.function, functions)
