"""Which unlabelled functions are most worth a person's time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from defectscan.features import FEATURE_NAMES, Floats
from defectscan.model.formula import Formula, closeness, likeness_projection, probability

_CANDIDATES = 1500
# Functions are alike when their standardised features differ by about this much.
_REACH = 0.7
_ALIKE = 0.7


class Choice(NamedTuple):
    row: int
    risk: float
    # Whether Tri_SSDPM's three classifiers disagree on it.
    disputed: bool
    # How many other unlabelled functions are like it.
    alike: int


def choose(formula: Formula, features: Floats, labelled: Floats, count: int) -> list[Choice]:
    """The rows of `features` that best stand for those on which the model is unsure.

    The least sure rows alone would be near copies of each other. So each choice is the one that
    covers the most doubt which the labels and the earlier choices leave uncovered.
    """
    if not len(features):
        return []
    risks, scaled = probability(formula.log_odds(features)), formula.scale(features)
    votes = scaled @ formula.weights.T + formula.intercepts > 0
    disputed = np.asarray(votes.any(axis=1) & ~votes.all(axis=1))
    # Squared, or the sheer number of one-liners would win them a place.
    doubt = (risks * (1 - risks)) ** 2 * (1 + disputed) + np.finfo(float).tiny
    rows, doubt = _sample(doubt, max(_CANDIDATES, count))
    projection = likeness_projection(_REACH)
    points = scaled @ projection
    near = closeness(points[rows], points[rows])
    known = formula.scale(labelled.reshape(-1, len(FEATURE_NAMES))[-_CANDIDATES:]) @ projection
    covered = closeness(points[rows], known).max(axis=1, initial=0)
    picked: list[int] = []
    for _ in range(min(count, len(rows))):
        gains = np.maximum(near - covered, 0) @ doubt
        gains[picked] = -1
        picked.append(int(gains.argmax()))
        covered = np.maximum(covered, near[picked[-1]])
    return [
        Choice(
            int(row),
            float(risks[row]),
            bool(disputed[row]),
            int((closeness(points, points[[row]]) > _ALIKE).sum()) - 1,
        )
        for row in rows[picked]
    ]


def _sample(doubt: Floats, size: int) -> tuple[NDArray[np.intp], Floats]:
    """Rows at even steps of the summed doubt, and the doubt that each stands for."""
    if len(doubt) <= size:
        return np.arange(len(doubt)), doubt
    steps = (np.arange(size) + 0.5) * doubt.sum() / size
    rows, hits = np.unique(np.searchsorted(np.cumsum(doubt), steps), return_counts=True)
    return rows, hits.astype(np.float64)
