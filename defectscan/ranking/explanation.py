"""Why one file or function ranks where it does."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from math import exp
from typing import Any, NamedTuple

import numpy as np

from defectscan.features import FEATURE_NAMES, feature_matrix
from defectscan.git.log import Commit
from defectscan.history.records import Move
from defectscan.metrics.maintainability import maintainability
from defectscan.ranking.advice.records import Advice, FunctionPlace
from defectscan.ranking.order import Ranking
from defectscan.ranking.records import CoverageSummary, HistorySummary, RankedFile, RankedFunction


class Measure(NamedTuple):
    name: str
    value: float
    # The project's median, and the share of its functions or files that have less, in percent.
    median: float
    percentile: int


class FunctionProfile(NamedTuple):
    ranked: RankedFunction
    # By risk, among all the project's functions, from 1, and their number.
    rank: int
    total: int
    # Where its code stood before, the latest move first.
    moves: Sequence[Move]
    features: Sequence[Measure]
    maintainability_index: float
    grade: str


class PastFix(NamedTuple):
    commit: Commit
    changes_a_test: bool
    # All that it changed, in any file, by their present names.
    functions: Sequence[FunctionPlace]


class Explanation(NamedTuple):
    file: RankedFile
    total: int
    measures: Sequence[Measure]
    # How much each signal multiplies the odds of the project's usual file, the most first.
    factors: Mapping[str, float]
    # The function that was asked for, or else the file's riskiest.
    function: FunctionProfile | None
    is_of_function: bool
    # The latest of the function that was asked for, or else of the file. Newest first.
    fixes: Sequence[PastFix]
    advice: Sequence[Advice]
    model: Mapping[str, Any]
    history: HistorySummary | None
    coverage: CoverageSummary | None
    notes: Sequence[str]


def file_measures(ranking: Ranking, index: int) -> list[Measure]:
    files, history = ranking.evidence.files, ranking.evidence.history
    columns: dict[str, Sequence[float]] = {
        "lines": [file.lines for file in files],
        "functions": [len(file.functions) for file in files],
        "branches": [
            sum(each.counts.cyclomatic_complexity - 1 for each in file.functions) for file in files
        ],
        "distinct names": [file.vocabulary for file in files],
    }
    if history:
        columns["commits in a year"] = history.files_last_year.commits.tolist()
        columns["fixes in a year"] = history.files_last_year.fixes.tolist()
    members = ranking.evidence.members
    return [_measure(name, values[index], values[:members]) for name, values in columns.items()]


def file_factors(ranking: Ranking, index: int) -> dict[str, float]:
    parts = ranking.risks.files.contributions(index)
    return {name: exp(part) for name, part in sorted(parts.items(), key=lambda item: -item[1])}


def profile(ranking: Ranking, index: int, ranked: RankedFunction) -> FunctionProfile:
    evidence, counts = ranking.evidence, ranked.function.counts
    peers = np.flatnonzero((evidence.file_of < evidence.members) | (evidence.file_of == index))
    columns = feature_matrix([evidence.functions[row].counts for row in peers.tolist()]).T
    own = feature_matrix([counts])[0].tolist()
    history = evidence.history
    return FunctionProfile(
        ranked,
        1 + int((ranking.risks.functions.risks[peers] > ranked.risk).sum()),
        len(peers),
        history.of_function(ranked.path, ranked.function).moves if history else (),
        [_measure(*each) for each in zip(FEATURE_NAMES, own, columns.tolist(), strict=True)],
        *maintainability(counts),
    )


def _measure(name: str, value: float, others: Sequence[float]) -> Measure:
    ascending = sorted(others)
    # Rounded down, so that "more than" is always true.
    percentile = min(99, 100 * bisect_left(ascending, value) // len(ascending))
    return Measure(name, value, ascending[len(ascending) // 2], percentile)
