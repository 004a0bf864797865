"""A file's past in a few numbers."""

from collections.abc import Sequence
from typing import NamedTuple

from defectscan.history.dates import YEAR
from defectscan.history.edits import Edit
from defectscan.history.past import History

_COMMIT_HALF_LIFE = YEAR / 2
_FIX_HALF_LIFE = 4 * YEAR
_YOUTH_HALF_LIFE = YEAR


class Activity(NamedTuple):
    # In the last year.
    commits: int
    # All that are known, newest first, and how many of those fell in the last year.
    fixes: Sequence[Edit]
    recent_fixes: int
    decayed_commits: float
    decayed_fixes: float
    # In seconds, or None if the file is older than the history that is known.
    age: int | None

    @property
    def youth(self) -> float:
        return 0 if self.age is None else _decayed(self.age, _YOUTH_HALF_LIFE)


def activity_of(path: str, history: History) -> Activity:
    file = history.files.get(path)
    if file is None:
        return Activity(0, (), 0, 0, 0, None)
    now = history.now
    fixes = [edit for edit in reversed(file.edits) if edit.is_fix]
    return Activity(
        commits=sum(now - edit.commit.time < YEAR for edit in file.edits),
        fixes=fixes,
        recent_fixes=sum(now - edit.commit.time < YEAR for edit in fixes),
        decayed_commits=sum(
            edit.weight * _decayed(now - edit.commit.time, _COMMIT_HALF_LIFE) for edit in file.edits
        ),
        decayed_fixes=sum(_decayed(now - edit.commit.time, _FIX_HALF_LIFE) for edit in fixes),
        age=None if file.born is None else now - file.born,
    )


def _decayed(age: int, half_life: float) -> float:
    return float(0.5 ** (age / half_life))
