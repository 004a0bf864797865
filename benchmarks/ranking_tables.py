"""Means over snapshots with their intervals, as Markdown tables."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from defectscan.features import Floats
from defectscan.quality import middle

_RESAMPLES = 5000


def with_interval(values: ArrayLike, groups: Sequence[str], layout: str) -> str:
    """The mean, and its 95% interval. Repositories are resampled, since their years are alike."""
    numbers, group = np.asarray(values, dtype=float), np.unique(groups, return_inverse=True)[1]
    sums, sizes = np.bincount(group, numbers), np.bincount(group)
    draws = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, len(sums)))
    low, high = middle(sums[draws].sum(axis=1) / sizes[draws].sum(axis=1))
    return f"{numbers.mean():{layout}} ({low:{layout}} to {high:{layout}})"


def print_rankers(
    figures: Mapping[str, Floats],
    groups: Sequence[str],
    columns: Mapping[str, str],
    leads: Sequence[tuple[str, str]],
) -> None:
    """Each ranker's figures have a row for each snapshot. `columns` maps titles to formats."""

    def cells(values: Floats, sign: str = "") -> list[str]:
        return [
            "" if np.isnan(column).any() else with_interval(column, groups, sign + layout)
            for column, layout in zip(values.T, columns.values(), strict=True)
        ]

    rows = [[name, *cells(values)] for name, values in figures.items()]
    rows += [[f"{a} less {b}", *cells(figures[a] - figures[b], "+")] for a, b in leads]
    print_table(["Ranker", *columns], rows)


def print_by_repository(figures: Mapping[str, Floats], groups: Sequence[str], layout: str) -> None:
    """The first ranker is ours."""
    own = {name: np.array(groups) == name for name in sorted(set(groups))}
    rows = [
        [name, its.sum(), *(f"{values[its].mean():{layout}}" for values in figures.values())]
        for name, its in own.items()
    ]
    print_table(["Repository", "Snapshots", *figures], rows)
    ours, *others = figures.values()
    wins = (ours > np.max(others, axis=0)).sum()
    print(f"Ahead of both baselines in {wins} of {len(groups)} snapshots.\n")


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
