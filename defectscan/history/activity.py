"""The past of all files, or of all functions, as columns that can be summed at once.

This is the one place that counts commits and fixes.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from defectscan.features import Floats
from defectscan.git.log import Commit

if TYPE_CHECKING:
    from defectscan.history.records import Edit

Indices = NDArray[np.intp]
Integers = NDArray[np.int32]
Flags = NDArray[np.bool_]


class EditColumns(NamedTuple):
    """Each column has an entry for each of a history's edits. `Activity` explains them."""

    age: Floats
    is_recent: Flags
    weight: Floats
    is_fix: Flags
    fix: Indices
    edits: Sequence["Edit"]


class ShownPast(NamedTuple):
    """What a list shows of the past of one file or function. Its fixes come newest first."""

    commits_in_a_year: int = 0
    recent_fixes: Sequence[Commit] = ()
    older_fixes: Sequence[Commit] = ()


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
    # Of a fix's several commits, only the last has `is_fix`. They all have one number in `fix`.
    is_fix: Flags
    fix: Indices
    # How many files or functions the same fix changed, or the same commit if it is no fix.
    breadth: Floats
    # The index of the commit's edit in `edits`, which are those of its history.
    edit: Indices
    edits: Sequence["Edit"]

    def total(self, amounts: Floats | Flags) -> Floats:
        return np.bincount(self.changed, amounts, self.size).astype(np.float64)

    def decayed(self, amounts: Floats | Flags, half_life: float) -> Floats:
        """For each file or function, the sum of its amounts, halved every `half_life` years."""
        return self.total(amounts * 0.5 ** (self.age / half_life))

    # Reports read the following one entry at a time, and a list is quicker at that than an array.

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
        """The age of the last commit that was not routine, or infinity if there is none."""
        ages, real = np.full(self.size, np.inf), self.weight > 0
        np.minimum.at(ages, self.changed[real], self.age[real])
        return list(ages.tolist())

    def shown(self, index: int) -> ShownPast:
        return ShownPast(self.commits_in_a_year[index], *self._fixes.get(index, ()))

    @cached_property
    def _fixes(self) -> dict[int, tuple[list[Commit], list[Commit]]]:
        fixes: dict[int, tuple[list[Commit], list[Commit]]] = defaultdict(lambda: ([], []))
        columns = (self.changed, self.edit, self.is_recent)
        for index, edit, is_recent in zip(
            *(c[self.is_fix][::-1].tolist() for c in columns), strict=True
        ):
            fixes[index][0 if is_recent else 1].append(self.edits[edit].lead)
        return fixes

    def _count(self, amounts: Floats | Flags) -> list[int]:
        return list(self.total(amounts).astype(int).tolist())


def activity_of(
    edits: EditColumns, edit_of_touch: Integers, owner_of_touch: Integers, size: int
) -> Activity:
    """The activity of `size` files, or functions. A touch whose owner is -1 is of none of them."""
    known = owner_of_touch >= 0
    # Without `return_index`, `unique` would load numpy's masked arrays, which takes longer.
    numbers = edit_of_touch[known].astype(np.intp) * size + owner_of_touch[known]
    pairs, _ = np.unique(numbers, return_index=True)
    edit, changed = np.divmod(pairs, max(size, 1))
    fix = edits.fix[edit]
    is_last = np.zeros(len(pairs), dtype=bool)
    is_last[::-1][np.unique((fix * size + changed)[::-1], return_index=True)[1]] = True
    return Activity(
        size=size,
        changed=changed,
        age=edits.age[edit],
        is_recent=edits.is_recent[edit],
        weight=edits.weight[edit],
        is_fix=edits.is_fix[edit] & is_last,
        fix=fix,
        breadth=np.bincount(fix, is_last)[fix].astype(np.float64),
        edit=edit,
        edits=edits.edits,
    )
