"""What followed a past commit: the fixes against which a ranking of that commit is judged."""

from collections.abc import Sequence

from defectscan.change.diff.reader import DiffReader
from defectscan.discovery.trees import StoredTree
from defectscan.git.log import Change, ChangesByParent, Commit
from defectscan.history.changed_files import read_changed_files
from defectscan.history.file_changes import FileChanges
from defectscan.history.fixes.decide import FixFinder
from defectscan.history.fixes.settings import FixSettings
from defectscan.history.log import CodePaths, changed_paths, make_log
from defectscan.history.records import History, Period
from defectscan.history.tables import Trace, join_traces, pack_trace
from defectscan.history.timeline import ancestry, read_timeline
from defectscan.history.trace import Tracer
from defectscan.pipeline.project import Project, at_revision, require_repository
from defectscan.records import Progress, SourceFile, no_progress
from defectscan.wording import counted


def read_later_fixes(
    project: Project,
    files: Sequence[SourceFile],
    end: str,
    timeline: Sequence[Commit] = (),
    progress: Progress = no_progress,
) -> History:
    """All that landed after the project's revision, up to `end`, as it touched `files`.

    A `timeline` that holds both commits saves reading one. Births and moves mean nothing here.
    """
    repository, tree = require_repository(project, "A backtest"), project.tree
    assert project.revision and isinstance(tree, StoredTree)
    timeline = timeline or read_timeline(repository, end)[0]
    landed = ancestry(timeline, end) - ancestry(timeline, project.revision)
    # Where a shallow clone ends, what a commit changed is unknown.
    boundary = landed & repository.shallow_commits()
    commits = [commit for commit in timeline if commit.id in landed and commit.id not in boundary]
    changed = read_changed_files(project, commits, progress).by_commit
    unread = len(boundary) + sum(len(c.parents) < 2 and c.id not in changed for c in commits)
    # A made-up merge carries the marks to the older versions that `_bridges` finds. Like any
    # merge, it counts as no edit.
    bridge, scope = Commit("bridge", ("", ""), 0, "", ""), CodePaths(project)
    changed[bridge.id] = _bridges([changed.get(commit.id, []) for commit in commits], tree)
    times = {commit.id: commit.time for commit in timeline}
    start = times.get(project.revision, 0)
    with at_revision(project, end) as later:
        decisions = FixFinder(FixSettings(later)).decide(commits, changed_paths(commits, changed))
    period, diffs = Period(start, 0, times[end]), DiffReader(project)
    log = make_log(diffs, scope, [bridge, *commits], changed, decisions, period, progress)
    changes = FileChanges(diffs, log, scope, progress)
    traces: list[Trace] = []
    changes.load(file.path for file in files)
    for file in files:
        progress("Following functions", len(traces), len(files))
        traces.append(pack_trace(Tracer.forward(file, tree, changes), changes))
    notes = _notes(unread, sum(trace.has_gap for trace in traces))
    tables, period = join_traces(files, traces, changes), period._replace(functions_start=start)
    return History(end, period, log.edits, files, tables, notes, is_whole=not notes)


def _bridges(commits: Sequence[ChangesByParent], start: StoredTree) -> ChangesByParent:
    """Changes from the files of `start` to the older versions that earlier branches build on."""
    reached = {(path, entry.blob) for path, entry in start.entries.items()}
    bridges: ChangesByParent = []
    for change in (change for sides in commits for side in sides for change in side):
        path, blob = change.old_path, change.old_blob
        if change.status != "A" and (path, blob) not in reached and start.has(path):
            bridges.append((Change("M", path, path, start.entries[path].blob, blob),))
        reached |= {(path, blob), (change.path, change.new_blob)}
    return bridges


def _notes(unread: int, files_with_gaps: int) -> list[str]:
    notes = []
    if unread:
        notes.append(
            f"This clone lacks the files of {counted(unread, 'later commit')}, so any fixes "
            "among them are not counted. Use a full clone."
        )
    if files_with_gaps:
        notes.append(
            f"A later version of {counted(files_with_gaps, 'file')} is not in this clone, or is "
            "too large to compare. Fixes from then on count for the file, and for none of its "
            "functions."
        )
    return notes
