"""Which function became which."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class Matcher(Generic[Item]):
    """Pairs old functions with new ones, in passes that go from sure evidence to less sure.

    Each function is used once, so a copy beside its original is new.
    """

    def __init__(self, olds: Iterable[Item], news: Iterable[Item]) -> None:
        # Those that have no match yet, in the order in which they were given.
        self.olds, self.news = dict.fromkeys(olds), dict.fromkeys(news)
        # For each new function that has a match, the old one.
        self.earlier: dict[Item, Item] = {}

    def groups(self, key: Callable[[Item], Hashable]) -> list[tuple[list[Item], list[Item]]]:
        """The old and the new functions without a match, for each key that both sides have."""
        groups: dict[Hashable, tuple[list[Item], list[Item]]] = defaultdict(lambda: ([], []))
        for side, functions in enumerate((self.olds, self.news)):
            for function in functions:
                groups[key(function)][side].append(function)
        return [group for group in groups.values() if all(group)]

    def match_equal(self, key: Callable[[Item], Hashable]) -> None:
        """Match those that have the same key, the first with the first."""
        for olds, news in self.groups(key):
            self.match(zip(olds, news, strict=False))

    def match_alike(
        self,
        couples: Iterable[tuple[Item, Item]],
        likeness: Callable[[Item, Item], float],
        least: float = 0,
    ) -> None:
        """Match those of `couples` whose likeness reaches `least`, the most alike first."""
        scored = sorted(((likeness(*couple), couple) for couple in couples), key=lambda s: -s[0])
        self.match(couple for score, couple in scored if score >= least)

    def match(self, couples: Iterable[tuple[Item, Item]]) -> None:
        """Match each old function with its new one, unless either has a match already."""
        for old, new in couples:
            if old in self.olds and new in self.news:
                del self.olds[old], self.news[new]
                self.earlier[new] = old
