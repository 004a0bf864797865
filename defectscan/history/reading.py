"""The past of a project's files and functions. Nothing here looks at a later commit."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from defectscan.change.diff.steps import Step, following
from defectscan.history.dates import YEAR
from defectscan.history.edits import uncommitted_edit
from defectscan.history.fixes.decide import FixFinder
from defectscan.history.history_cache import Memo
from defectscan.history.joining import joined
from defectscan.history.line_owners import Places
from defectscan.history.log import Log, LogReader
from defectscan.history.pending import read_pending
from defectscan.history.records import History, Period
from defectscan.history.tables import NO_EDIT, TableBuilder
from defectscan.history.timeline import HORIZON_YEARS, read_recent, years_of_lines
from defectscan.history.trace import BACK, Outcome, Tracer, VersionKey, version_key
from defectscan.pipeline.project import Project, require_repository
from defectscan.pipeline.survey import survey
from defectscan.records import Progress, SourceFile, Survey, no_progress
from defectscan.wording import counted


def survey_with_history(
    project: Project, progress: Progress = no_progress, paths: Iterable[str] | None = None
) -> tuple[Survey, History | None]:
    """Measure the project, and read its commits meanwhile. With no commit, there is no history."""
    reader = _open_reader(project, HORIZON_YEARS, progress)
    if reader is None:
        return survey(project, progress, paths), None
    memo = Memo(project, reader.commit, *reader.inputs)
    found = survey(project, progress, paths)
    if (history := memo.recall(found.files)) is None:
        history, blobs, is_whole = reader.history(found.files)
        # `git fetch` can fill what a partial clone lacks without moving HEAD.
        if is_whole:
            memo.keep(history, blobs)
    return found, history


def read_history(
    project: Project,
    files: Sequence[SourceFile],
    years: int = HORIZON_YEARS,
    progress: Progress = no_progress,
) -> History | None:
    """The past of some files of the project's tree, with no survey of the others."""
    reader = _open_reader(project, years, progress)
    return reader.history(files)[0] if reader else None


def with_guests(project: Project, history: History, guests: Sequence[SourceFile]) -> History:
    """Add files that a rule had left out. They are traced apart, so no other file's past moves."""
    extra = read_history(project, guests) if guests else None
    return joined(history, extra) if extra else history


class _Window(NamedTuple):
    reader: LogReader
    period: Period
    notes: list[str]


class _HistoryReader:
    def __init__(self, project: Project, commit: str, years: int, progress: Progress) -> None:
        self.commit = commit
        self._project = project
        self._repository = require_repository(project, "Reading history")
        self._years = years
        self._progress = progress
        self._boundary = self._repository.shallow_commits()
        self._finder = FixFinder(project)
        settings = project.options.include_tests, project.config
        self.inputs = (self._finder.stamp, sorted(self._boundary), settings)

    def history(self, files: Sequence[SourceFile]) -> tuple[History, list[str], bool]:
        """Also gives the files' blobs, and says whether the clone held all that was needed."""
        reader, (start, functions_start, now), notes = self._window
        follows = following(self._project, {file.path for file in files})
        log = reader.log(follows, self._finder, functions_start - 1)
        pending = read_pending(self._project, self.commit, files, follows)
        places = Places(self._project.tree, files)
        tracer, builder = Tracer(places, pending.blobs, BACK), TableBuilder(places)
        edits, indices, fix_notes = log.edits
        outcome = tracer.cross(pending.steps, _made_by(pending.steps))
        builder.add(outcome, NO_EDIT, now, False)
        new = {o for i in outcome.added for o in (places.first_file + i, *places.functions_of(i))}
        if written := {owner: found for owner, found in outcome.edited.items() if owner in new}:
            builder.add(Outcome(written, {}, [], set()), len(edits), now, False)
            edits.append(uncommitted_edit(now))
        starts = Counter(key for _, steps in log.commits for key in _started_from(steps))
        for done, (commit, steps) in enumerate(reversed(log.commits)):
            starts.subtract(_started_from(steps))
            # A version that an older commit starts from too was restored, as by a revert.
            outcome = tracer.cross(steps, [key for key in _made_by(steps) if not starts[key]])
            builder.lose(outcome.lost, commit.time)
            if len(commit.parents) < 2:
                index = indices.get(commit.id, NO_EDIT)
                builder.add(outcome, index, commit.time, index >= 0 and edits[index].is_fix)
            self._progress("Following functions", done, len(log.commits))
        if log.unread:
            start = edits[0].commit.time if edits else now
        gaps = _gaps(log, sorted(files[index].path for index in tracer.blind))
        tables, notes = builder.tables(*tracer.remaining()), [*gaps, *notes, *fix_notes]
        is_whole = not (log.unread or log.approximate or tracer.blind)
        period = Period(start, max(start, functions_start), now)
        return History(self.commit, period, edits, files, tables, notes), pending.blobs, is_whole

    @cached_property
    def _window(self) -> _Window:
        timeline, odd_dates = read_recent(self._repository, self.commit, self._years)
        now = timeline[-1].time
        since = now - self._years * YEAR
        recent = [commit for commit in timeline if commit.time > since]
        # The last commit of a shallow clone seems to add every file.
        known = [commit for commit in recent if commit.id not in self._boundary]
        start = max([timeline[0].time, since, *(c.time for c in recent if c.id in self._boundary)])
        notes = []
        if len(known) < len(recent):
            notes.append(
                f"History is cut short: this shallow clone has {counted(len(recent), 'commit')}. "
                "Run 'git fetch --unshallow' for a better ranking."
            )
        if odd_dates:
            notes.append(
                "Commits dated out of order or in the future take the date before them: "
                f"{odd_dates}."
            )
        reader = LogReader(self._project, known, self._progress)
        years = self._project.config.function_years or years_of_lines(
            reader.changed_files(following(self._project)), now
        )
        return _Window(reader, Period(start, now - years * YEAR, now), notes)


def _open_reader(project: Project, years: int, progress: Progress) -> _HistoryReader | None:
    commit = project.revision or (project.repository and project.repository.find_commit("HEAD"))
    return _HistoryReader(project, commit, years, progress) if commit else None


def _started_from(steps: Sequence[Step]) -> list[VersionKey]:
    return [version_key(change, 0) for step in steps for change in step.changes]


def _made_by(steps: Sequence[Step]) -> list[VersionKey]:
    """The versions that no parent had. No older commit leads to them."""
    keys = [version_key(change, 1) for step in steps for change in step.changes]
    return keys if len(steps) < 2 else [k for k, n in Counter(keys).items() if n == len(steps)]


def _gaps(log: Log, blind: Sequence[str]) -> list[str]:
    notes = []
    if log.unread:
        notes.append(
            "History is cut short: this partial clone lacks the files of "
            f"{counted(log.unread, 'commit')}. Clone it without --filter for a better ranking."
        )
    elif log.approximate:
        notes.append("This clone lacks some old contents, so a rename with an edit may be missed.")
    if blind:
        which = blind[0] + (f" and {counted(len(blind) - 1, 'other file')}" if blind[1:] else "")
        notes.append(
            f"This clone lacks an old version of {which}, or it is over 2 MiB. Commits up to "
            "that version count for the file, and for none of its functions."
        )
    return notes
