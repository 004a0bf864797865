"""Why one file or function ranks where it does."""

from collections.abc import Callable, Mapping, Sequence
from math import exp
from typing import Any, NamedTuple

from defectscan.features import FEATURE_NAMES, feature_matrix
from defectscan.git.log import Commit
from defectscan.metrics.maintainability import maintainability
from defectscan.ranking.advice import Step
from defectscan.ranking.order import Ranking
from defectscan.ranking.records import HistorySummary, RankedFile, RankedFunction
from defectscan.ranking.standing import BRANCHING, percentile


class Measure(NamedTuple):
    name: str
    value: float
    # The project's median, and the share of its functions or files that have less, in percent.
    median: float
    percentile: int


class FunctionProfile(NamedTuple):
    scored: RankedFunction
    # Among all the project's functions, from 1, and their number.
    rank: int
    total: int
    standout: str
    features: Sequence[Measure]
    maintainability_index: float
    grade: str


class PastFix(NamedTuple):
    commit: Commit
    changes_a_test: bool
    # Those of the file that it changed, or None if the clone cannot tell.
    functions: Sequence[str] | None


class Explanation(NamedTuple):
    file: RankedFile
    total: int
    measures: Sequence[Measure]
    # How much each signal multiplies the odds of the project's usual file, the most first.
    factors: Mapping[str, float]
    # The function that was asked for, or else the file's riskiest.
    function: FunctionProfile | None
    is_of_function: bool
    # The latest, newest first.
    fixes: Sequence[PastFix]
    advice: Sequence[Step]
    model: Mapping[str, Any]
    history: HistorySummary | None
    notes: Sequence[str]


def file_measures(ranking: Ranking, index: int) -> list[Measure]:
    files, facts = ranking.evidence.files, ranking.evidence.facts
    of: dict[str, Callable[[int], float]] = {
        "lines": lambda i: files[i].lines,
        "functions": lambda i: len(files[i].functions),
        "branches": lambda i: sum(BRANCHING.of(f.counts) for f in files[i].functions),
        "distinct names": lambda i: files[i].vocabulary,
    }
    if ranking.evidence.history:
        of["commits in a year"] = lambda i: facts.file_activity.commits_in_a_year[i]
        of["fixes in a year"] = lambda i: facts.file_activity.fixes_in_a_year[i]
    members = range(ranking.evidence.members)
    return [_measure(name, get(index), list(map(get, members))) for name, get in of.items()]


def file_factors(ranking: Ranking, index: int) -> dict[str, float]:
    parts = ranking.odds.contributions(index)
    return {name: exp(part) for name, part in sorted(parts.items(), key=lambda item: -item[1])}


def profile(ranking: Ranking, index: int, scored: RankedFunction) -> FunctionProfile:
    evidence, counts = ranking.evidence, scored.function.counts
    peers = sorted({*range(evidence.members), index})
    columns = feature_matrix([f.counts for i in peers for f in evidence.files[i].functions]).T
    risks = ranking.function_forecast.risks[[r for i in peers for r in evidence.rows(i)]]
    own = feature_matrix([counts])[0].tolist()
    return FunctionProfile(
        scored,
        1 + int((risks > scored.risk).sum()),
        len(risks),
        str(ranking.standing.standout(counts)),
        [_measure(*each) for each in zip(FEATURE_NAMES, own, columns.tolist(), strict=True)],
        *maintainability(counts),
    )


def _measure(name: str, value: float, others: list[float]) -> Measure:
    ascending = sorted(others)
    return Measure(name, value, ascending[len(ascending) // 2], percentile(ascending, value))
