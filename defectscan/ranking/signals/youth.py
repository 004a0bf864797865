"""How new the code is. Its first users have yet to find its bugs."""

from defectscan.features import Floats
from defectscan.history.dates import DAY, MONTH, YEAR
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal, Words
from defectscan.wording import counted


def _youth(facts: Facts, births: Floats) -> Floats:
    """1 for new code, halved every year, and 0 where it is older than the history that is known."""
    youth: Floats = 0.5 ** ((facts.past.now - births).clip(0) / YEAR)
    return youth


def _words(facts: Facts, born: float) -> Words | None:
    if (seconds := facts.past.now - born) >= YEAR:
        return None
    if seconds < DAY:
        return Words("new code", "new code")
    months = int(seconds // MONTH)
    age = counted(months, "month") if months else counted(int(seconds // DAY), "day")
    return Words(f"new code, {age} old", f"{age} old")


FILE_YOUTH = Signal(
    "youth",
    lambda facts: _youth(facts, facts.past.file_births),
    lambda facts, index: _words(facts, facts.past.file_births.item(index)),
    needs_history=True,
)
YOUTH = Signal(
    "youth",
    lambda facts: _youth(facts, facts.past.function_births),
    lambda facts, row: _words(facts, facts.past.function_births.item(row)),
    needs_history=True,
)
