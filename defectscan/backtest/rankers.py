"""Our ranking and the baselines, set against the fixes that followed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from defectscan.features import Floats
from defectscan.ranking.budget import fixes_a_line
from defectscan.ranking.evidence import Evidence, has_a_branch
from defectscan.ranking.weights import Weights, weigh

OURS, CODE_ONLY, SMALLEST_FIRST = "defectscan", "code-only", "smallest-first"
BASELINES = ("lines", "hotspot")
FIFTH = 0.2


class Comparison(NamedTuple):
    """Each array has a row for each judged file. Our two scores are log-odds."""

    fixes: Floats
    lines: Floats
    scores: dict[str, Floats]

    @property
    def fixed(self) -> Floats:
        return np.minimum(self.fixes, 1)

    @property
    def orders_for_a_budget(self) -> dict[str, Floats]:
        """Where lines are what costs, a ranker that can does best to go by its score a line."""
        return {
            OURS: fixes_a_line(self.scores[OURS], self.lines),
            CODE_ONLY: fixes_a_line(self.scores[CODE_ONLY], self.lines),
            "lines": self.lines,
            "hotspot": self.scores["hotspot"] / self.lines,
            SMALLEST_FIRST: -self.lines,
        }


def judged_files(evidence: Evidence) -> list[int]:
    """A file with no branch is seldom fixed, and would flatter every ranker."""
    return [index for index, file in enumerate(evidence.files) if has_a_branch(file)]


def set_up(
    evidence: Evidence, weights: Weights, fixes: Mapping[str, int], judged: Sequence[int]
) -> Comparison:
    """`fixes` holds the number that followed, by path."""
    rows = list(judged)
    files = [evidence.files[index] for index in rows]
    lines = np.array([max(file.lines, 1) for file in files], dtype=float)
    complexity = [sum(f.counts.cyclomatic_complexity for f in file.functions) for file in files]
    commits = [evidence.activities[index].commits if evidence.activities else 1 for index in rows]
    scores = {
        OURS: weigh(evidence, weights).log_odds[rows],
        CODE_ONLY: weigh(evidence.without_history(), weights).log_odds[rows],
        "lines": lines,
        "hotspot": np.multiply(commits, complexity, dtype=float),
    }
    return Comparison(np.array([fixes.get(f.path, 0) for f in files], dtype=float), lines, scores)
