"""Commit dates that can be trusted. A wrong clock must not age or refresh a whole history."""

import math
import time
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

DAY = 86_400
YEAR = 365 * DAY
MONTH = YEAR // 12


def day_of(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).date().isoformat()


def month_start(seconds: int, years_before: int) -> int:
    """The start of that time's month, in an earlier year."""
    then = datetime.fromtimestamp(seconds, UTC)
    return int(datetime(then.year - years_before, then.month, 1, tzinfo=UTC).timestamp())


def repair_dates(times: Sequence[int]) -> list[int]:
    """Keep as many dates as are in order, and give each other commit the last good date before it.

    `times` run from parents to children.
    """
    believed = _longest_rising_run(times, _not_in_the_future(times))
    last = times[min(believed)] if believed else 0
    repaired = []
    for index, seconds in enumerate(times):
        if index in believed:
            last = seconds
        repaired.append(last)
    return repaired


def first_to_come_due(times: Iterable[int]) -> float:
    """When `repair_dates` will first believe one of these that it now takes for the future."""
    tomorrow = time.time() + DAY
    return min((seconds - DAY for seconds in times if seconds > tomorrow), default=math.inf)


def _not_in_the_future(times: Sequence[int]) -> list[int]:
    """The indices of the dates that have come. If most have not, this machine's clock is wrong."""
    tomorrow = time.time() + DAY
    past = [index for index, seconds in enumerate(times) if seconds <= tomorrow]
    return past if 2 * len(past) >= len(times) else list(range(len(times)))


def _longest_rising_run(times: Sequence[int], candidates: Sequence[int]) -> set[int]:
    """The indices of a longest run, with gaps, in which time never goes back.

    It is built from the newest end, so that of two equal runs the one with later dates wins.
    """
    ends: list[int] = []
    negated: list[int] = []
    following: dict[int, int | None] = {}
    for index in reversed(candidates):
        length = bisect_right(negated, -times[index])
        following[index] = ends[length - 1] if length else None
        ends[length : length + 1] = [index]
        negated[length : length + 1] = [-times[index]]
    run = set()
    link = ends[-1] if ends else None
    while link is not None:
        run.add(link)
        link = following[link]
    return run
