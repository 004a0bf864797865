"""The functions whose tangle grew or shrank most, wherever they moved and whatever their name."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, product
from typing import NamedTuple

from defectscan.change.likeness import likeness
from defectscan.change.matching import Matcher
from defectscan.config import GateLimits
from defectscan.metrics.tangle import is_tangled
from defectscan.records import Function
from defectscan.trend.records import Mover

MOST_MOVERS = 5
# Reading tokens means parsing again, so only this many functions a side are sought by them.
_MOST_SOUGHT = 4 * MOST_MOVERS
_ALIKE = 0.5


class Placed(NamedTuple):
    path: str
    function: Function


class Functions(NamedTuple):
    """All those of one revision, and the way to read each one's tokens."""

    placed: Sequence[Placed]
    tokens: Callable[[Placed], Sequence[str]]


def find_movers(
    first: Functions, last: Functions, limits: GateLimits
) -> tuple[list[Mover], list[Mover]]:
    """Those that got most worse, and those that got most better."""
    matcher = _match(first, last, limits)
    movers = [
        *(_mover(new, old, new) for new, old in matcher.earlier.items()),
        *(_mover(old, old, None) for old in matcher.olds if is_tangled(old.function, limits)),
        *(_mover(new, None, new) for new in matcher.news if is_tangled(new.function, limits)),
    ]
    movers = [mover for mover in movers if mover.growth]
    movers.sort(key=lambda each: (-abs(each.growth), each.path, each.name))
    worse, better = [m for m in movers if m.growth > 0], [m for m in movers if m.growth < 0]
    return worse[:MOST_MOVERS], better[:MOST_MOVERS]


def _mover(place: Placed, old: Placed | None, new: Placed | None) -> Mover:
    before, after = (side.function.tangle if side else None for side in (old, new))
    return Mover(place.path, place.function.name, place.function.start_line, before, after)


def _match(first: Functions, last: Functions, limits: GateLimits) -> Matcher[Placed]:
    matcher = Matcher(first.placed, last.placed)
    matcher.match_equal(lambda each: (each.path, each.function.name, each.function.digest))
    matcher.match_equal(lambda each: (each.function.name, each.function.digest))
    matcher.match_equal(lambda each: each.function.digest)
    # A name alone follows a function to another file only if nothing else is called so.
    uses = [Counter(each.function.name for each in side.placed) for side in (first, last)]
    unique = {name for name, count in uses[0].items() if count == uses[1][name] == 1}

    def name(each: Placed) -> Hashable:
        return each.function.name, "" if each.function.name in unique else each.path

    def sole(key: Callable[[Placed], Hashable]) -> list[tuple[Placed, Placed]]:
        return [(old[0], new[0]) for old, new in matcher.groups(key) if len(old) == len(new) == 1]

    def alike(old: Placed, new: Placed) -> float:
        return likeness(first.tokens(old), last.tokens(new))

    # A function that shrank to a stub may have handed its body to another, so that is sought first.
    matcher.match(filter(_is_near_in_size, sole(name)))
    # Seek by its code each tangled function that would otherwise be called new or gone.
    couples = chain(
        product(_sought(matcher.olds, limits), matcher.news),
        product(matcher.olds, _sought(matcher.news, limits)),
    )
    matcher.match_alike(filter(_is_near_in_size, couples), alike, _ALIKE)
    matcher.match(sole(name))
    # A common name, such as `run`, follows a function to another file if its code is alike too.
    for key in (_name_and_file_name, lambda each: each.function.name):
        matcher.match_alike(sole(key), alike, _ALIKE)
    return matcher


def _name_and_file_name(placed: Placed) -> Hashable:
    return placed.function.name, placed.path.rpartition("/")[2]


def _sought(functions: Iterable[Placed], limits: GateLimits) -> list[Placed]:
    tangled = [each for each in functions if is_tangled(each.function, limits)]
    return sorted(tangled, key=lambda each: -each.function.tangle)[:_MOST_SOUGHT]


def _is_near_in_size(couple: tuple[Placed, Placed]) -> bool:
    less, more = sorted(each.function.counts.cyclomatic_complexity for each in couple)
    return more <= 2 * less + 2
