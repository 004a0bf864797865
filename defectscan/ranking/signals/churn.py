"""How much of a function has been written or rewritten of late."""

import numpy as np

from defectscan.features import Floats
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal, Words

# In years.
_HALF_LIFE = 1
# Fewer lines than this are no reason to give.
_NOTABLE = 10


def _values(facts: Facts) -> Floats:
    activity = facts.function_activity
    return np.log1p(activity.decayed(activity.lines, _HALF_LIFE))


def _words(facts: Facts, row: int) -> Words | None:
    if (lines := facts.function_activity.lines_in_a_year[row]) < _NOTABLE:
        return None
    return Words(f"{lines:,} lines added or deleted in the last year", f"{lines:,} lines changed")


CHURN = Signal("churn", _values, _words, needs_history=True)
