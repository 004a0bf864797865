"""Gathering what a tracer finds, commit by commit, into a history's tables."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from defectscan.features import Floats
from defectscan.git.repository import for_git
from defectscan.history.line_owners import EXACT, NUMBER, Places
from defectscan.history.records import Tables, Touches
from defectscan.history.trace import Outcome

# The index of the edit, for a change that is not committed or that is not to be counted.
NO_EDIT = -1


class TableBuilder:
    def __init__(self, places: Places) -> None:
        self._places = places
        # By edit and owner: lines added, lines deleted, and the present lines that a fix hit.
        self._rows: dict[tuple[int, int], tuple[int, int, set[int]]] = {}
        self._moves: dict[int, list[tuple[int, bytes]]] = defaultdict(list)
        self._written: dict[int, int] = {}
        self._lost: dict[int, int] = {}
        self._added: dict[int, int] = {}

    def add(self, outcome: Outcome, edit: int, time: int, is_fix: bool) -> None:
        """Going back, the last commit that wrote a function is the one that it was born in."""
        lines = self._places.lines
        for owner, edited in outcome.edited.items():
            self._written[owner] = time
            if edit != NO_EDIT:
                # A cherry-pick has the edit of its original.
                added, deleted, hit = self._rows.get((edit, owner)) or (0, 0, set())
                if is_fix:
                    hit |= {lines[m & NUMBER] * (1 if m & EXACT else -1) for m in edited.marks}
                self._rows[edit, owner] = (
                    max(added, edited.added),
                    max(deleted, edited.deleted),
                    hit,
                )
        for owner, path in outcome.moved.items():
            if owner < self._places.first_file:
                self._moves[owner - 1].append((edit, for_git(path)))
        self._added |= dict.fromkeys(outcome.added, time)

    def lose(self, owners: set[int], time: int) -> None:
        """Their lines cannot be followed further, so they are taken to be as old as their file."""
        self._lost |= dict.fromkeys(owners, time)

    def tables(self, old_owners: set[int], old_files: set[int]) -> Tables:
        """The two sets hold the functions and files that are older than every commit."""
        files, first_file = self._places.files, self._places.first_file
        sizes = [len(file.functions) for file in files]
        homes = [0, *np.repeat(np.arange(len(files)), sizes).tolist(), *range(len(files))]
        rows, lines = [], []
        for edit, owner in sorted(self._rows, key=lambda key: (homes[key[1]], -key[0], key[1])):
            added, deleted, hit = self._rows[edit, owner]
            if hit:
                lines += sorted([line for line in hit if line > 0 or -line not in hit], key=abs)
            function = owner - 1 if owner < first_file else -1
            rows.append((edit, homes[owner], function, added, deleted, len(lines)))
        added_at = [
            -np.inf if i in old_files else self._added.get(i, -np.inf) for i in range(len(files))
        ]
        born = self._written | {o: min(t, added_at[homes[o]]) for o, t in self._lost.items()}
        functions = np.array(
            [
                -np.inf if owner in old_owners else born.get(owner, added_at[homes[owner]])
                for owner in range(1, first_file)
            ],
            dtype=float,
        )
        columns = np.array(rows, dtype=np.int32).reshape(-1, len(Touches._fields)).T.copy()
        births = self._file_births(added_at, functions)
        return Tables(Touches(*columns), np.array(lines, np.int32), births, functions, self._moves)

    def _file_births(self, added_at: Sequence[float], functions: Floats) -> Floats:
        """A new file is as old as its code, if most of that came from elsewhere."""
        births, each = np.array(added_at, dtype=float), iter(functions.tolist())
        for index, file in enumerate(self._places.files):
            ages = sorted((next(each), function.counts.lines) for function in file.functions)
            left = sum(lines for _, lines in ages) / 2
            for born, lines in ages:
                if (left := left - lines) < 0:
                    births[index] = min(births[index], born)
                    break
        return births
