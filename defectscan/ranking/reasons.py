"""Which of the signals' words a file or a function is shown with, and in what order."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from defectscan.ranking.records import RankedFunction, Reason
from defectscan.ranking.risks import Risks
from defectscan.wording import listed

# In log-odds. A signal that moves the odds by less than a tenth is no reason.
_NOTABLE = 0.1
_MOST_OF_A_FUNCTION = 3
_MOST_NAMES = 3
# These all say that a function has been worked on of late, so it gets the first that has words.
_RECENT_WORK = ("commits", "last_edit", "churn")
# These are told whatever they weigh, since a reader looks for them.
_ALWAYS_TOLD = ("fixes", *_RECENT_WORK, "size")


class Reasons:
    def __init__(self, risks: Risks) -> None:
        self._files, self._functions = risks.files, risks.functions

    def of_function(self, row: int, commits: int) -> list[Reason]:
        """Its own past, its size, and if there is room the weightiest of what else raises it."""
        words = self._functions.words
        # Of a single commit, its month says more than its count.
        names = _RECENT_WORK if commits > 1 else _RECENT_WORK[1:]
        work = next(filter(None, (words(row, name) for name in names)), None) if commits else None
        own = [said for said in (words(row, "fixes"), work, words(row, "size")) if said]
        reasons = [Reason(said.text, said.brief, True) for said in own]
        for name in self._raising[row] if len(own) < _MOST_OF_A_FUNCTION else ():
            if (said := words(row, name)) and said not in own:
                return [*reasons, Reason(*said)]
        return reasons

    def of_file(self, index: int, functions: Sequence[RankedFunction]) -> list[Reason]:
        """What raises the file above a usual one, the most first. Failing that, why it is low."""
        parts, words = self._files.contributions(index), self._files.words
        told = {name for name, part in parts.items() if part > _NOTABLE}
        told = {*told, "fixes"} if told - {"code"} else {"vocabulary", "fixes", "commits", "core"}
        found = {name: Reason(*said) for name in told if (said := words(index, name))}
        if riskiest := next((each for each in functions if each.label != "clean"), None):
            found["code"] = _naming(riskiest)
        reasons = [found[name] for name in sorted(parts, key=lambda n: -parts[n]) if name in found]
        size = [] if reasons else [words(index, "vocabulary")]
        return [*_labelled(functions), *reasons, *(Reason(*said) for said in size if said)]

    @cached_property
    def _raising(self) -> list[list[str]]:
        """For each function, the other signals that raise it, the weightiest first."""
        parts = self._functions.parts
        names = np.array([name for name in parts if name not in _ALWAYS_TOLD], dtype=object)
        table = np.column_stack([parts[name] for name in names])
        ordered = names[np.argsort(-table, axis=1, kind="stable")].tolist()
        counts = (table > _NOTABLE).sum(axis=1).tolist()
        return [row[:count] for row, count in zip(ordered, counts, strict=True)]


def _naming(ranked: RankedFunction) -> Reason:
    function = ranked.function
    return Reason(f"`{function.name}`, {function.place}: {ranked.brief}", ranked.brief, True)


def _labelled(functions: Sequence[RankedFunction]) -> list[Reason]:
    names = [f"`{each.function.name}`" for each in functions if each.label == "defective"]
    if not names:
        return []
    text = f"labelled defective: {listed(names, _MOST_NAMES)}"
    return [Reason(text, f"{len(names):,} labelled defective")]
