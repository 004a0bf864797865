"""The functions of a change's files, each with what it was before."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from defectscan.change.likeness import runs_of, share
from defectscan.change.matching import Matcher
from defectscan.change.versions import ChangedFile, FunctionVersion

# Of many functions with one name, each is compared only with this many that are near it in size.
_MOST_NAMESAKES = 50


class Pair(NamedTuple):
    """A function, and what it was. With nothing before it, it is new."""

    before: FunctionVersion | None
    after: FunctionVersion

    @property
    def has_same_digest(self) -> bool:
        """Whether it keeps the tokens that are counted, so that no count can have changed."""
        return self.before is not None and self.before.function.digest == self.after.function.digest


class Pairing(NamedTuple):
    # One for each function that stands after the change, in their order.
    pairs: list[Pair]
    removed: list[FunctionVersion]


def pair_file(file: ChangedFile) -> Pairing:
    before, after = (side.function_versions if side else [] for side in (file.before, file.after))
    return pair_functions(before, after)


def pair_files(files: Sequence[ChangedFile]) -> Pairing:
    """A function is sought in its own file first, and then among those that the others lost."""
    in_files = [pair_file(file) for file in files]
    pairs = [pair for found in in_files for pair in found.pairs]
    removed = [function for found in in_files for function in found.removed]
    moved, removed = pair_functions(removed, [pair.after for pair in pairs if not pair.before])
    return Pairing([pair for pair in pairs if pair.before] + moved, removed)


def pair_functions(before: Sequence[FunctionVersion], after: Sequence[FunctionVersion]) -> Pairing:
    matcher = Matcher(before, after)
    matcher.match_equal(lambda version: (version.function.name, version.function.digest))
    matcher.match_equal(lambda version: version.function.digest)
    for olds, news in matcher.groups(lambda version: version.function.name):
        _match_namesakes(matcher, olds, news)
    return Pairing([Pair(matcher.earlier.get(new), new) for new in after], list(matcher.olds))


def _match_namesakes(
    matcher: Matcher[FunctionVersion], olds: list[FunctionVersion], news: list[FunctionVersion]
) -> None:
    """Overloads and unnamed callbacks share a name, and their likeness tells them apart."""
    if len(olds) == len(news) == 1:
        matcher.match([(olds[0], news[0])])
        return
    runs = cache(lambda version: runs_of(version.words))

    def likeness(old: FunctionVersion, new: FunctionVersion) -> float:
        return share(runs(new), runs(old)) * share(runs(old), runs(new))

    batch = max(len(olds), len(news))
    if len(olds) * len(news) > _MOST_NAMESAKES**2:
        olds, news = (sorted(side, key=lambda v: -v.counts.tokens) for side in (olds, news))
        batch = _MOST_NAMESAKES
    for start in range(0, len(olds), batch):
        couples = product(olds[start : start + batch], news[start : start + batch])
        matcher.match_alike(couples, likeness)
