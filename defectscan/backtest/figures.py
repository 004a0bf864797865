"""How well each ranker did, with intervals, and how near our risks came to what happened."""

from collections.abc import Mapping, Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from defectscan.backtest.rankers import BASELINES, OURS, Comparison, Rankings
from defectscan.features import Floats
from defectscan.quality import (
    AucIntervals,
    Bin,
    Interval,
    auc,
    auc_intervals,
    calibration_bins,
    calibration_error,
    found_curve,
    grouped_auc_intervals,
    mean_interval,
    read_within,
    share_found,
    share_found_interval,
)
from defectscan.ranking.risks import expected_fixes

FIFTH, TENTH = 0.2, 0.1


class Estimate(NamedTuple):
    """Both are nan where there is nothing to measure."""

    value: float
    interval: Interval


class Tally(NamedTuple):
    """Of files or of functions: how many were judged, got a fix, and were expected to get one."""

    judged: int
    fixed: int
    expected: float
    # The standard deviation of the number fixed, if each stated risk were right.
    chance: float


class FileFigures(NamedTuple):
    tally: Tally
    # By ranker.
    auc: dict[str, Estimate]
    top_fifth: dict[str, Estimate]
    fifth_of_lines: dict[str, Estimate]
    curves: dict[str, tuple[Floats, Floats]]
    # Our AUC less each baseline's.
    leads: dict[str, Estimate]
    calibration_error: float
    bins: Sequence[Bin]


class FunctionFigures(NamedTuple):
    tally: Tally
    # Those that changed a judged function.
    fixes: int
    # By ranker.
    auc: dict[str, Estimate]
    tenth_of_lines: dict[str, Estimate]
    # Our figure less each baseline's.
    leads: dict[str, Estimate]
    tenth_leads: dict[str, Estimate]


def file_figures(files: Rankings, months: int) -> FileFigures:
    fixed, each_file = files.fixed, np.ones_like(files.lines)
    aucs, leads = _aucs(files, auc_intervals(fixed, files.scores))
    risks = _risks_within(files.scores[OURS], months)

    def shares(orders: Mapping[str, Floats], costs: Floats) -> dict[str, Estimate]:
        return {
            name: Estimate(
                share_found(order, files.fixes, costs, FIFTH),
                share_found_interval(order, files.fixes, costs, FIFTH),
            )
            for name, order in orders.items()
        }

    drawn = files.scores if fixed.any() else {}
    return FileFigures(
        tally=_tally(fixed, risks),
        auc=aucs,
        top_fifth=shares(files.scores, each_file),
        fifth_of_lines=shares(files.budget_orders, files.lines),
        curves={name: found_curve(each, files.fixes, each_file) for name, each in drawn.items()},
        leads=leads,
        calibration_error=calibration_error(fixed, risks),
        bins=calibration_bins(fixed, risks),
    )


def function_figures(comparison: Comparison, months: int) -> FunctionFigures:
    functions = comparison.functions
    # One fix often changes several functions of a file, so they are no separate trials.
    intervals = grouped_auc_intervals(functions.fixed, functions.scores, comparison.file_of)
    aucs, leads = _aucs(functions, intervals)
    found = {name: fixes_found(comparison, each) for name, each in functions.budget_orders.items()}
    return FunctionFigures(
        tally=_tally(functions.fixed, _risks_within(functions.scores[OURS], months)),
        fixes=len(found[OURS]),
        auc=aucs,
        tenth_of_lines={name: _mean(each) for name, each in found.items()},
        leads=leads,
        tenth_leads={name: _mean(found[OURS] - found[name]) for name in BASELINES},
    )


def fixes_found(comparison: Comparison, order: Floats, effort: float = TENTH) -> Floats:
    """For each fix, the chance that a function which it changed is among those read first."""
    read = read_within(order, comparison.functions.lines, effort)
    missed = np.ones(comparison.fix.max(initial=-1) + 1)
    np.multiply.at(missed, comparison.fix, 1 - read[comparison.function])
    return 1 - missed


def _aucs(
    rankings: Rankings, intervals: AucIntervals
) -> tuple[dict[str, Estimate], dict[str, Estimate]]:
    """Each ranker's AUC, and our lead over each baseline."""
    aucs = {name: auc(rankings.fixed, scores) for name, scores in rankings.scores.items()}
    leads = {
        name: Estimate(aucs[OURS] - aucs[name], intervals.differences[OURS, name])
        for name in BASELINES
    }
    return {name: Estimate(value, intervals.rankers[name]) for name, value in aucs.items()}, leads


def _mean(values: Floats) -> Estimate:
    return Estimate(float(values.mean()) if len(values) else nan, mean_interval(values))


def _tally(fixed: Floats, risks: Floats) -> Tally:
    chance = float(np.sqrt(risks @ (1 - risks)))
    return Tally(len(fixed), int(fixed.sum()), float(risks.sum()), chance)


def _risks_within(log_odds: Floats, months: int) -> Floats:
    """A risk is for twelve months. For any other span, take fixes to come at a steady rate."""
    risks: Floats = -np.expm1(-expected_fixes(log_odds) * months / 12)
    return risks
