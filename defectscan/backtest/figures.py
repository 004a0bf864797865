"""A comparison's figures, with their intervals, and what they allow us to say."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from defectscan.backtest.rankers import BASELINES, FIFTH, OURS, Comparison
from defectscan.features import Floats
from defectscan.quality import (
    Bin,
    Interval,
    auc,
    auc_intervals,
    calibration_bins,
    calibration_error,
    found_curve,
    share_found,
    share_found_interval,
)
from defectscan.ranking.budget import expected_fixes
from defectscan.ranking.records import HistorySummary
from defectscan.records import Omission

# Of fixed files, and of others. With fewer, a bootstrap's interval is itself unreliable.
FEWEST_FILES = 10

Outcome = Literal["better", "worse", "unclear", "too-small"]


class Estimate(NamedTuple):
    """Both are nan where there is nothing to measure."""

    value: float
    interval: Interval


class Figures(NamedTuple):
    files: int
    fixed_files: int
    # By ranker.
    auc: dict[str, Estimate]
    top_fifth: dict[str, Estimate]
    fifth_of_lines: dict[str, Estimate]
    curves: dict[str, tuple[Floats, Floats]]
    # Our AUC less each baseline's.
    leads: dict[str, Estimate]
    expected_files: float
    calibration_error: float
    bins: Sequence[Bin]

    @property
    def outcome(self) -> Outcome:
        if min(self.fixed_files, self.files - self.fixed_files) < FEWEST_FILES:
            return "too-small"
        if any(lead.interval.high < 0 for lead in self.leads.values()):
            return "worse"
        return "better" if all(lead.interval.low > 0 for lead in self.leads.values()) else "unclear"


class Backtest(NamedTuple):
    project: str
    # The commit that was ranked, the day on which it was the latest, and the last day judged.
    commit: str
    as_of: str
    until: str
    months: int
    model: Mapping[str, Any]
    history: HistorySummary | None
    # The commits to source that followed, and the fixes among them.
    commits: int
    fixes: int
    figures: Figures
    skipped: Sequence[Omission]
    notes: Sequence[str]


def judge(comparison: Comparison, months: int) -> Figures:
    fixed, each_file = comparison.fixed, np.ones_like(comparison.lines)
    intervals = auc_intervals(fixed, comparison.scores)
    aucs = {name: auc(fixed, scores) for name, scores in comparison.scores.items()}
    risks = _risks_within(comparison.scores[OURS], months)

    def shares(orders: Mapping[str, Floats], costs: Floats) -> dict[str, Estimate]:
        return {
            name: Estimate(
                share_found(order, comparison.fixes, costs, FIFTH),
                share_found_interval(order, comparison.fixes, costs, FIFTH),
            )
            for name, order in orders.items()
        }

    drawn = comparison.scores if fixed.any() else {}
    return Figures(
        files=len(fixed),
        fixed_files=int(fixed.sum()),
        auc={name: Estimate(value, intervals.rankers[name]) for name, value in aucs.items()},
        top_fifth=shares(comparison.scores, each_file),
        fifth_of_lines=shares(comparison.orders_for_a_budget, comparison.lines),
        curves={
            name: found_curve(each, comparison.fixes, each_file) for name, each in drawn.items()
        },
        leads={
            name: Estimate(aucs[OURS] - aucs[name], intervals.differences[OURS, name])
            for name in BASELINES
        },
        expected_files=float(risks.sum()),
        calibration_error=calibration_error(fixed, risks),
        bins=calibration_bins(fixed, risks),
    )


def _risks_within(log_odds: Floats, months: int) -> Floats:
    """A risk is for twelve months. For any other span, take fixes to come at a steady rate."""
    risks: Floats = -np.expm1(-expected_fixes(log_odds) * months / 12)
    return risks
