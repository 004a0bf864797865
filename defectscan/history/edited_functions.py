"""The functions that a commit edited, as they were before it."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from defectscan.change.diff.steps import following
from defectscan.discovery.trees import StoredTree
from defectscan.git.log import Change, Commit
from defectscan.git.objects import BlobReader, Entry
from defectscan.history.line_owners import Places
from defectscan.history.log import LogReader
from defectscan.history.trace import FORWARD, Tracer
from defectscan.pipeline.project import Project, require_repository
from defectscan.pipeline.versions import Blob, measure_blobs
from defectscan.records import Function, Progress, SourceFile, no_progress

_FILE_MODE = "100644"


class Before(NamedTuple):
    functions: list[tuple[SourceFile, Function]]
    # False if a file is not in this clone, or cannot be measured.
    is_whole: bool


def edited_functions(
    project: Project,
    commits: Sequence[Commit],
    wanted: Callable[[Change], bool] = lambda change: True,
    progress: Progress = no_progress,
) -> list[Before]:
    """For each commit, which is no merge, the functions that it edited in the `wanted` files."""
    steps = {
        c.id: own for c, own in LogReader(project, commits, progress).steps(following(project))
    }
    blobs = {
        id_: [
            Blob(change.old_path, Entry(_FILE_MODE, change.old_blob))
            for change in step.changes
            if change.status != "A" and change.old_blob != change.new_blob and wanted(change)
        ]
        for id_, [step] in steps.items()
    }
    measured = measure_blobs(project, (blob for own in blobs.values() for blob in own), progress)
    found = []
    with closing(BlobReader(require_repository(project, "Reading the past"))) as reader:
        for commit in commits:
            own = blobs.get(commit.id, [])
            files = {b: file for b in own if isinstance(file := measured[b], SourceFile)}
            places = Places(StoredTree(dict(own), reader), list(files.values()))
            tracer = Tracer(places, [blob.entry.blob for blob in files], FORWARD)
            edited = tracer.cross(steps.get(commit.id, []), ()).edited
            everyone = [(file, function) for file in places.files for function in file.functions]
            functions = [everyone[o - 1] for o in sorted(edited) if o < places.first_file]
            found.append(Before(functions, len(files) == len(own) and not tracer.blind))
    return found
