"""How busy a file's part of the project is: the files whose paths share a word, as `http2`."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from statistics import fmean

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
    parts = (path.rpartition("/") for path in paths)
    words = [dict.fromkeys(_words(folder) + _words(name)) for folder, _, name in parts]
    excess: list[float] = (values[:own_files] - values[:own_files].mean()).tolist()
    sizes = Counter(chain.from_iterable(words[:own_files]))
    totals: defaultdict[str, float] = defaultdict(float)
    for own, value in zip(words, excess, strict=False):
        for word in own:
            totals[word] += value
    result = np.zeros(len(paths))
    for index, own in enumerate(words):
        value, itself = (excess[index], 1) if index < own_files else (0.0, 0)
        # A word that most files bear, such as `src`, names no part of the project.
        specific = [word for word in own if 2 * sizes[word] <= own_files]
        means = [
            (totals[word] - value) / (sizes[word] - itself + _PRIOR_FILES) for word in specific
        ]
        result[index] = fmean(means) if means else 0
    return result


# Many files share a folder, and a held analysis asks about the same names after each edit.
@lru_cache(maxsize=1 << 16)
def _words(text: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(text))


def _values(facts: Facts) -> Floats:
    return neighbourhood([file.path for file in facts.files], file_commits(facts), facts.own_files)


# It has no words: nobody could check "files with similar paths change often".
FILE_NEIGHBOURS = Signal("neighbours", _values, needs_history=True)
