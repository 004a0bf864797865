"""The figures of the function ranking, beside more baselines than a backtest shows."""

from collections.abc import Sequence

import numpy as np

from benchmarks.ranking_tables import print_by_repository, print_rankers, print_table
from benchmarks.snapshots import HeldOut
from defectscan.backtest.figures import TENTH, fixes_found
from defectscan.backtest.rankers import CODE_ONLY, HOTSPOT, LINES, OURS, SMALLEST_FIRST, Comparison
from defectscan.features import Floats
from defectscan.model.formula import probability
from defectscan.quality import auc
from defectscan.ranking.evidence import has_a_branch
from defectscan.ranking.fit import FEWEST_FIXED
from defectscan.ranking.risks import assess, assess_files

_SPREAD, _WHOLE_FILES = "the file's risk, spread over its lines", "whole files"
_WITH_TINY = "defectscan, if a budget took tiny functions too"
_TOP = 1 / 20

# A ranker's scores, if it has any, and its order for a budget.
Ranker = tuple[Floats | None, Floats]


def print_functions(trials: Sequence[HeldOut]) -> None:
    judged = [trial for trial in trials if can_be_judged(trial.comparison)]
    groups = [trial.year.repository for trial in judged]
    print(f"Functions: {len(judged)} snapshots of {len(set(groups))} repositories.\n")
    each = [_figures(trial) for trial in judged]
    figures = {name: np.array([year[name] for year in each]) for name in each[0]}
    leads = [
        (OURS, other) for other in (LINES, "tokens", HOTSPOT, _SPREAD, _WHOLE_FILES, _WITH_TINY)
    ]
    columns = {"AUC": ".3f", "A tenth of the functions' lines": ".1%", "Of all lines": ".1%"}
    print_rankers(figures, groups, columns, [*leads, (CODE_ONLY, LINES), (CODE_ONLY, "tokens")])
    for column, layout in enumerate(columns.values()):
        own = {name: figures[name][:, column] for name in (OURS, LINES, HOTSPOT)}
        print_by_repository(own, groups, layout)
    _print_calibration([trial.comparison for trial in trials])
    _print_level([trial.comparison for trial in trials])


def can_be_judged(comparison: Comparison) -> bool:
    return len(np.unique(comparison.fix)) >= FEWEST_FIXED


def _rankers(trial: HeldOut) -> dict[str, Ranker]:
    evidence, functions = trial.year.evidence, trial.comparison.functions
    lines, file_of = functions.lines, evidence.file_of
    tokens = evidence.facts.function_tokens
    files = assess_files(evidence, trial.weights.stages["files"])
    a_line = (files.expected_fixes / [max(file.lines, 1) for file in evidence.files])[file_of]
    branching = np.array([has_a_branch(file) for file in evidence.files])[file_of]
    return {
        **{name: (each, functions.budget_orders[name]) for name, each in functions.scores.items()},
        _WITH_TINY: (None, assess(evidence, trial.weights).worth),
        "tokens": (tokens, tokens / lines),
        "code risk": (evidence.code.risks, evidence.code.risks / lines),
        _SPREAD: (a_line * lines, a_line),
        # Files with the most expected fixes a line, and those with no branch last.
        _WHOLE_FILES: (None, a_line * branching),
        SMALLEST_FIRST: (None, -lines),
        "random": (None, np.zeros_like(lines)),
    }


def _figures(trial: HeldOut) -> dict[str, list[float]]:
    """AUC, and the fixes found in a tenth of the functions' lines and in a tenth of all lines."""
    comparison, evidence = trial.comparison, trial.year.evidence
    functions = comparison.functions
    # Imports and declarations are lines of a file, and of no function.
    file_lines = np.array([file.lines for file in evidence.files])
    efforts = TENTH, TENTH * file_lines.sum() / functions.lines.sum()
    rankers = _rankers(trial)
    figures = {
        name: [
            np.nan if scores is None else auc(functions.fixed, scores),
            *(float(fixes_found(comparison, order, effort).mean()) for effort in efforts),
        ]
        for name, (scores, order) in rankers.items()
    }
    # Whoever reads whole files pays for those lines too.
    file_of = evidence.file_of
    costs = functions.lines * file_lines[file_of] / np.bincount(file_of, functions.lines)[file_of]
    whole = comparison._replace(functions=functions._replace(lines=np.maximum(costs, 1e-9)))
    effort = TENTH * file_lines.sum() / costs.sum()
    figures[_WHOLE_FILES][-1] = float(fixes_found(whole, rankers[_WHOLE_FILES][1], effort).mean())
    return figures


def _print_level(years: Sequence[Comparison]) -> None:
    """How far one project's one year lies from what its risks expected."""
    each = [year.functions for year in years]
    ratios = np.array([one.fixed.sum() / probability(one.scores[OURS]).sum() for one in each])
    low, median, high = np.percentile(ratios, [5, 50, 95])
    print(
        f"Fixed functions over those expected, in {len(ratios)} snapshots: the median is "
        f"{median:.2f}, and nine in ten lie between {low:.2f} and {high:.2f}.\n"
    )


def _print_calibration(years: Sequence[Comparison]) -> None:
    """Pooled over every snapshot, quiet ones too. The top is each snapshot's own."""
    rows = []
    for ranker in (OURS, CODE_ONLY):
        for title, share in (("The top ten", 0), ("The top twentieth", _TOP), ("All", 1)):
            stated, fixed = [], []
            for functions in (year.functions for year in years):
                scores = functions.scores[ranker]
                top = np.argsort(-scores, kind="stable")[: round(share * len(scores)) or 10]
                stated.append(probability(scores[top]))
                fixed.append(functions.fixed[top])
            means = (f"{np.concatenate(each).mean():.1%}" for each in (stated, fixed))
            rows.append([ranker, title, f"{sum(map(len, fixed)):,}", *means])
    print_table(["Ranker", "Functions", "Number", "Stated risk", "Got a fix"], rows)
