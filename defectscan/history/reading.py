"""The way into history: the past of some files of a project. Nothing here sees a later commit."""

from collections.abc import Iterable, Sequence
from contextlib import closing

from defectscan.change.disk import Disk, Start, StartTree
from defectscan.discovery.trees import StoredTree, WorkTree
from defectscan.git.log import Change
from defectscan.git.objects import BlobReader
from defectscan.git.repository import Repository
from defectscan.history.file_changes import FileChanges
from defectscan.history.log import Log
from defectscan.history.log_cache import LogCache
from defectscan.history.records import History
from defectscan.history.tables import join_traces
from defectscan.history.trace_cache import BlobOfFile, read_traces
from defectscan.pipeline.pool import in_background
from defectscan.pipeline.project import Project
from defectscan.pipeline.survey import survey
from defectscan.records import Progress, SourceFile, Survey, no_progress
from defectscan.wording import counted

# A project with fewer files is measured and read sooner than workers start.
_FEWEST_FILES_FOR_WORKERS = 100


def read_history(
    project: Project,
    files: Sequence[SourceFile],
    progress: Progress = no_progress,
) -> History | None:
    """The past of any files of the project's tree. With no commit, there is no history.

    A file's past does not depend on which others are asked about.
    """
    return _read(project, files, progress, all_years=False)


def read_whole_history(
    project: Project,
    files: Sequence[SourceFile],
    progress: Progress = no_progress,
) -> History | None:
    """As `read_history`, but functions are followed for all eight years. It suits a few files."""
    return _read(project, files, progress, all_years=True)


def survey_with_history(
    project: Project,
    progress: Progress = no_progress,
    paths: Iterable[str] | None = None,
) -> tuple[Survey, History | None]:
    """Measure the project or those of its paths, and read their history meanwhile."""
    if not (logs := _open_logs(project)):
        return survey(project, progress, paths), None
    log = logs.recall()
    # Only a first reading of a large project takes long enough to be worth a second thread.
    is_long = not log and logs.is_first and len(project.tree.paths) >= _FEWEST_FILES_FOR_WORKERS
    with in_background(logs.read, project.options.jobs if is_long else 1, progress) as read_log:
        found = survey(project, progress, paths)
        log = log or read_log()
    return found, _history(logs, log, found.files, progress, all_years=False)


def _read(
    project: Project,
    files: Sequence[SourceFile],
    progress: Progress,
    all_years: bool,
) -> History | None:
    if not (logs := _open_logs(project)):
        return None
    log = logs.recall() or logs.read(progress)
    return _history(logs, log, files, progress, all_years)


def _open_logs(project: Project) -> LogCache | None:
    commit = project.revision or (project.repository and project.repository.find_commit("HEAD"))
    return LogCache(project, commit) if commit else None


def _history(
    logs: LogCache, log: Log, files: Sequence[SourceFile], progress: Progress, all_years: bool
) -> History:
    period = log.period
    all_years = all_years and period.functions_start > period.start
    blobs, uncommitted = _blobs_of(logs, files)
    changes = FileChanges(logs.diffs, log, logs.scope, progress, uncommitted, all_years)
    traces = read_traces(logs, changes, list(map(BlobOfFile, files, blobs)), progress)
    tables = join_traces(files, traces, changes)
    has_new_files = len(log.edits) in tables.touches.edit
    gaps = sorted(file.path for file, trace in zip(files, traces, strict=True) if trace.has_gap)
    return History(
        logs.commit,
        period._replace(functions_start=period.start) if all_years else period,
        changes.edits if has_new_files else log.edits,
        files,
        tables,
        [*log.notes, *_notes_on_gaps(gaps), *_notes_on_replacements(logs.repository)],
        is_whole=log.is_whole and not gaps,
        passed_over_note=log.passed_over_note,
        expires=log.expires,
    )


def _blobs_of(logs: LogCache, files: Sequence[SourceFile]) -> tuple[list[str], list[Change]]:
    """Each file's blob, and how the project's tree differs from its commit."""
    tree, changes = logs.project.tree, []
    if isinstance(tree, StartTree):
        changes, logs.diffs.contents = tree.changes, tree.contents
    if isinstance(tree, StoredTree):
        return [tree.entries[file.path].blob for file in files], changes
    assert isinstance(tree, WorkTree)
    named = {file.path for file in files}
    with closing(BlobReader(logs.repository)) as reader:
        disk = Disk(tree, reader, tree.index)
        # A file that a user named may be one that git ignores, or a script that it does not list.
        found = disk.diff(
            Start(logs.commit), lambda path: path in named or logs.scope.is_code(path), named
        )
    changes = [c for c in found if c.new_blob in disk.contents or not disk.holds(c.new_blob)]
    edited = {change.path: change.new_blob for change in changes}
    logs.diffs.contents = disk.contents
    return [edited.get(file.path) or disk.id_at_start(file.path) for file in files], changes


def _notes_on_gaps(paths: Sequence[str]) -> list[str]:
    if not paths:
        return []
    which = paths[0] + (f" and {counted(len(paths) - 1, 'other file')}" if paths[1:] else "")
    return [
        f"This clone lacks an old version of {which}, or it is too large to compare. Commits up to "
        "that version count for the file, and for none of its functions."
    ]


def _notes_on_replacements(repository: Repository) -> list[str]:
    """A fetch does not bring replacements, so with them two clones would rank differently."""
    if not repository.has_replacements:
        return []
    return ["Commits are read as they are stored, without what 'git replace' has joined on."]
