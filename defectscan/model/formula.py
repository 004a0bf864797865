"""A fitted model as plain arrays, and the arithmetic that turns features into log-odds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from defectscan.features import FEATURE_NAMES, Floats

LINE_COUNTS = frozenset(["loc", "lOCode", "lOComment", "lOBlank", "locCodeAndComment"])

# Kernel values held at once. This many stay in the processor's cache.
_BLOCK = 2**17


class Kernel(NamedTuple):
    """A sum of Gaussian bumps. It fades to 0 far from its centres."""

    # Features by dimensions, centres by dimensions, and one height for each centre.
    projection: Floats
    centres: Floats
    heights: Floats

    def value(self, scaled: Floats) -> Floats:
        return np.concatenate([near @ self.heights for _, near in self._blocks(scaled)])

    def gradient(self, scaled: Floats) -> Floats:
        """The slope along each feature, at each row."""
        pulls = [
            (near * self.heights) @ self.centres - (near @ self.heights)[:, None] * points
            for points, near in self._blocks(scaled)
        ]
        return 2 * np.concatenate(pulls) @ self.projection.T

    def _blocks(self, scaled: Floats) -> Iterator[tuple[Floats, Floats]]:
        blocks = 1 + len(scaled) * len(self.centres) // _BLOCK
        for points in np.array_split(scaled @ self.projection, blocks):
            yield points, closeness(points, self.centres)


class Formula(NamedTuple):
    """Linear models whose probabilities are averaged and calibrated, plus kernel terms."""

    # The mean and spread of log1p of each feature.
    mean: Floats
    spread: Floats
    # One row and one intercept for each linear model.
    weights: Floats
    intercepts: Floats
    # A slope and an offset.
    calibration: Floats
    kernels: tuple[Kernel, ...] = ()

    def scale(self, features: Floats) -> Floats:
        scaled: Floats = (np.log1p(features) - self.mean) / self.spread
        return scaled

    def shifted(self, log_odds: float) -> "Formula":
        """The same order of functions, at another level of risk."""
        return self._replace(calibration=self.calibration + np.array([0, log_odds]))

    def log_odds(self, features: Floats) -> Floats:
        # Rounding in a matrix product depends on a row's place. Equal functions must tie exactly.
        # Rows sort several times faster as bytes than as numbers.
        rows = np.ascontiguousarray(features, dtype=np.float64)
        as_bytes = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
        _, firsts, places = np.unique(as_bytes, return_index=True, return_inverse=True)
        scaled = self.scale(rows[firsts])
        slope, offset = self.calibration
        scores: Floats = slope * pool_log_odds(scaled @ self.weights.T + self.intercepts) + offset
        for kernel in self.kernels:
            scores += kernel.value(scaled)
        return scores[places]


def closeness(points: Floats, centres: Floats) -> Floats:
    """exp(-distance²) from each point to each centre."""
    exponent: Floats = 2 * points @ centres.T
    exponent -= (points**2).sum(axis=1)[:, None]
    exponent -= (centres**2).sum(axis=1)
    # The floor keeps clear of subnormal numbers, which are slow.
    return np.exp(np.clip(exponent, -200, 0, out=exponent), out=exponent)


def pool_log_odds(log_odds: Floats) -> Floats:
    """The log-odds of the mean probability in each row, exact also where that rounds to 1."""
    for_, against = (
        np.logaddexp.reduce(-np.logaddexp(0, -sign * log_odds), axis=1) for sign in (1, -1)
    )
    pooled: Floats = for_ - against
    return pooled


def probability(log_odds: Floats) -> Floats:
    chance: Floats = np.exp(-np.logaddexp(0, -log_odds))
    return chance


def likeness_projection(reach: float) -> Floats:
    """Under this map, scaled rows that differ by `reach` in each feature lie 1 apart.

    Counts of lines are left out, so that comments and layout make no two functions differ.
    """
    kept = [name not in LINE_COUNTS for name in FEATURE_NAMES]
    projection: Floats = np.eye(len(kept))[:, kept] / (reach * np.sqrt(sum(kept)))
    return projection
