"""The log of the years up to a commit, kept in the cache.

A log that is not there is made anew, from parts that are each cached by what they depend on: the
commits, their changed files and their diffs. So only new commits cost much, however the branch
came by them, and the result is always what a run with no cache gives.
"""

import hashlib
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate

import msgspec

from defectscan.git.log import Commit, Sides
from defectscan.history.changed_files import read_changed_files
from defectscan.history.dates import YEAR
from defectscan.history.fixes.decide import Decisions, FixFinder, Paths, Reading
from defectscan.history.log import Log, Scope, changed_paths, make_log
from defectscan.history.records import Period
from defectscan.history.timeline import HORIZON_YEARS, extended_commits, with_repaired_dates
from defectscan.pipeline.pool import in_batches, run_jobs
from defectscan.pipeline.project import Project, require_repository
from defectscan.records import Progress
from defectscan.wording import counted

# Comparing the lines of a changed file takes a millisecond. In a busy project eight years of that
# would add ten seconds to a first scan, and those before the last two hardly move the ranking.
_FEWEST_YEARS, _MOST_CHANGED_FILES = 2, 3500
# A log takes megabytes. This many are kept for a repository: enough for HEAD and a few bases.
_MOST_LOGS = 4
_MESSAGES_IN_A_JOB = 2000


