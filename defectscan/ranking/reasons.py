"""Which of the signals' words a file or a function is shown with, and in what order."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from defectscan.history.activity import Indices, ShownPast
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.records import RankedFunction, Reason
from defectscan.ranking.risks import Risks
from defectscan.wording import MOST_NAMED, listed

# In log-odds. A signal that moves the odds by less than a tenth is no reason.
_NOTABLE = 0.1
_MOST_OF_A_FUNCTION = 3
# Both of these signals say that a function was changed lately, so only one of them is given.
_RECENT_WORK = ("commits", "last_edit")
# These are given whatever they weigh, since a reader looks for them. `code` is worded as the size.
_ALWAYS_TOLD = ("fixes", *_RECENT_WORK, "size", "code")


class Reasons:
    """Words the reasons. JSON has them for every function, so shared ones are worded only once."""

    def __init__(self, evidence: Evidence, risks: Risks) -> None:
        self._evidence, self._files, self._functions = evidence, risks.files, risks.functions
        self._sizes: dict[tuple[int, int], list[Reason]] = {}
        self._of_their_files: dict[tuple[int, str], list[Reason]] = {}

    def of_function(self, row: int, past: ShownPast) -> list[Reason]:
        """A function's past, its size, and if there is room the next signal that raises it most."""
        commits, fixes, older_fixes = past
        reasons = self._told(row, ["fixes"]) if fixes or older_fixes else []
        if commits:
            # Of a single commit, its month says more than its count.
            reasons += self._told(row, _RECENT_WORK if commits > 1 else _RECENT_WORK[1:])
        reasons += self._size(row)
        if len(reasons) >= _MOST_OF_A_FUNCTION:
            return reasons
        # Where a file's whole past is this function's, the file's reason would only repeat it.
        said = tuple(f" {reason.text}" for reason in reasons)
        return reasons + [each for each in self._other(row) if not each.text.endswith(said)]

    def of_file(self, index: int, functions: Sequence[RankedFunction]) -> list[Reason]:
        """The signals that raise a file's risk, the strongest first, or else why it is low."""
        parts, words = self._files.contributions(index), self._files.words
        told = {name for name, part in parts.items() if part > _NOTABLE}
        told = {*told, "fixes"} if told - {"code"} else {"vocabulary", "fixes", "commits", "core"}
        found = {name: Reason(*said) for name in told if (said := words(index, name))}
        if riskiest := next((each for each in functions if each.is_listed), None):
            found["code"] = _naming(riskiest)
        reasons = [found[name] for name in sorted(parts, key=lambda n: -parts[n]) if name in found]
        size = [] if reasons else [words(index, "vocabulary")]
        return [*_labelled(functions), *reasons, *(Reason(*said) for said in size if said)]

    def _told(self, row: int, names: Sequence[str], is_own: bool = True) -> list[Reason]:
        """The words of the first of those signals that has any."""
        for name in names:
            if said := self._functions.words(row, name):
                return [Reason(said.text, said.brief, is_own)]
        return []

    def _size(self, row: int) -> list[Reason]:
        counts = self._evidence.functions[row].counts
        if (key := (counts.lines, counts.cyclomatic_complexity)) not in self._sizes:
            self._sizes[key] = self._told(row, ["size"])
        return self._sizes[key]

    def _other(self, row: int) -> list[Reason]:
        names, order, counts = self._raising
        for column in order[row, : counts[row]].tolist() if counts[row] else ():
            if (name := names[column]).startswith("file_"):
                if (key := (self._evidence.file_of.item(row), name)) not in self._of_their_files:
                    self._of_their_files[key] = self._told(row, [name], is_own=False)
                told = self._of_their_files[key]
            else:
                told = self._told(row, [name], is_own=False)
            if told:
                return told
        return []

    @cached_property
    def _raising(self) -> tuple[list[str], Indices, list[int]]:
        """The other signals; for each function their order by weight, and how many raise it."""
        parts = self._functions.parts
        names = [name for name in parts if name not in _ALWAYS_TOLD]
        table = np.column_stack([parts[name] for name in names])
        counts = (table > _NOTABLE).sum(axis=1).tolist()
        return names, np.argsort(-table, axis=1, kind="stable"), counts


def _naming(ranked: RankedFunction) -> Reason:
    function = ranked.function
    return Reason(f"`{function.name}`, {function.place}: {ranked.brief}", ranked.brief, True)


def _labelled(functions: Sequence[RankedFunction]) -> list[Reason]:
    names = [f"`{each.function.name}`" for each in functions if each.label == "defective"]
    if not names:
        return []
    text = f"labelled defective: {listed(names, MOST_NAMED)}"
    return [Reason(text, f"{len(names):,} labelled defective")]
