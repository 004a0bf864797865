"""Means over snapshots with their intervals, as Markdown tables."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from defectscan.quality import middle

_RESAMPLES = 5000


def with_interval(values: ArrayLike, groups: Sequence[str], layout: str) -> str:
    """The mean, and its 95% interval. Repositories are resampled, since their years are alike."""
    numbers, group = np.asarray(values, dtype=float), np.unique(groups, return_inverse=True)[1]
    sums, sizes = np.bincount(group, numbers), np.bincount(group)
    draws = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, len(sums)))
    low, high = middle(sums[draws].sum(axis=1) / sizes[draws].sum(axis=1))
    return f"{numbers.mean():{layout}} ({low:{layout}} to {high:{layout}})"


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
