"""One change, of any number of commits or none, without its moves, comments and layout."""

from collections.abc import Sequence
from typing import NamedTuple

from defectscan.change.diff.records import FileSide
from defectscan.change.diff.steps import following
from defectscan.history.line_owners import EXACT, NUMBER, Places
from defectscan.history.pending import read_pending
from defectscan.history.trace import BACK, Tracer
from defectscan.pipeline.project import Project
from defectscan.records import Function, SourceFile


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
    pending = read_pending(project, base, files, following(project, {file.path for file in files}))
    if not pending.steps:
        return ChangeLines([], {}, 0, [])
    [step], places = pending.steps, Places(project.tree, files)
    tracer = Tracer(places, pending.blobs, BACK)
    edited = tracer.cross([step], list(tracer.versions)).edited
    origins = _origins(tracer)
    owners: list[tuple[str, Function | None]] = [(f.path, e) for f in files for e in f.functions]
    owners += [(file.path, None) for file in files]
    functions = [
        FunctionChange(
            *owners[owner - 1],
            found.added,
            found.deleted,
            tuple(sorted({places.lines[mark & NUMBER] for mark in found.marks if mark & EXACT})),
            origins.get(owner),
        )
        for owner, found in sorted(edited.items())
    ]
    diffs = zip(step.changes, step.files(), strict=True)
    removed = {c.old_path: lines for c, diff in diffs if diff and (lines := _edited(diff.old))}
    unknown = sorted(files[index].path for index in tracer.blind)
    return ChangeLines(functions, removed, step.diff.lines if step.diff else 0, unknown)


def _origins(tracer: Tracer) -> dict[int, tuple[str, int]]:
    places: dict[int, list[tuple[str, int]]] = {}
    for (path, _), file in tracer.versions.items():
        for line, mark in enumerate(file.marks or (), 1):
            places.setdefault(tracer.places.owners[mark & NUMBER], []).append((path, line))
    return {owner: lines[len(lines) // 2] for owner, lines in places.items()}


def _edited(side: FileSide) -> set[int]:
    return {
        line + 1
        for piece in side.pieces
        if piece.edited
        for line in range(piece.code_start, piece.code_start + piece.code_size)
    }
