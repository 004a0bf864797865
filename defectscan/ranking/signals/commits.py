"""How often the code has changed of late."""

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Activity
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal, Words
from defectscan.wording import counted

# In years. One function changes seldom, so its commits must count for longer.
_FILE_HALF_LIFE = 0.5
_FUNCTION_HALF_LIFE = 4


def file_commits(facts: Facts) -> Floats:
    activity = facts.file_activity
    return np.log1p(activity.decayed(activity.weight, _FILE_HALF_LIFE))


def _function_commits(facts: Facts) -> Floats:
    """A commit is shared out among the functions that it changed."""
    activity = facts.function_activity
    shares = activity.weight / activity.breadth
    return facts.for_their_size(activity.decayed(shares, _FUNCTION_HALF_LIFE))


def _words(activity: Activity, index: int) -> Words | None:
    if not (count := activity.commits_in_a_year[index]):
        return None
    commits = counted(count, "commit")
    return Words(f"{commits} in the last year", f"{commits} in a year")


FILE_COMMITS = Signal(
    "commits", file_commits, lambda facts, i: _words(facts.file_activity, i), needs_history=True
)
COMMITS = Signal(
    "commits",
    _function_commits,
    lambda facts, row: _words(facts.function_activity, row),
    needs_history=True,
)
