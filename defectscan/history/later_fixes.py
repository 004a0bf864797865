"""What followed a past commit: the fixes against which a ranking of it is judged."""

from collections import Counter
from collections.abc import Sequence

from defectscan.change.diff.steps import following, read_steps
from defectscan.discovery.trees import StoredTree
from defectscan.git.log import Change, Commit
from defectscan.history.fixes.decide import FixFinder
from defectscan.history.line_owners import Places
from defectscan.history.log import Log, LogReader
from defectscan.history.records import History, Period
from defectscan.history.tables import NO_EDIT, TableBuilder
from defectscan.history.timeline import ancestry, read_timeline
from defectscan.history.trace import FORWARD, Tracer, version_key
from defectscan.pipeline.project import Project, at_revision, require_repository
from defectscan.records import Progress, SourceFile, no_progress
from defectscan.wording import counted


def read_future(
    project: Project,
    files: Sequence[SourceFile],
    end: str,
    timeline: Sequence[Commit] = (),
    progress: Progress = no_progress,
) -> History:
    """All that landed after the project's revision, up to `end`, as it touched `files`.

    A `timeline` that holds both commits saves reading one. Births and moves are left empty.
    """
    repository, tree = require_repository(project, "A backtest"), project.tree
    assert project.revision and isinstance(tree, StoredTree)
    timeline = timeline or read_timeline(repository, end)[0]
    landed = ancestry(timeline, end) - ancestry(timeline, project.revision)
    # Where a shallow clone ends, what a commit changed is unknown.
    boundary = landed & repository.shallow_commits()
    commits = [commit for commit in timeline if commit.id in landed and commit.id not in boundary]
    follows = following(project, {file.path for file in files})
    with at_revision(project, end) as later:
        log = LogReader(project, commits, progress).log(follows, FixFinder(later))
    places = Places(tree, files)
    blobs = [tree.entries[file.path].blob for file in files]
    tracer, builder = Tracer(places, blobs, FORWARD), TableBuilder(places)
    for step in read_steps(repository, _bridges(log, tree), project.cache, no_progress):
        tracer.cross([step], ())
    uses = Counter(version_key(c, 0) for _, steps in log.commits for s in steps for c in s.changes)
    edits, indices, _ = log.edits
    for commit, steps in log.commits:
        keys = [version_key(change, 0) for step in steps for change in step.changes]
        uses.subtract(keys)
        outcome = tracer.cross(steps, [key for key in keys if not uses[key]])
        if len(commit.parents) < 2:
            index = indices.get(commit.id, NO_EDIT)
            is_fix = index >= 0 and edits[index].is_fix
            builder.add(outcome._replace(moved={}), index, commit.time, is_fix)
    tables = builder.tables(set(range(places.first_file)), set(range(len(files))))
    times = {commit.id: commit.time for commit in timeline}
    start = times.get(project.revision, 0)
    period = Period(start, start, times[end])
    return History(end, period, edits, files, tables, _gaps(log.unread + len(boundary), tracer))


def _bridges(log: Log, start: StoredTree) -> list[tuple[Change, ...]]:
    """A branch that began before the start edits older versions. These changes lead to them."""
    reached = {(path, entry.blob) for path, entry in start.entries.items()}
    bridges: list[tuple[Change, ...]] = []
    for change in (c for _, steps in log.commits for step in steps for c in step.changes):
        path, blob = key = version_key(change, 0)
        if change.status != "A" and key not in reached and start.has(path):
            bridges.append((Change("M", path, path, start.entries[path].blob, blob),))
        reached |= {key, version_key(change, 1)}
    return bridges


def _gaps(unread: int, tracer: Tracer) -> list[str]:
    notes = []
    if unread:
        notes.append(
            f"This clone lacks the files of {counted(unread, 'later commit')}, so any fixes "
            "among them are not counted. Use a full clone."
        )
    if tracer.blind:
        notes.append(
            f"A later version of {counted(len(tracer.blind), 'file')} is not in this clone, or is "
            "over 2 MiB. Fixes from then on count for the file, and for none of its functions."
        )
    return notes
