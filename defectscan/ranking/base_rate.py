"""The share of a repository's files that get a fix in a year, from its own past."""

from math import ceil, log
from typing import NamedTuple

import numpy as np

from defectscan.history.activity import Activity, Indices
from defectscan.history.dates import YEAR
from defectscan.history.records import History

# The last three years, the latest first.
_YEAR_WEIGHTS = (1, 0.5, 0.25)
# The share is taken as if the project also had this many files, of which one in five gets a fix.
_DOUBT = 2
_USUAL_SHARE = 0.2
# Of the commits to source. In our 23 repositories, 6 to 52% are fixes.
_FEWEST_FIXES = 0.01


class BaseRate(NamedTuple):
    log_odds: float
    # From 0, where the past says nothing, to 1, where a year of it is known.
    trust: float


def hardly_any_fix(history: History) -> bool:
    to_source = [edit for edit in history.edits if edit.source_files]
    return sum(edit.is_fix for edit in to_source) <= _FEWEST_FIXES * len(to_source)


def base_rate(activity: Activity, among: Indices, history: History) -> BaseRate:
    years = (history.now - history.start) / YEAR
    if years == 0 or hardly_any_fix(history):
        return BaseRate(0, 0)
    weights = _YEAR_WEIGHTS[: int(years) or ceil(years)]
    shares = [
        np.mean(activity.total(activity.is_fix & (activity.age // 1 == year))[among] > 0)
        for year in range(len(weights))
    ]
    share = float(np.average(shares, weights=weights))
    # Part of a year stands for the whole.
    share = 1 - (1 - share) ** (1 / min(years, 1))
    share = (share * len(among) + _USUAL_SHARE * _DOUBT) / (len(among) + _DOUBT)
    return BaseRate(log(share / (1 - share)), min(years, 1))
