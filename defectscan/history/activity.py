"""A file's past in a few numbers."""

from collections.abc import Sequence
from typing import NamedTuple

from defectscan.history.dates import YEAR
from defectscan.history.records import Edit, History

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
    past, now = history.of_file(path), history.now
    edits, fixes = [t.edit for t in past.touches], [t.edit for t in past.fixes]
    return Activity(
        commits=past.commits_in_a_year,
        fixes=fixes,
        recent_fixes=past.fixes_in_a_year,
        decayed_commits=sum(
            edit.weight * _decayed(now - edit.commit.time, _COMMIT_HALF_LIFE) for edit in edits
        ),
        decayed_fixes=sum(_decayed(now - edit.commit.time, _FIX_HALF_LIFE) for edit in fixes),
        age=None if past.born is None else now - past.born,
    )


def _decayed(age: int, half_life: float) -> float:
    return float(0.5 ** (age / half_life))
