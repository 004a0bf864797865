"""A repository's commits in the order of time."""

from collections.abc import Sequence
from itertools import accumulate

from defectscan.git.log import Commit, read_commits
from defectscan.git.repository import Repository
from defectscan.history.dates import DAY, YEAR, repair_dates

# Older commits have decayed to almost nothing, and reading them would cost the most.
HORIZON_YEARS = 8
# Comparing the lines of a changed file takes a millisecond. In a busy project eight years of that
# would add ten seconds to a first scan, and those before the last two hardly move the ranking.
_FEWEST_YEARS, _MOST_CHANGED_FILES = 2, 3500

# Clocks and rebases put dates out by less than this all the time, and it does no harm.
_HARMLESS_ERROR = 30 * DAY


def read_timeline(repository: Repository, commit: str, *options: str) -> tuple[list[Commit], int]:
    """The commits up to `commit`, oldest first, with their dates mended, and how many were."""
    commits = read_commits(repository, commit, *options)[::-1]
    times = repair_dates([each.time for each in commits])
    pairs, since = list(zip(commits, times, strict=True)), times[-1] - HORIZON_YEARS * YEAR
    odd = sum(abs(c.time - t) > _HARMLESS_ERROR and t > since for c, t in pairs)
    return [c if c.time == t else c._replace(time=t) for c, t in pairs], odd


def read_recent(repository: Repository, commit: str, years: int) -> tuple[list[Commit], int]:
    """As `read_timeline`, and perhaps without the commits that are well over `years` old."""
    if years < HORIZON_YEARS:
        since = (
            read_commits(repository, commit, "--no-walk")[0].time
            - years * YEAR
            - 2 * _HARMLESS_ERROR
        )
        timeline, odd = read_timeline(repository, commit, f"--max-age={max(since, 0)}")
        # Stopping early is safe only if it left nothing of these years behind a wrong date.
        if timeline[0].time <= timeline[-1].time - years * YEAR or not timeline[0].parents:
            return timeline, odd
    return read_timeline(repository, commit)


def years_of_lines(changed_files: Sequence[tuple[int, int]], now: int) -> int:
    """How far back functions are followed. `changed_files` has each commit's time and size."""
    sizes = [0] * HORIZON_YEARS
    for time, count in changed_files:
        sizes[min((now - time) // YEAR, HORIZON_YEARS - 1)] += count
    return max(_FEWEST_YEARS, sum(total <= _MOST_CHANGED_FILES for total in accumulate(sizes)))


def mainline_at(timeline: Sequence[Commit], time: int) -> Commit | None:
    """The commit that the timeline's own branch stood at, at that time."""
    by_id = {commit.id: commit for commit in timeline}
    commit: Commit | None = timeline[-1]
    while commit and commit.time > time:
        commit = by_id.get(commit.parents[0]) if commit.parents else None
    return commit


def ancestry(timeline: Sequence[Commit], tip: str) -> set[str]:
    reached = {tip}
    for commit in reversed(timeline):
        if commit.id in reached:
            reached.update(commit.parents)
    return reached
