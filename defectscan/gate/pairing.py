"""Pairing the functions of two versions by their content and their names."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product

from defectscan.gate.likeness import runs_of, share
from defectscan.gate.records import ChangedFile, Pair, Source, Version
from defectscan.records import Function

# Past this many comparisons, functions of one name are only compared with those near in size.
_MOST_COMPARISONS = 2500


def pair_file(file: ChangedFile) -> tuple[list[Pair], list[Version]]:
    """A pair for each function that the file now holds, and the functions that it has lost."""
    return pair_versions(_versions(file.before), _versions(file.after))


def pair_versions(
    before: Sequence[Version], after: Sequence[Version]
) -> tuple[list[Pair], list[Version]]:
    """Each earlier function is used once, so a copy beside its original is new."""
    keys: tuple[Callable[[Function], Hashable], ...] = (
        lambda function: (function.name, function.digest),
        lambda function: function.digest,
        lambda function: function.name,
    )
    found: dict[Version, Version] = {}
    for key in keys:
        taken = set(found.values())
        groups: dict[Hashable, tuple[list[Version], list[Version]]] = defaultdict(lambda: ([], []))
        for old in before:
            if old not in taken:
                groups[key(old.function)][0].append(old)
        for new in after:
            if new not in found:
                groups[key(new.function)][1].append(new)
        for olds, news in groups.values():
            found.update(_match(olds, news))
    taken = set(found.values())
    return [Pair(found.get(new), new) for new in after], [v for v in before if v not in taken]


def is_unchanged(pair: Pair) -> bool:
    return pair.before is not None and pair.before.function.digest == pair.after.function.digest


def _versions(source: Source | None) -> list[Version]:
    return [Version(source, index) for index in range(len(source.functions))] if source else []


def _match(olds: list[Version], news: list[Version]) -> Iterator[tuple[Version, Version]]:
    """Overloads and unnamed callbacks share a name, and their likeness tells them apart."""
    if not olds or not news:
        return
    if len(olds) == len(news) == 1 or len({v.function.digest for v in olds + news}) == 1:
        yield from zip(news, olds, strict=False)
        return
    if len(olds) * len(news) > _MOST_COMPARISONS:
        olds, news = (sorted(side, key=lambda v: -v.counts.tokens) for side in (olds, news))
        batch = int(_MOST_COMPARISONS**0.5)
        for start in range(0, min(len(olds), len(news)), batch):
            yield from _match(olds[start : start + batch], news[start : start + batch])
        return
    runs = {version: runs_of(version.tokens) for version in olds + news}

    def likeness(couple: tuple[Version, Version]) -> float:
        new, old = runs[couple[0]], runs[couple[1]]
        return share(new, old) * share(old, new)

    for new, old in sorted(product(news, olds), key=likeness, reverse=True):
        if new in runs and old in runs:
            del runs[new], runs[old]
            yield new, old
