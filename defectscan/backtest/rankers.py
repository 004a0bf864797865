"""Our ranking and the rules that a team could write, side by side on the same code."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Indices
from defectscan.ranking.budget import are_trivial
from defectscan.ranking.evidence import Evidence, has_a_branch
from defectscan.ranking.risks import Risks, assess, expected_fixes
from defectscan.ranking.snapshots import LaterFixes
from defectscan.ranking.weights import Weights

OURS, CODE_ONLY, LINES, HOTSPOT = "defectscan", "code-only", "lines", "hotspot"
SMALLEST_FIRST = "smallest-first"
BASELINES = (LINES, HOTSPOT)


class Rankings(NamedTuple):
    """Each array has a value for each judged file, or for each judged function."""

    # The number of fixes that followed.
    fixes: Floats
    lines: Floats
    # By ranker, the higher the riskier. Our two are log-odds.
    scores: dict[str, Floats]
    # The same where lines are what costs. A ranker that can then goes by its score a line.
    budget_orders: dict[str, Floats]

    @property
    def fixed(self) -> Floats:
        return np.minimum(self.fixes, 1)


class Comparison(NamedTuple):
    files: Rankings
    functions: Rankings
    # Each judged function's file.
    file_of: Indices
    # An entry for each judged function that each fix changed: the fix, from 0, and the function.
    fix: Indices
    function: Indices


def compare(
    evidence: Evidence, outcome: LaterFixes, kept: Sequence[int], weights: Weights | None = None
) -> Comparison:
    """Judge the files with the indices `kept`, and their functions.

    A file with no branch is seldom fixed and would flatter every ranker, so as a file it is left
    out. Its functions are judged.
    """
    ours = {OURS: assess(evidence, weights), CODE_ONLY: assess(evidence.without_history(), weights)}
    files = [index for index in kept if has_a_branch(evidence.files[index])]
    is_judged = np.isin(evidence.file_of, kept)
    rows, entries = np.flatnonzero(is_judged), is_judged[outcome.row]
    return Comparison(
        _of_files(evidence, outcome, ours, np.array(files, dtype=np.intp)),
        _of_functions(evidence, outcome, ours, rows),
        evidence.file_of[rows],
        np.unique(outcome.fix[entries], return_inverse=True)[1],
        np.searchsorted(rows, outcome.row[entries]),
    )


def _of_files(
    evidence: Evidence, outcome: LaterFixes, ours: dict[str, Risks], judged: Indices
) -> Rankings:
    facts = evidence.facts
    lines = np.array([max(evidence.files[index].lines, 1) for index in judged], dtype=np.float64)
    complexity = np.bincount(facts.file_of, facts.count("cyclomatic_complexity"), len(facts.files))
    commits = facts.file_activity.commits_in_a_year if evidence.history else 1
    hotspot = np.multiply(commits, complexity, dtype=np.float64)[judged]
    scores = {name: risks.files.log_odds[judged] for name, risks in ours.items()}
    orders = {name: expected_fixes(log_odds) / lines for name, log_odds in scores.items()}
    return Rankings(
        outcome.file_fixes[judged],
        lines,
        scores | {LINES: lines, HOTSPOT: hotspot},
        orders | {LINES: lines, HOTSPOT: hotspot / lines, SMALLEST_FIRST: -lines},
    )


def _of_functions(
    evidence: Evidence, outcome: LaterFixes, ours: dict[str, Risks], judged: Indices
) -> Rankings:
    facts, lines = evidence.facts, evidence.function_lines[judged]
    commits = facts.function_activity.commits_in_a_year if evidence.history else 1
    hotspot = np.multiply(commits, facts.count("cyclomatic_complexity"))[judged]
    scores = {name: risks.functions.log_odds[judged] for name, risks in ours.items()}
    # As `scan --budget` does, ours leave trivial functions to the last.
    views = {OURS: evidence, CODE_ONLY: evidence.without_history()}
    orders = {name: (ours[name].worth * ~are_trivial(view))[judged] for name, view in views.items()}
    return Rankings(
        outcome.function_fixes[judged],
        lines,
        scores | {LINES: lines, HOTSPOT: hotspot},
        orders | {LINES: lines, HOTSPOT: hotspot / lines},
    )
