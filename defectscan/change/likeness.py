"""How alike two pieces of code are, whatever their names and their layout."""

from collections import Counter
from collections.abc import Sequence, Set
from functools import lru_cache

# Each run of a few tokens, with the names left out, and how often it occurs.
Runs = Counter[tuple[str, ...]]

_RUN_LENGTH = 6
_CONTROL_WORDS = frozenset(
    """if else elif elsif elseif unless for foreach while until do loop switch match when case
    try catch except rescue finally return throw raise yield break continue goto and or not in
    new await defer""".split()
)
_UP_TO_THE_FORMATTER = frozenset((";", ",", "{", "}", "<end>"))
# Code that has less of its vocabulary in common than this is not alike, whatever its shape.
_FEWEST_COMMON_WORDS = 0.25


def likeness(one: Sequence[str], other: Sequence[str]) -> float:
    """From 0 to 1, half by the words that two lists of tokens use and half by their shape."""
    words = common_words(one, other)
    if words < _FEWEST_COMMON_WORDS:
        return 0
    first, second = runs_of(one), runs_of(other)
    return (words + max(share(first, second), share(second, first))) / 2


def runs_of(tokens: Sequence[str]) -> Runs:
    shapes = [_shape(token) for token in tokens if token not in _UP_TO_THE_FORMATTER]
    return Counter(zip(*(shapes[start:] for start in range(_RUN_LENGTH)), strict=False))


def share(part: Runs, within: Runs) -> float:
    """How much of `part` is found in `within`, from 0 to 1."""
    common = sum(min(part[run], within[run]) for run in part.keys() & within.keys())
    return common / max(part.total(), 1)


def common_words(one: Sequence[str], other: Sequence[str]) -> float:
    """The share of the larger vocabulary that both have. A rewrite keeps its names and literals."""
    first, second = (
        {token for token in tokens if any(map(str.isalnum, token))} - _CONTROL_WORDS
        for tokens in map(set, (one, other))
    )
    return len(first & second) / max(len(first), len(second), 1)


def overlap(one: Set[bytes], other: Set[bytes]) -> float:
    """The share of all their words that both have. It serves for lines that no lexer has read."""
    return len(one & other) / max(len(one | other), 1)


@lru_cache(maxsize=1 << 14)
def _shape(token: str) -> str:
    if token.lstrip("$@").isidentifier() and token not in _CONTROL_WORDS:
        return ""
    return token.replace("'", '"')
