"""How lately a function was changed. Most fixes mend what was written a short while before."""

import time

import numpy as np

from defectscan.features import Floats
from defectscan.history.dates import YEAR
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal, Words

# Not the calendar module's, which follow the locale.
_MONTHS = (
    "January February March April May June July August September October November December"
).split()


def _values(facts: Facts) -> Floats:
    return 0.5 ** np.array(facts.function_activity.last_edit_age, dtype=np.float64)


def _words(facts: Facts, row: int) -> Words | None:
    if (age := facts.function_activity.last_edit_age[row]) >= 1:
        return None
    day = time.gmtime(facts.past.now - round(age * YEAR))
    month = _MONTHS[day.tm_mon - 1]
    return Words(f"last changed in {month} {day.tm_year}", f"changed in {month}")


LAST_EDIT = Signal("last_edit", _values, _words, needs_history=True)
