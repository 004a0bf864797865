"""How well a ranker orders its rows: AUC, and bootstrap intervals for it."""

from collections.abc import Mapping
from itertools import permutations
from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from defectscan.features import Floats

_RESAMPLES = 1000


class Interval(NamedTuple):
    low: float
    high: float


class AucIntervals(NamedTuple):
    """95% intervals. `differences[a, b]` is that of a's AUC less b's, for every ordered pair."""

    rankers: dict[str, Interval]
    differences: dict[tuple[str, str], Interval]


def average_ranks(values: ArrayLike) -> Floats:
    """Ranks from 1 for the smallest. Equal values share the mean of their ranks."""
    _, level, sizes = np.unique(np.asarray(values), return_inverse=True, return_counts=True)
    ranks: Floats = np.cumsum(sizes) - (sizes - 1) / 2
    return ranks[level]


def auc(truth: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a defective row outscores a clean one. Ties count half; one class is nan."""
    defective = np.asarray(truth, dtype=bool)
    if defective.all() or not defective.any():
        return nan
    level = _levels(scores)
    return _auc(level[defective], level[~defective])


def auc_intervals(
    truth: ArrayLike, scores: Mapping[str, Floats], seed: int = 0, resamples: int = _RESAMPLES
) -> AucIntervals:
    """Intervals for each ranker's AUC and for each difference. With one class they are nan.

    All rankers share each resample, which makes a difference far tighter than the two intervals
    suggest. The classes are resampled apart, so that no resample lacks one.
    """
    defective = np.asarray(truth, dtype=bool)
    classes = np.flatnonzero(defective), np.flatnonzero(~defective)
    draws = {name: np.full(resamples, nan) for name in scores}
    if all(len(rows) for rows in classes):
        levels = {name: _levels(values) for name, values in scores.items()}
        random = np.random.default_rng(seed)
        for draw in range(resamples):
            positives, negatives = (random.choice(rows, len(rows)) for rows in classes)
            for name, level in levels.items():
                draws[name][draw] = _auc(level[positives], level[negatives])
    return AucIntervals(
        {name: _middle(values) for name, values in draws.items()},
        {(a, b): _middle(draws[a] - draws[b]) for a, b in permutations(scores, 2)},
    )


def _levels(scores: ArrayLike) -> NDArray[np.intp]:
    return np.unique(np.asarray(scores), return_inverse=True)[1]


def _auc(positives: NDArray[np.intp], negatives: NDArray[np.intp]) -> float:
    """Counts by level, so that a resample needs no sorting."""
    tied = np.bincount(negatives, minlength=int(positives.max()) + 1)
    beaten = np.cumsum(tied) - tied / 2
    return float(beaten[positives].mean() / len(negatives))


def _middle(draws: Floats) -> Interval:
    low, high = np.quantile(draws, [0.025, 0.975])
    return Interval(float(low), float(high))
