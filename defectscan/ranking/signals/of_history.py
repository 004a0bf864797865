"""The signals that come from the code's own past: its commits, its fixes and its age."""

import time

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Activity
from defectscan.history.dates import DAY, MONTH, YEAR
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal, Words
from defectscan.wording import counted

# The years after which a commit counts half. One function changes seldom, so its commits must
# count for longer than a file's.
_FILE_HALF_LIFE = 0.5
_FUNCTION_HALF_LIFE = 4
# The same for a fix, of a file or of a function.
_FIX_HALF_LIFE = 4
# The calendar module's names of the months would follow the user's locale.
_MONTHS = (
    "January February March April May June July August September October November December"
).split()


def file_commits(facts: Facts) -> Floats:
    activity = facts.file_activity
    return np.log1p(activity.decayed(activity.weight, _FILE_HALF_LIFE))


def _function_commits(facts: Facts) -> Floats:
    """A commit is shared out among the functions that it changed."""
    activity = facts.function_activity
    shares = activity.weight / activity.breadth
    return facts.for_their_size(activity.decayed(shares, _FUNCTION_HALF_LIFE))


def _commit_words(activity: Activity, index: int) -> Words | None:
    if not (count := activity.commits_in_a_year[index]):
        return None
    commits = counted(count, "commit")
    return Words(f"{commits} in the last year", f"{commits} in a year")


FILE_COMMITS = Signal(
    "commits",
    file_commits,
    lambda facts, i: _commit_words(facts.file_activity, i),
    needs_history=True,
)
COMMITS = Signal(
    "commits",
    _function_commits,
    lambda facts, row: _commit_words(facts.function_activity, row),
    needs_history=True,
)


def _file_fixes(facts: Facts) -> Floats:
    activity = facts.file_activity
    return np.log1p(activity.decayed(activity.is_fix, _FIX_HALF_LIFE))


def _function_fixes(facts: Facts) -> Floats:
    """A fix is shared out among the functions that it changed."""
    activity = facts.function_activity
    return facts.for_their_size(
        activity.decayed(activity.is_fix / activity.breadth, _FIX_HALF_LIFE)
    )


def _fix_words(facts: Facts, activity: Activity, known_from: int, index: int) -> Words | None:
    recent, total = activity.fixes_in_a_year[index], activity.all_fixes[index]
    if not total:
        return None
    first = time.gmtime(facts.past.now - round(activity.first_fix_age[index] * YEAR))
    # The year in which counting starts may have had earlier fixes, so then the month is named too.
    oldest = facts.past.edits[0].commit
    is_cut = bool(oldest.parents) or oldest.time < known_from
    is_partly_known = is_cut and first.tm_year == time.gmtime(known_from).tm_year
    start = f"{_MONTHS[first.tm_mon - 1]} {first.tm_year}" if is_partly_known else first.tm_year
    if not recent:
        when = f"{'in' if total == 1 else 'since'} {start}"
        return Words(f"fixed {_times(total)} {when}", f"{counted(total, 'fix', 'fixes')} {when}")
    earlier = f"{_times(total)} since {start}, " if total > recent else ""
    return Words(
        f"fixed {earlier}{_times(recent)} in the last year",
        f"{counted(recent, 'fix', 'fixes')} in a year",
    )


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count) or f"{count:,} times"


FILE_FIXES = Signal(
    "fixes",
    _file_fixes,
    lambda facts, i: _fix_words(facts, facts.file_activity, facts.past.start, i),
    needs_history=True,
)
FIXES = Signal(
    "fixes",
    _function_fixes,
    lambda facts, row: _fix_words(facts, facts.function_activity, facts.past.functions_start, row),
    needs_history=True,
)


def _last_edit(facts: Facts) -> Floats:
    """Most fixes mend what was written a short while before."""
    return 0.5 ** np.array(facts.function_activity.last_edit_age, dtype=np.float64)


def _last_edit_words(facts: Facts, row: int) -> Words | None:
    if (age := facts.function_activity.last_edit_age[row]) >= 1:
        return None
    day = time.gmtime(facts.past.now - round(age * YEAR))
    month = _MONTHS[day.tm_mon - 1]
    return Words(f"last changed in {month} {day.tm_year}", f"changed in {month}")


LAST_EDIT = Signal("last_edit", _last_edit, _last_edit_words, needs_history=True)


def _youth(facts: Facts, births: Floats) -> Floats:
    """1 for new code, halved every year, and 0 where it is older than the history that is known."""
    youth: Floats = 0.5 ** ((facts.past.now - births).clip(0) / YEAR)
    return youth


def _youth_words(facts: Facts, born: float) -> Words | None:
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
    lambda facts, index: _youth_words(facts, facts.past.file_births.item(index)),
    needs_history=True,
)
YOUTH = Signal(
    "youth",
    lambda facts: _youth(facts, facts.past.function_births),
    lambda facts, row: _youth_words(facts, facts.past.function_births.item(row)),
    needs_history=True,
)
