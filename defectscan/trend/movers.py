"""The functions whose tangle grew or shrank most, wherever they moved and whatever their name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import chain, product
from typing import NamedTuple

from defectscan.config import GateLimits
from defectscan.gate.likeness import common_words, runs_of, share
from defectscan.metrics.tangle import is_tangled
from defectscan.records import Function

MOST_MOVERS = 5
# Reading tokens means parsing again, so only this many functions a side are sought by them.
_MOST_SOUGHT = 4 * MOST_MOVERS
_ALIKE = 0.5


class Placed(NamedTuple):
    path: str
    function: Function


class Mover(NamedTuple):
    # None for a tangled function that is new, or that is gone.
    before: Placed | None
    after: Placed | None

    @property
    def place(self) -> Placed:
        """Where it is now, or where it last was."""
        return next(filter(None, (self.after, self.before)))

    @property
    def growth(self) -> int:
        before, after = (side.function.tangle if side else 0 for side in self)
        return after - before


class Functions(NamedTuple):
    """All those of one revision, and the way to read each one's tokens."""

    placed: Sequence[Placed]
    tokens: Callable[[Placed], Sequence[str]]


def find_movers(
    first: Functions, last: Functions, limits: GateLimits
) -> tuple[list[Mover], list[Mover]]:
    """Those that got most worse, and those that got most better."""
    pairs = _Pairs(first, last)
    pairs.match_unchanged(lambda each: (each.path, each.function.name, each.function.digest))
    pairs.match_unchanged(lambda each: (each.function.name, each.function.digest))
    pairs.match_unchanged(lambda each: each.function.digest)
    # A name alone follows a function to another file only if nothing else is called so.
    uses = [Counter(each.function.name for each in side.placed) for side in (first, last)]
    unique = {name for name, count in uses[0].items() if count == uses[1][name] == 1}

    def name(each: Placed) -> Hashable:
        return each.function.name, "" if each.function.name in unique else each.path

    # A function that shrank to a stub may have handed its body to another, so that is sought first.
    pairs.match_named(name, _is_near_in_size)
    pairs.match_alike(limits)
    pairs.match_named(name, lambda old, new: True)
    # A common name, such as `run`, follows a function to another file if its code is alike too.
    for key in (_name_and_file_name, lambda each: each.function.name):
        pairs.match_named(key, lambda old, new: pairs.likeness(old, new) >= _ALIKE)
    movers = [
        *pairs.found,
        *(Mover(old, None) for old in pairs.olds if is_tangled(old.function, limits)),
        *(Mover(None, new) for new in pairs.news if is_tangled(new.function, limits)),
    ]
    movers.sort(key=lambda each: (-abs(each.growth), each.place.path, each.place.function.name))
    worse, better = [m for m in movers if m.growth > 0], [m for m in movers if m.growth < 0]
    return worse[:MOST_MOVERS], better[:MOST_MOVERS]


class _Pairs:
    """Each function is used once, so a copy beside its original is new."""

    def __init__(self, first: Functions, last: Functions) -> None:
        self._first, self._last, self._runs = first, last, cache(runs_of)
        self.olds, self.news = dict.fromkeys(first.placed), dict.fromkeys(last.placed)
        self.found: list[Mover] = []

    def match_unchanged(self, key: Callable[[Placed], Hashable]) -> None:
        for olds, news in self._groups(key):
            for old, new in zip(olds, news, strict=False):
                del self.olds[old], self.news[new]

    def match_named(
        self, key: Callable[[Placed], Hashable], accepts: Callable[[Placed, Placed], bool]
    ) -> None:
        for olds, news in self._groups(key):
            if len(olds) == len(news) == 1 and accepts(olds[0], news[0]):
                self._pair(olds[0], news[0])

    def match_alike(self, limits: GateLimits) -> None:
        """Seek, by its code, each tangled function that would otherwise be called new or gone."""
        couples = chain(
            product(_sought(self.olds, limits), self.news),
            product(self.olds, _sought(self.news, limits)),
        )
        scored = [(self.likeness(*each), each) for each in couples if _is_near_in_size(*each)]
        for score, (old, new) in sorted(scored, key=lambda pair: -pair[0]):
            if score >= _ALIKE and old in self.olds and new in self.news:
                self._pair(old, new)

    def likeness(self, old: Placed, new: Placed) -> float:
        before, after = self._first.tokens(old), self._last.tokens(new)
        words = common_words(before, after)
        if words < _ALIKE / 2:
            return 0
        old_runs, new_runs = self._runs(before), self._runs(after)
        return (words + max(share(old_runs, new_runs), share(new_runs, old_runs))) / 2

    def _pair(self, old: Placed, new: Placed) -> None:
        del self.olds[old], self.news[new]
        self.found.append(Mover(old, new))

    def _groups(self, key: Callable[[Placed], Hashable]) -> Iterable[tuple[list[Placed], ...]]:
        groups: dict[Hashable, tuple[list[Placed], ...]] = defaultdict(lambda: ([], []))
        for side, functions in enumerate((self.olds, self.news)):
            for each in functions:
                groups[key(each)][side].append(each)
        return groups.values()


def _name_and_file_name(placed: Placed) -> Hashable:
    return placed.function.name, placed.path.rpartition("/")[2]


def _sought(functions: Iterable[Placed], limits: GateLimits) -> list[Placed]:
    tangled = [each for each in functions if is_tangled(each.function, limits)]
    return sorted(tangled, key=lambda each: -each.function.tangle)[:_MOST_SOUGHT]


def _is_near_in_size(old: Placed, new: Placed) -> bool:
    less, more = sorted(each.function.counts.cyclomatic_complexity for each in (old, new))
    return more <= 2 * less + 2
