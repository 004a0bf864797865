"""The log of the years up to a commit, kept in the cache.

A log that is not there is put together anew, from parts that are each cached by what they depend
on: the commits, their changed files, what their messages say, and their diffs. So only new commits
cost much, however the branch came by them, and the result is always that of a run with no cache.
"""

from __future__ import annotations

import hashlib
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import msgspec

from defectscan.change.diff.reader import DiffReader
from defectscan.git.log import ChangesByParent, Commit
from defectscan.history.changed_files import read_changed_files
from defectscan.history.dates import first_to_come_due, month_start
from defectscan.history.log import LOG_VERSION, CodePaths, Log, changed_paths, make_log
from defectscan.history.records import Period
from defectscan.history.timeline import HORIZON_YEARS, extended_commits, with_repaired_dates
from defectscan.pipeline.pool import in_batches, run_jobs
from defectscan.pipeline.project import Project, require_repository
from defectscan.records import Progress
from defectscan.wording import counted

if TYPE_CHECKING:
    from defectscan.history.fixes.decide import CommitReading, Decisions, FixFinder, Paths

# Comparing the lines of a changed file takes a millisecond. In a busy project eight years of that
# would add ten seconds to a first scan, and those before the last two hardly move the ranking.
_FEWEST_YEARS, _MOST_CHANGED_FILES = 2, 3500
# A log takes megabytes. This many are kept for a repository: enough for HEAD and a few bases.
_MOST_LOGS = 4
# All commits share one entry of the cache, so it is written anew only once this many are new.
_FEWEST_NEW_TO_STORE = 50
_MESSAGES_IN_A_JOB = 2000

Value = TypeVar("Value")


class _KnownCommits(msgspec.Struct):
    """What git has said of a repository's commits, in one entry that is quick to load."""

    # One commit and all of its ancestors, newest first.
    commits: list[Commit] = []
    changes: dict[str, ChangesByParent] = {}


