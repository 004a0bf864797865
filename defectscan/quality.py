"""How good a ranker is: AUC, the share found, calibration, and bootstrap intervals."""

from collections.abc import Mapping
from itertools import permutations
from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from defectscan.features import Floats

_RESAMPLES = 1000
_BINS = 10
# Resampling fewer says nothing of chance: one trial would give an interval of no width.
_FEWEST_TRIALS = 5
# Standard deviations to each end of a 95% interval.
_REACH = 1.96


class Interval(NamedTuple):
    low: float
    high: float


class AucIntervals(NamedTuple):
    """95% intervals. `differences[a, b]` is that of a's AUC less b's, for every ordered pair."""

    rankers: dict[str, Interval]
    differences: dict[tuple[str, str], Interval]


class Bin(NamedTuple):
    """Rows of about the same risk: their mean risk, and the share of them that were defective."""

    rows: int
    expected: float
    observed: float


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
    """Intervals for each ranker's AUC and for each difference. They need two rows a class.

    All rankers share each resample, which makes a difference far tighter than the two intervals
    suggest. The classes are resampled apart, so that no resample lacks one.
    """
    defective = np.asarray(truth, dtype=bool)
    classes = np.flatnonzero(defective), np.flatnonzero(~defective)
    draws = {name: np.full(resamples, nan) for name in scores}
    if all(len(rows) > 1 for rows in classes):
        levels = {name: _levels(values) for name, values in scores.items()}
        random = np.random.default_rng(seed)
        for draw in range(resamples):
            positives, negatives = (random.choice(rows, len(rows)) for rows in classes)
            for name, level in levels.items():
                draws[name][draw] = _auc(level[positives], level[negatives])
    return AucIntervals(
        {name: middle(values) for name, values in draws.items()},
        {(a, b): middle(draws[a] - draws[b]) for a, b in permutations(scores, 2)},
    )


def grouped_auc_intervals(
    truth: ArrayLike, scores: Mapping[str, Floats], groups: NDArray[np.intp]
) -> AucIntervals:
    """As `auc_intervals`, where the rows of one group are not independent of each other.

    Each row pulls the AUC up or down by a known amount. The variance is that of the groups' summed
    pulls (DeLong's method, for clustered rows). It needs two groups, and two rows a class.
    """
    defective, group = np.asarray(truth, dtype=bool), _levels(groups)
    count = int(group.max(initial=0)) + 1
    aucs = {name: auc(defective, values) for name, values in scores.items()}
    pulls = {name: np.full(count, nan) for name in scores}
    if count > 1 and 1 < defective.sum() < len(defective) - 1:
        pulls = {name: np.bincount(group, _pulls(defective, x)) for name, x in scores.items()}

    def interval(value: float, pull: Floats, lowest: float) -> Interval:
        reach = _REACH * np.sqrt(pull @ pull * count / max(count - 1, 1))
        return Interval(*np.clip([value - reach, value + reach], lowest, 1).tolist())

    return AucIntervals(
        {name: interval(aucs[name], pulls[name], 0) for name in scores},
        {
            (a, b): interval(aucs[a] - aucs[b], pulls[a] - pulls[b], -1)
            for a, b in permutations(scores, 2)
        },
    )


def mean_interval(values: Floats, seed: int = 0) -> Interval:
    """The 95% interval of the mean, by resampling. With too few values it is nan."""
    if len(values) < _FEWEST_TRIALS:
        return Interval(nan, nan)
    levels, sizes = np.unique(values, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(len(values), sizes / len(values), _RESAMPLES)
    return middle(draws @ levels / len(values))


def read_within(scores: ArrayLike, costs: Floats, effort: float) -> Floats:
    """Each row's chance to be read, going from the highest score down for `effort` of the costs.

    It is 1 or 0, but for the rows that tie at the point where the effort runs out.
    """
    level = _levels(scores)
    each = np.bincount(level, costs)
    before = each.sum() - np.cumsum(each)
    chances: Floats = np.clip((effort * each.sum() - before) / each, 0, 1)[level]
    return chances


def found_curve(scores: ArrayLike, gains: Floats, costs: Floats) -> tuple[Floats, Floats]:
    """Shares of all costs and of all gains, from the highest score down. Ties go together."""
    return _curve(_levels(scores), gains, costs)


def share_found(scores: ArrayLike, gains: Floats, costs: Floats, effort: float) -> float:
    """The share of the gains that the first `effort` of the costs brings. No gain is nan."""
    return float(np.interp(effort, *found_curve(scores, gains, costs))) if gains.any() else nan


def share_found_interval(
    scores: ArrayLike, gains: Floats, costs: Floats, effort: float, seed: int = 0
) -> Interval:
    if np.count_nonzero(gains) < _FEWEST_TRIALS:
        return Interval(nan, nan)
    level, random, draws = _levels(scores), np.random.default_rng(seed), []
    for _ in range(_RESAMPLES):
        rows = random.integers(len(gains), size=len(gains))
        if gains[rows].any():
            draws.append(np.interp(effort, *_curve(level[rows], gains[rows], costs[rows])))
    return middle(np.array(draws))


def calibration_bins(truth: ArrayLike, risks: Floats) -> list[Bin]:
    """Ten equal steps of risk, without the empty ones."""
    steps = np.minimum((risks * _BINS).astype(int), _BINS - 1)
    defective = np.asarray(truth, dtype=bool)
    return [
        Bin(int(rows.sum()), float(risks[rows].mean()), float(defective[rows].mean()))
        for rows in (steps == step for step in np.unique(steps))
    ]


def calibration_error(truth: ArrayLike, risks: Floats) -> float:
    """How far a row's bin lies from its stated risk, on average."""
    bins = calibration_bins(truth, risks)
    return sum(each.rows * abs(each.expected - each.observed) for each in bins) / len(risks)


def _curve(level: NDArray[np.intp], gains: Floats, costs: Floats) -> tuple[Floats, Floats]:
    # The one level more than any row has is empty, so that the curve starts at zero.
    levels = int(level.max(initial=0)) + 2
    spent, found = (np.bincount(level, each, levels)[::-1].cumsum() for each in (costs, gains))
    return spent / spent[-1], found / found[-1]


def _levels(scores: ArrayLike) -> NDArray[np.intp]:
    return np.unique(np.asarray(scores), return_inverse=True)[1]


def _auc(positives: NDArray[np.intp], negatives: NDArray[np.intp]) -> float:
    """Counts by level, so that a resample needs no sorting."""
    tied = np.bincount(negatives, minlength=int(positives.max()) + 1)
    beaten = np.cumsum(tied) - tied / 2
    return float(beaten[positives].mean() / len(negatives))


def _pulls(defective: NDArray[np.bool_], scores: Floats) -> Floats:
    """How far each row moves the AUC: its share of won pairs less the AUC, over its class size."""
    level = _levels(scores)
    positives, negatives = (
        np.bincount(level[rows], minlength=level.max() + 1) / rows.sum()
        for rows in (defective, ~defective)
    )
    beaten = np.cumsum(negatives) - negatives / 2
    beaten_by = 1 - np.cumsum(positives) + positives / 2
    area = positives @ beaten
    pulls: Floats = np.where(
        defective,
        (beaten[level] - area) / defective.sum(),
        (beaten_by[level] - area) / (~defective).sum(),
    )
    return pulls


def middle(draws: Floats) -> Interval:
    """The 95% interval of a bootstrap's draws."""
    low, high = np.quantile(draws, [0.025, 0.975])
    return Interval(float(low), float(high))
