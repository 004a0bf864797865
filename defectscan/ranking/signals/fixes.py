"""The fixes that the code has had. Bugs come back to the same places for years."""

import time

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Activity
from defectscan.history.dates import YEAR
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal, Words
from defectscan.wording import counted

# In years.
_HALF_LIFE = 4


def _of_files(facts: Facts) -> Floats:
    activity = facts.file_activity
    return np.log1p(activity.decayed(activity.is_fix, _HALF_LIFE))


def _of_functions(facts: Facts) -> Floats:
    """A fix is shared out among the functions that it changed."""
    activity = facts.function_activity
    return facts.for_their_size(activity.decayed(activity.is_fix / activity.breadth, _HALF_LIFE))


def _words(facts: Facts, activity: Activity, index: int) -> Words | None:
    recent, total = activity.fixes_in_a_year[index], activity.all_fixes[index]
    if not total:
        return None
    year = time.gmtime(facts.past.now - round(activity.first_fix_age[index] * YEAR)).tm_year
    if not recent:
        when = f"{'in' if total == 1 else 'since'} {year}"
        return Words(f"fixed {_times(total)} {when}", f"{counted(total, 'fix', 'fixes')} {when}")
    earlier = f"{_times(total)} since {year}, " if total > recent else ""
    return Words(
        f"fixed {earlier}{_times(recent)} in the last year",
        f"{counted(recent, 'fix', 'fixes')} in a year",
    )


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count) or f"{count:,} times"


FILE_FIXES = Signal(
    "fixes", _of_files, lambda facts, i: _words(facts, facts.file_activity, i), needs_history=True
)
FIXES = Signal(
    "fixes",
    _of_functions,
    lambda facts, row: _words(facts, facts.function_activity, row),
    needs_history=True,
)
