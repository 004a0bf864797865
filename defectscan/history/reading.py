"""The way into history: the past of some files of a project. Nothing here sees a later commit."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from functools import partial

import msgspec

from defectscan.change.disk import Disk, Start, StartTree
from defectscan.discovery.trees import StoredTree
from defectscan.errors import UnmeasurableError
from defectscan.git.objects import BlobReader, list_revision
from defectscan.git.repository import for_git
from defectscan.history.file_changes import FileChanges, Uncommitted
from defectscan.history.kept_log import KeptLog
from defectscan.history.log import Log
from defectscan.history.records import History
from defectscan.history.tables import Trace, join_traces, pack_trace
from defectscan.history.trace import Tracer
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.pool import in_background, in_batches
from defectscan.pipeline.project import Project, require_repository
from defectscan.pipeline.survey import survey
from defectscan.records import TOP_LEVEL, Progress, SourceFile, Survey, no_progress
from defectscan.wording import counted

# A project with fewer files is measured and read sooner than workers start.
_FEWEST_FILES_FOR_WORKERS = 100
# Traces are stored this many at a time, so a run that is killed loses little.
_TRACES_AT_ONCE = 50
_TRACE = msgspec.msgpack.Decoder(Trace)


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
    """The same, with functions followed through all eight years. It is meant for a few files."""
    return _read(project, files, progress, all_years=True)


def survey_with_history(
    project: Project,
    progress: Progress = no_progress,
    paths: Iterable[str] | None = None,
) -> tuple[Survey, History | None]:
    """Measure the project or those of its paths, and read their history meanwhile."""
    if not (kept := _open_log(project)):
        return survey(project, progress, paths), None
    log = kept.recall()
    is_long = not log and kept.is_first and len(project.tree.paths) >= _FEWEST_FILES_FOR_WORKERS
    with in_background(kept.read, project.options.jobs if is_long else 1, progress) as read_log:
        found = survey(project, progress, paths)
        log = log or read_log()
    return found, _history(kept, log, found.files, progress, all_years=False)


def _read(
    project: Project,
    files: Sequence[SourceFile],
    progress: Progress,
    all_years: bool,
) -> History | None:
    if not (kept := _open_log(project)):
        return None
    log = kept.recall() or kept.read(progress)
    return _history(kept, log, files, progress, all_years)


def _open_log(project: Project) -> KeptLog | None:
    commit = project.revision or (project.repository and project.repository.find_commit("HEAD"))
    return KeptLog(project, commit) if commit else None


def _history(
    kept: KeptLog, log: Log, files: Sequence[SourceFile], progress: Progress, all_years: bool
) -> History:
    project, period = kept.project, log.period
    all_years = all_years and period.functions_start > period.start
    repository = require_repository(project, "Reading history")
    with closing(BlobReader(repository)) as reader:
        blobs, uncommitted = _blobs_of(kept, files, reader)

        def read_blob(blob: str) -> bytes:
            with suppress(UnmeasurableError):
                return uncommitted.contents.get(blob) or reader.read(blob, MAX_BYTES)
            return b""

        changes = FileChanges(project, log, kept.scope, progress, uncommitted, all_years)
        settings = hashlib.sha256(f"{kept.scope.stamp}{all_years}".encode()).hexdigest()
        keys = [_key(*each, changes, settings) for each in zip(files, blobs, strict=True)]
        versions = dict(zip(keys, zip(files, blobs, strict=True), strict=True))
        traces = _traces(project, versions, read_blob, changes, progress)
    tables = join_traces(files, traces, changes)
    has_new_files = len(log.edits) in tables.touches.edit
    gaps = sorted(file.path for file, trace in zip(files, traces, strict=True) if trace.has_gap)
    return History(
        kept.commit,
        period._replace(functions_start=period.start) if all_years else period,
        changes.edits if has_new_files else log.edits,
        files,
        tables,
        [*log.notes, *_notes_on_gaps(gaps), *_notes_on_replacements(project)],
        is_whole=log.is_whole and not gaps,
    )


def _blobs_of(
    kept: KeptLog, files: Sequence[SourceFile], reader: BlobReader
) -> tuple[list[str], Uncommitted]:
    """Each file's blob, and how the project's tree differs from its commit."""
    tree, is_code = kept.project.tree, kept.scope.is_code
    if isinstance(tree, StoredTree):
        changes = Uncommitted(tree.changes, tree.contents) if isinstance(tree, StartTree) else None
        return [tree.entries[file.path].blob for file in files], changes or Uncommitted()
    blobs = {
        path: each.blob for path, each in list_revision(reader.repository, kept.commit).items()
    }
    named = {file.path for file in files}
    disk, ignored = Disk(tree, reader), named - blobs.keys()
    found = disk.diff(Start(kept.commit), lambda path: path in named or is_code(path), ignored)
    found = [
        each for each in found if each.new_blob in disk.contents or not disk.holds(each.new_blob)
    ]
    blobs |= {change.path: change.new_blob for change in found}
    return [blobs.get(file.path, "") for file in files], Uncommitted(found, disk.contents)


def _traces(
    project: Project,
    versions: dict[str, tuple[SourceFile, str]],
    read_blob: Callable[[str], bytes],
    changes: FileChanges,
    progress: Progress,
) -> list[Trace]:
    """Trace each file, unless the cache has a valid trace. `versions` has its blob, by its key."""
    keys = list(versions)
    traces = {}
    for key, packed in project.cache.get_all(keys).items():
        trace = _TRACE.decode(packed)
        # The key covers the commits of the file's own path, but not those of earlier homes.
        if len(trace.paths) == 1 or trace.stamp == changes.stamp(trace.paths):
            traces[key] = trace
    waiting = [key for key in keys if key not in traces]
    changes.load(versions[key][0].path for key in waiting)
    for batch in in_batches(waiting, lambda _: 1, _TRACES_AT_ONCE):
        lasting = {}
        for key in batch:
            progress("Following functions", len(traces), len(keys))
            file, blob = versions[key]
            tracer = Tracer(file, blob, partial(read_blob, blob), changes).run()
            traces[key] = pack_trace(tracer, changes)
            if tracer.is_lasting:
                lasting[key] = msgspec.msgpack.encode(traces[key])
        project.cache.put(lasting)
    return [traces[key] for key in keys]


def _key(file: SourceFile, blob: str, changes: FileChanges, settings: str) -> str:
    path = for_git(file.path)
    spans = [
        (f.name == TOP_LEVEL, f.start_line, f.end_line, f.counts.lines) for f in file.functions
    ]
    inputs = msgspec.msgpack.encode((settings, path, blob, spans, changes.stamp([path])))
    return f"trace:{hashlib.blake2b(inputs, digest_size=20).hexdigest()}"


def _notes_on_gaps(paths: Sequence[str]) -> list[str]:
    if not paths:
        return []
    which = paths[0] + (f" and {counted(len(paths) - 1, 'other file')}" if paths[1:] else "")
    return [
        f"This clone lacks an old version of {which}, or it is too large to compare. Commits up to "
        "that version count for the file, and for none of its functions."
    ]


def _notes_on_replacements(project: Project) -> list[str]:
    """A fetch does not bring replacements, so with them two clones would rank differently."""
    if not require_repository(project, "Reading history").run("rev-parse", "--glob=refs/replace"):
        return []
    return ["Commits are read as they are stored, without what 'git replace' has joined on."]
