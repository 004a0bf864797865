"""One change, of any number of commits or none, without its moves, comments and layout."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from defectscan.change.diff.records import FileSide
from defectscan.change.diff.steps import Step, read_diffs
from defectscan.change.disk import compare_with_commit
from defectscan.git.log import pack_changes
from defectscan.history.edits import uncommitted_edit
from defectscan.history.file_changes import FileChanges, Uncommitted
from defectscan.history.line_owners import FILE
from defectscan.history.log import Log, LoggedCommit, Scope, index_by_path
from defectscan.history.records import Period
from defectscan.history.trace import Tracer
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.project import Project
from defectscan.records import Function, SourceFile, no_progress


class FunctionChange(NamedTuple):
    path: str
    # None for the code of the file that lies outside its functions.
    function: Function | None
    added: int
    deleted: int
    # The lines that the change wrote, from 1.
    wrote: tuple[int, ...]
    # Where most of its lines stood in the base: the path, and one of those lines. None if new.
    origin: tuple[str, int] | None


class ChangeLines(NamedTuple):
    functions: list[FunctionChange]
    # By its path in the base, the lines of each file that the change rewrote or deleted, from 1.
    removed: dict[str, set[int]]
    # Lines of code added and deleted, in all source files, counted as `Edit.lines` is.
    lines: int
    # Those of the files that have a version which is missing or too large to compare.
    unknown: list[str]


def read_change(project: Project, base: str | None, files: Sequence[SourceFile]) -> ChangeLines:
    """From the commit `base`, or from nothing, to the project's tree, which holds `files`."""
    scope, by_path = Scope(project), {file.path: file for file in files}
    own, contents = compare_with_commit(
        project, base, by_path.keys(), lambda path: path in by_path or scope.follows(path)
    )
    if not own:
        return ChangeLines([], {}, 0, [])
    commit = LoggedCommit(0, False, 0, not contents, True, pack_changes([own]), b"")
    log = Log(Period(0, 0, 0), [uncommitted_edit(0)], [commit], index_by_path([[own]]), [], True)
    changes = FileChanges(project, log, scope, no_progress, Uncommitted((), contents))
    functions = []
    unknown: list[str] = []
    for path, blob in ((c.path, c.new_blob) for c in own if c.path in by_path):
        read = partial(project.tree.read, path, MAX_BYTES)
        tracer = Tracer(by_path[path], blob, read, changes).run()
        origins, unknown = _origins(tracer), unknown + [path] * tracer.has_gap
        for (_, owner), found in sorted(tracer.touches.items()):
            function = None if owner == FILE else tracer.file.functions[owner]
            wrote = tuple(sorted({tracer.today.shown_as[mark] for mark in found.marks if mark > 0}))
            counts = found.added, found.deleted
            functions.append(FunctionChange(path, function, *counts, wrote, origins.get(owner)))
    [diff] = read_diffs(project, [Step(own, commit.is_fix)], contents=contents)
    diffs = ((change, diff.file(index)) for index, change in enumerate(own))
    removed = {c.old_path: lines for c, file in diffs if file and (lines := _edited(file.old))}
    return ChangeLines(functions, removed, diff.lines, sorted(unknown))


def _origins(tracer: Tracer) -> dict[int, tuple[str, int]]:
    places: dict[int, list[tuple[str, int]]] = {}
    for (path, _), version in tracer._versions.items():
        for line, mark in enumerate(version.marks or (), 1):
            places.setdefault(tracer.today.owners[abs(mark)], []).append((path, line))
    return {owner: lines[len(lines) // 2] for owner, lines in places.items()}


def _edited(side: FileSide) -> set[int]:
    return {
        line + 1
        for piece in side.pieces
        if piece.edited
        for line in range(piece.code_start, piece.code_start + piece.code_size)
    }
