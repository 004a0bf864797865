"""The commits and fixes that a list shows for each file and function, gathered for all at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from defectscan.git.log import Commit
from defectscan.history.dates import YEAR
from defectscan.history.records import Edit, History, Integers

# The number of commits in the last year, the fixes in it, and the fixes before it.
ShownPast = tuple[int, Sequence[Commit], Sequence[Commit]]
_NO_PAST: ShownPast = (0, (), ())


class Pasts:
    def __init__(self, history: History | None) -> None:
        self._history = history

    def of_file(self, index: int) -> ShownPast:
        return self._of_files.get(index, _NO_PAST)

    def of_function(self, row: int) -> ShownPast:
        return self._of_functions.get(row, _NO_PAST)

    @cached_property
    def _of_files(self) -> dict[int, ShownPast]:
        if not (history := self._history):
            return {}
        return _gather(history, history.touches.file, history.files_last_year.commits.tolist())

    @cached_property
    def _of_functions(self) -> dict[int, ShownPast]:
        if not (history := self._history):
            return {}
        commits = history.functions_last_year.commits.tolist()
        return _gather(history, history.touches.function, commits)


def _gather(history: History, owners: Integers, commits: Sequence[int]) -> dict[int, ShownPast]:
    """`owners` says which file or function each of the history's touches is of."""
    edits = history.touches.edit
    numbers = history.fix_numbers[edits]
    kept = np.flatnonzero((numbers >= 0) & (owners >= 0))
    # Touches run from the newest, so a fix of several commits is known by its last.
    fixes: dict[int, dict[int, Edit]] = defaultdict(dict)
    columns = (column[kept].tolist() for column in (owners, numbers, edits))
    for owner, number, edit in zip(*columns, strict=True):
        fixes[owner].setdefault(number, history.edits[edit])
    pasts: dict[int, ShownPast] = {owner: (n, (), ()) for owner, n in enumerate(commits) if n}
    for owner, own in fixes.items():
        recent = [fix.lead for fix in own.values() if history.now - fix.commit.time < YEAR]
        older = [fix.lead for fix in own.values() if history.now - fix.commit.time >= YEAR]
        pasts[owner] = commits[owner], recent, older
    return pasts
