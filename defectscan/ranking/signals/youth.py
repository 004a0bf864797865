"""How new a file's code is. Its first users have yet to find its bugs."""

from defectscan.features import Floats
from defectscan.history.dates import DAY, MONTH, YEAR
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal, Words
from defectscan.wording import counted


def _values(facts: Facts) -> Floats:
    return 0.5**facts.file_ages


def _words(facts: Facts, index: int) -> Words | None:
    if facts.file_ages[index] >= 1:
        return None
    seconds = round(facts.file_ages[index] * YEAR)
    if seconds < DAY:
        return Words("new code", "new code")
    age = counted(seconds // MONTH, "month") if seconds >= MONTH else counted(seconds // DAY, "day")
    return Words(f"new code, {age} old", f"{age} old")


FILE_YOUTH = Signal("youth", _values, _words, needs_history=True)
