"""How busy a file's part of the project is: the files whose paths share a word, as `http2`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, islice
from math import fsum

import numpy as np

from defectscan.features import Floats
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.of_history import file_commits
from defectscan.ranking.signals.signal import Signal

_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+\d*")
# A word is judged as if this many ordinary files bore it too, so that a rare one says little.
_PRIOR_FILES = 5


def neighbourhood(paths: Sequence[str], values: Floats, own_files: int) -> Floats:
    """For each file, how far above the mean the other files lie that share a word of its path."""
    words = list(map(_words_of_path, paths))
    numbers = {word: at for at, word in enumerate(dict.fromkeys(chain.from_iterable(words)))}
    # These arrays have an entry for each word of each file.
    word = np.fromiter(map(numbers.__getitem__, chain.from_iterable(words)), np.intp)
    file = np.repeat(np.arange(len(paths)), list(map(len, words)))
    is_own = file < own_files
    excess = (values - values[:own_files].mean())[file] * is_own
    bearers, total = np.bincount(word, is_own)[word], np.bincount(word, excess)[word]
    # A word that most files bear, such as `src`, names no part of the project.
    is_specific = 2 * bearers <= own_files
    means = (total - excess) / (bearers - is_own + _PRIOR_FILES) * is_specific
    # An exact sum lets two files tie that have the same words in another order.
    rest = iter(means.tolist())
    sums = np.array([fsum(islice(rest, len(own))) for own in words])
    result: Floats = sums / np.maximum(np.bincount(file, is_specific, len(paths)), 1)
    return result


# A held analysis asks about the same paths after each edit.
@lru_cache(maxsize=1 << 16)
def _words_of_path(path: str) -> tuple[str, ...]:
    folder, _, name = path.rpartition("/")
    return tuple(dict.fromkeys(_words(folder) + _words(name)))


@lru_cache(maxsize=64)
def _words(text: str) -> list[str]:
    return list(map(str.lower, _WORD.findall(text)))


def _values(facts: Facts) -> Floats:
    return neighbourhood([file.path for file in facts.files], file_commits(facts), facts.own_files)


# It has no words: nobody could check "files with similar paths change often".
FILE_NEIGHBOURS = Signal("neighbours", _values, needs_history=True)
