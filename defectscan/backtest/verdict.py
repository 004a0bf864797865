"""What a backtest's figures allow us to say."""

from collections.abc import Mapping
from typing import Literal

from defectscan.backtest.figures import Estimate, FileFigures, FunctionFigures, Tally

# Of those with a fix, and of the others. With fewer, an interval is itself unreliable.
FEWEST = 10
# A number of fixed files is far from the expected one if it is this many times as large or as
# small, and also further off than chance would put it, in standard deviations.
_FAR_RATIO = 1.5
_FAR_CHANCE = 3

Verdict = Literal["better", "worse", "unclear", "too-small"]
Level = Literal["too-high", "too-low", "near"]


def file_verdict(figures: FileFigures) -> Verdict:
    return _verdict(figures.tally, figures.leads)


def function_verdict(figures: FunctionFigures) -> Verdict:
    """One sweeping fix changes many functions, and is still one trial."""
    return "too-small" if figures.fixes < FEWEST else _verdict(figures.tally, figures.leads)


def lead_verdict(lead: Estimate) -> Verdict:
    low, high = lead.interval
    return "better" if low > 0 else "worse" if high < 0 else "unclear"


def level_of(tally: Tally) -> Level:
    """Whether the stated risks, taken together, were far from what happened."""
    fewer, more = sorted((tally.expected, tally.fixed))
    if more < _FAR_RATIO * fewer or more - fewer <= _FAR_CHANCE * max(tally.chance, 1):
        return "near"
    return "too-high" if tally.expected > tally.fixed else "too-low"


def _verdict(tally: Tally, leads: Mapping[str, Estimate]) -> Verdict:
    if min(tally.fixed, tally.judged - tally.fixed) < FEWEST:
        return "too-small"
    each = {lead_verdict(lead) for lead in leads.values()}
    return "worse" if "worse" in each else "unclear" if "unclear" in each else "better"