class KeptLog:
    def __init__(self, project: Project, commit: str) -> None:
        """All that is needed of the project's files is read here, so any thread may call `read`."""
        self.project, self.commit, self.scope = project, commit, Scope(project)
        self._repository = require_repository(project, "Reading history")
        self._finder = self.scope.finder
        self._boundary = self._repository.shallow_commits()
        boundary, years = sorted(self._boundary), project.config.function_years
        self._key = _key("log", commit, self.scope.stamp, self._finder.stamp, boundary, years)
        # A repository's work trees share these two: the commits that were last read, and the keys
        # of the logs that are kept.
        place = self._repository.git_path("objects").resolve(), boundary
        self._commits_key, self._logs_key = _key("commits", *place), _key("logs", *place)
        # A process holds the log of the work tree, and that of one other commit.
        self._held_key = f"log:{project.revision is None}"

    def recall(self) -> Log | None:
        """The log, if this process or the cache holds it."""
        log = self._recall(self._key) or self._recall(self._key_while_lacking())
        self.project.cache.held[self._held_key] = log
        return log

    @property
    def is_first(self) -> bool:
        """Whether no log of this repository has been read yet, so that it will take long."""
        return self.project.cache.get(self._logs_key) is None

    def read(self, progress: Progress) -> Log:
        """Make the log, and keep it."""
        progress("Reading history", 0, 0)
        cache = self.project.cache
        packed = cache.get(self._commits_key)
        known = msgspec.msgpack.decode(packed, type=list[Commit]) if packed else []
        commits = extended_commits(self._repository, self.commit, known)
        cache.put({self._commits_key: msgspec.msgpack.encode(commits)})
        log = self._make(commits, progress)
        log.key = self._key if log.is_lasting else self._key_while_lacking()
        keys = list(dict.fromkeys([log.key, *(cache.get(self._logs_key) or b"").decode().split()]))
        dropped = dict.fromkeys(keys[_MOST_LOGS:], b"")
        kept = " ".join(keys[:_MOST_LOGS]).encode()
        cache.put(dropped | {log.key: msgspec.msgpack.encode(log), self._logs_key: kept})
        cache.held[self._held_key] = log
        return log

    def _recall(self, key: str) -> Log | None:
        for held in self.project.cache.held.values():
            if isinstance(held, Log) and held.key == key:
                return held
        packed = self.project.cache.get(key)
        return msgspec.msgpack.decode(packed, type=Log) if packed else None

    def _key_while_lacking(self) -> str:
        """A fetch can bring what a clone lacks with no new commit, but not with no new object."""
        return _key("log", self._key, self._logs_key, self._repository.run("count-objects", "-v"))

    def _make(self, newest_first: Sequence[Commit], progress: Progress) -> Log:
        timeline, odd_dates = with_repaired_dates(newest_first[::-1])
        now = timeline[-1].time
        horizon = now - HORIZON_YEARS * YEAR
        recent = [commit for commit in timeline if commit.time > horizon]
        # The last commit of a shallow clone seems to add every file.
        known = [commit for commit in recent if commit.id not in self._boundary]
        changes, approximate = read_changed_files(self.project, known, progress)
        years = self.project.config.function_years or self._years_of_lines(known, changes, now)
        start = max(timeline[0].time, horizon, *(c.time for c in recent if c.id in self._boundary))
        unread = sum(len(commit.parents) < 2 and commit.id not in changes for commit in known)
        if unread:
            start = next((commit.time for commit in known if commit.id in changes), now)
        period = Period(start, now - years * YEAR, now)
        decisions = self._decide(known, changed_paths(known, changes), progress)
        log = make_log(self.project, self.scope, known, changes, decisions, period, progress)
        log.period = period._replace(functions_start=max(start, period.functions_start))
        log.is_lasting &= not (unread or approximate)
        log.is_whole = not unread and len(known) == len(recent)
        shallow = len(recent) if len(known) < len(recent) else 0
        log.notes[:0] = _notes(unread, approximate, shallow, odd_dates)
        return log

    def _decide(self, commits: Sequence[Commit], paths: Paths, progress: Progress) -> Decisions:
        """Which commits are fixes. Their messages are read once, and on all cores."""
        cache, key = self.project.cache, _key("readings", self._commits_key, self._finder.stamp)
        packed = cache.get(key)
        readings = msgspec.msgpack.decode(packed, type=dict[str, Reading]) if packed else {}
        size = len(readings)
        new = [commit for commit in commits if commit.id in paths and commit.id not in readings]
        jobs = [
            (batch, {commit.id: paths[commit.id] for commit in batch})
            for batch in in_batches(new, lambda _: 1, _MESSAGES_IN_A_JOB)
        ]
        read = partial(_read_messages, self._finder)
        for _, found in run_jobs(read, jobs, self.project.options.jobs):
            readings |= found
            progress("Finding fixes", len(readings) - size, len(new))
        decisions = self._finder.decide(commits, paths, readings)
        if len(readings) > size:
            cache.put({key: msgspec.msgpack.encode(readings)})
        return decisions

    def _years_of_lines(
        self, commits: Sequence[Commit], changes: Mapping[str, Sides], now: int
    ) -> int:
        """How far back functions are followed."""
        sizes = [0] * HORIZON_YEARS
        for commit in commits:
            for side in changes.get(commit.id, ()):
                sizes[(now - commit.time) // YEAR] += len(self.scope.followed(side))
        return max(_FEWEST_YEARS, sum(total <= _MOST_CHANGED_FILES for total in accumulate(sizes)))


def _read_messages(finder: FixFinder, job: tuple[list[Commit], Paths]) -> dict[str, Reading]:
    return finder.read(*job)


def _key(kind: str, *inputs: object) -> str:
    return f"{kind}:{hashlib.sha256(ascii(inputs).encode()).hexdigest()}"


def _notes(unread: int, approximate: int, shallow_commits: int, odd_dates: int) -> list[str]:
    notes = []
    if unread:
        notes.append(
            "History is cut short: this partial clone lacks the files of "
            f"{counted(unread, 'commit')}. Clone it without --filter for a better ranking."
        )
    elif approximate:
        notes.append("This clone lacks some old contents, so a rename with an edit may be missed.")
    if shallow_commits:
        notes.append(
            f"History is cut short: this shallow clone has {counted(shallow_commits, 'commit')}. "
            "Run 'git fetch --unshallow' for a better ranking."
        )
    if odd_dates:
        notes.append(
            f"Commits dated out of order or in the future take the date before them: {odd_dates}."
        )
    return notes
