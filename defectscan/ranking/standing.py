"""Where a function stands among the project's, in groups of features that a person can act on."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from defectscan.features import Counts
from defectscan.wording import counted


class Trait(NamedTuple):
    of: Callable[[Counts], int]
    noun: str
    plural: str = ""

    def amount(self, counts: Counts) -> str:
        return counted(self.of(counts), self.noun, self.plural)


BRANCHING = Trait(lambda counts: counts.cyclomatic_complexity - 1, "branch", "branches")
SIZE = Trait(attrgetter("lines"), "line")
VOCABULARY = Trait(attrgetter("distinct_operands"), "distinct name")
TRAITS = (BRANCHING, SIZE, VOCABULARY)


class Standout(NamedTuple):
    # "31 branches", and the share of the project's functions that have fewer, in percent.
    amount: str
    percentile: int

    @property
    def brief(self) -> str:
        return self.amount + (f" (top {100 - self.percentile}%)" if self.percentile >= 75 else "")

    def __str__(self) -> str:
        if self.percentile < 50:
            return self.amount
        return f"{self.amount}, more than {self.percentile}% of this project's functions"


def percentile(ascending: Sequence[float], value: float) -> int:
    """The share that lies below `value`, rounded down, so that "more than" is always true."""
    return min(99, 100 * bisect_left(ascending, value) // max(len(ascending), 1))


class Standing:
    def __init__(self, population: Iterable[Counts]) -> None:
        everyone = list(population)
        self._ascending = {trait: sorted(map(trait.of, everyone)) for trait in TRAITS}

    def standout(self, counts: Counts) -> Standout:
        """The trait in which the function is rarest. Of equals, the first is easiest to act on."""
        places = {t: percentile(self._ascending[t], t.of(counts)) for t in TRAITS if t.of(counts)}
        trait = max(places, key=places.__getitem__, default=SIZE)
        return Standout(trait.amount(counts), places.get(trait, 0))
