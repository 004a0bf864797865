"""The functions that a commit edited, as they were before it."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from defectscan.change.diff.reader import DiffReader
from defectscan.discovery.trees import StoredTree
from defectscan.git.log import Change, Commit
from defectscan.git.objects import BlobReader, Entry
from defectscan.history.changed_files import read_changed_files
from defectscan.history.file_changes import FileChanges
from defectscan.history.fixes.decide import FixFinder
from defectscan.history.log import CodePaths, changed_paths, diffs_of, make_log
from defectscan.history.records import Period
from defectscan.history.trace import Tracer
from defectscan.pipeline.project import Project, require_repository
from defectscan.pipeline.versions import Blob, measure_blobs
from defectscan.records import Function, Progress, SourceFile, no_progress

_FILE_MODE = "100644"


class EditedFunctions(NamedTuple):
    functions: list[tuple[SourceFile, Function]]
    # False if a file is not in this clone, or cannot be measured.
    is_whole: bool


def edited_functions(
    project: Project,
    commits: Sequence[Commit],
    wanted: Callable[[Change], bool] = lambda change: True,
    progress: Progress = no_progress,
) -> list[EditedFunctions]:
    """For each commit, which is no merge, the functions that it edited in the `wanted` files."""
    scope, diffs = CodePaths(project), DiffReader(project)
    changed = read_changed_files(project, commits, progress).by_commit
    decisions = FixFinder(scope.fixes).decide(commits, changed_paths(commits, changed))
    blobs = {
        id_: [
            Blob(change.old_path, Entry(_FILE_MODE, change.old_blob))
            for change in scope.followed(side)
            if change.status != "A" and change.old_blob != change.new_blob and wanted(change)
        ]
        for id_, [side] in changed.items()
    }
    measured = measure_blobs(project, (blob for own in blobs.values() for blob in own), progress)
    # Comparing all the commits at once is much quicker than one by one.
    diffs_of(diffs, scope, [c for c in commits if c.id in changed], changed, decisions, progress)
    found = []
    with closing(BlobReader(require_repository(project, "Reading the past"))) as reader:
        for commit in commits:
            log = make_log(diffs, scope, [commit], changed, decisions, Period(0, 0, 0), no_progress)
            changes, own = FileChanges(diffs, log, scope, no_progress), blobs.get(commit.id, [])
            files = [file for blob in own if isinstance(file := measured[blob], SourceFile)]
            tracers = [Tracer.forward(f, StoredTree(dict(own), reader), changes) for f in files]
            functions = [
                (tracer.file, tracer.file.functions[owner])
                for tracer in tracers
                for _, owner in sorted(tracer.touches)
                if owner >= 0
            ]
            is_whole = len(files) == len(own) and not any(tracer.has_gap for tracer in tracers)
            found.append(EditedFunctions(functions, is_whole))
    return found