class LogCache:
    """Finds the log of one commit in the cache, or makes it."""

    def __init__(self, project: Project, commit: str) -> None:
        """All that is needed of the project's files is read here, so any thread may call `read`."""
        self.project, self.commit, self.scope = project, commit, CodePaths(project)
        self.diffs = DiffReader(project)
        self._cache, self._fixes = project.cache, self.scope.fixes
        self.repository = require_repository(project, "Reading history")
        self._boundary = self.repository.shallow_commits()
        boundary, years = sorted(self._boundary), project.config.function_years
        self._key = _key("log", commit, self.scope.stamp, self._fixes.stamp, boundary, years)
        # This names the clone in the cache's keys, and is the same for all of its work trees.
        self._clone = self.repository.git_path("objects").resolve(), boundary

    def recall(self) -> Log | None:
        """The log, if this process or the cache holds it."""
        log = self._recall(self._key) or self._recall(self._key_while_lacking())
        return self._hold(log) if log and time.time() < log.expires else None

    @property
    def is_first(self) -> bool:
        """Whether no log of this repository has been read yet, so that this one will take long."""
        return self._cache.get(_key("logs", self._clone)) is None

    def read(self, progress: Progress) -> Log:
        """Make the log and cache it. The clone's oldest log is dropped if it has too many."""
        progress("Reading history", 0, 0)
        log, list_key = self._make(progress), _key("logs", self._clone)
        log.key = self._key if log.is_lasting else self._key_while_lacking()
        keys = list(dict.fromkeys([log.key, *self._load(list_key, list[str])]))
        # In one write, the log takes the room of the old one, which saves compacting the file.
        kept = {log.key: log, list_key: keys[:_MOST_LOGS]}
        entries = {key: msgspec.msgpack.encode(value) for key, value in kept.items()}
        self._cache.put(dict.fromkeys(keys[_MOST_LOGS:], b"") | entries)
        return self._hold(log)

    def _recall(self, key: str) -> Log | None:
        for held in list(self._cache.held.values()):
            if isinstance(held, Log) and held.key == key:
                return held
        packed = self._cache.get(key)
        return msgspec.msgpack.decode(packed, type=Log) if packed else None

    def _hold(self, log: Log) -> Log:
        """A process holds the log of the work tree, and that of one other commit."""
        self._cache.held["log of a commit" if self.project.revision else "log"] = log
        return log

    def _key_while_lacking(self) -> str:
        """The key of an incomplete log. It changes when a fetch brings any object to the clone."""
        return _key("log", self._key, self._clone, self.repository.run("count-objects", "-v"))

    def _make(self, progress: Progress) -> Log:
        known = self._load(key := _key("commits", LOG_VERSION, self._clone), _KnownCommits)
        known.commits = extended_commits(self.repository, self.commit, known.commits)
        # This reads the clock before the dates are repaired, so the log cannot expire too late.
        expires = first_to_come_due(commit.time for commit in known.commits)
        timeline, odd_dates = with_repaired_dates(known.commits[::-1])
        now = timeline[-1].time
        # The periods start with a month, since each change to them has many files traced again.
        horizon = month_start(now, HORIZON_YEARS)
        recent = [commit for commit in timeline if commit.time >= horizon]
        # The oldest commit of a shallow clone seems to add every file.
        commits = [commit for commit in recent if commit.id not in self._boundary]
        new = [commit for commit in commits if commit.id not in known.changes]
        found, approximate = read_changed_files(self.project, new, progress)
        changes = known.changes | found
        if len(found) - len(approximate) >= _FEWEST_NEW_TO_STORE:
            exact = (c.id for c in commits if c.id in changes and c.id not in approximate)
            self._store(key, _KnownCommits(known.commits, {id_: changes[id_] for id_ in exact}))
        del known

        # History ends at the newest commit whose trees a partial clone lacks. The cache may know
        # some older ones, but a run with no cache would not reach them.
        unread = max((n for n, c in enumerate(commits, 1) if c.id not in changes), default=0)
        changes = {commit.id: changes[commit.id] for commit in commits[unread:]}
        approximate &= changes.keys()
        start = max(timeline[0].time, horizon, *(c.time for c in recent if c.id in self._boundary))
        if unread:
            start = commits[unread].time if changes else now
        years = self.project.config.function_years or self._years_of_lines(commits, changes, now)
        period = Period(start, month_start(now, years), now)
        decisions = self._decide(commits, changed_paths(commits, changes), approximate, progress)
        log = make_log(self.diffs, self.scope, commits, changes, decisions, period, progress)
        log.period = period._replace(functions_start=max(start, period.functions_start))
        log.is_lasting &= not (unread or approximate)
        log.is_whole, log.expires = not unread and len(commits) == len(recent), expires
        shallow = len(recent) if len(commits) < len(recent) else 0
        log.notes[:0] = _notes(unread, len(approximate), shallow, odd_dates)
        return log

    def _decide(
        self, commits: Sequence[Commit], paths: Paths, approximate: set[str], progress: Progress
    ) -> Decisions:
        """Which commits are fixes. Their messages are read once, and on all cores."""
        # Imported here, since a run that finds the log in the cache reads no message.
        from defectscan.history.fixes.decide import CommitReading, FixFinder

        finder = FixFinder(self._fixes)
        # A reading counts a commit's files, and a rename that was missed counts as two.
        settings = self.scope.stamp, self._fixes.stamp, sorted(approximate)
        key = _key("readings", self._clone, settings)
        readings = self._load(key, dict[str, CommitReading])
        size = len(readings)
        new = [commit for commit in commits if commit.id in paths and commit.id not in readings]
        jobs = [
            (batch, {commit.id: paths[commit.id] for commit in batch})
            for batch in in_batches(new, lambda _: 1, _MESSAGES_IN_A_JOB)
        ]
        read = partial(_read_messages, finder)
        for _, found in run_jobs(read, jobs, self.project.options.jobs):
            readings |= found
            progress("Finding fixes", len(readings) - size, len(new))
        decisions = finder.decide(commits, paths, readings)
        if len(readings) - size >= _FEWEST_NEW_TO_STORE:
            self._store(key, readings)
        return decisions

    def _years_of_lines(
        self, commits: Sequence[Commit], changes: Mapping[str, ChangesByParent], now: int
    ) -> int:
        """For how many years the lines of commits are read: as many as fit the limit on files."""
        files = 0
        for commit in reversed(commits):
            files += sum(len(self.scope.followed(side)) for side in changes.get(commit.id, ()))
            if files > _MOST_CHANGED_FILES:
                fitting = (n for n in range(HORIZON_YEARS) if month_start(now, n) > commit.time)
                return max([_FEWEST_YEARS, *fitting])
        return HORIZON_YEARS

    def _load(self, key: str, kind: type[Value]) -> Value:
        packed = self._cache.get(key)
        return msgspec.msgpack.decode(packed, type=kind) if packed else kind()

    def _store(self, key: str, value: object) -> None:
        # MessagePack cannot hold a path that is not UTF-8. The value is then made anew each time.
        with suppress(UnicodeEncodeError):
            self._cache.put({key: msgspec.msgpack.encode(value)})


def _read_messages(finder: FixFinder, job: tuple[list[Commit], Paths]) -> dict[str, CommitReading]:
    return finder.read(*job)


def _key(kind: str, *inputs: object) -> str:
    return f"{kind}:{hashlib.sha256(ascii(inputs).encode()).hexdigest()}"


def _notes(unread: int, approximate: int, shallow_commits: int, odd_dates: int) -> list[str]:
    notes = []
    if unread:
        notes.append(
            "History is cut short: this partial clone lacks the files of older commits. "
            "Clone it without --filter for a better ranking."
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
