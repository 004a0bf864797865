"""The functions that a change edited, and what each of them was in the base."""

from collections.abc import Sequence

from defectscan.change.edits import EditedFunction, Edits, function_at
from defectscan.change.pairs import pair_file
from defectscan.change.versions import FunctionVersion
from defectscan.gate.changed_files import ChangedFiles
from defectscan.history.change import FunctionChange, read_change
from defectscan.pipeline.project import Project
from defectscan.records import Function


def read_edits(after: Project, base: str | None, files: ChangedFiles) -> Edits:
    """`after` is the project as the change leaves it."""
    judged = [
        source.as_file()
        for source in files.judged.values()
        if source.functions or not source.failure
    ]
    found = read_change(after, base, judged)
    earlier = {source.path: source.functions for source in files.earlier_versions}
    paired = _paired(files)
    own = [edit for edit in found.functions if not (edit.function and edit.function.is_test)]
    functions = [
        EditedFunction(
            edit.path,
            edit.function,
            edit.wrote,
            edit.added,
            edit.deleted,
            paired.get((edit.path, edit.function)) or _origin(edit, edit.function, earlier),
        )
        for edit in own
        if edit.function and edit.added + edit.deleted
    ]
    removed = {
        path: {line for line in lines if not _is_in_test(earlier[path], line)}
        for path, lines in found.removed.items()
        if path in earlier
    }
    lines = sum(edit.added for edit in own) + sum(map(len, removed.values()))
    for source in files.earlier_versions:
        if numbers := removed.get(source.path):
            texts = enumerate(source.lines, 1)
            numbers -= {n for n, text in texts if n in numbers and not any(map(str.isalnum, text))}
    return Edits(functions, removed, lines, len(own) < len(found.functions), found.unknown)


def _is_in_test(functions: Sequence[Function], line: int) -> bool:
    return any(f.is_test and f.start_line <= line <= f.end_line for f in functions)


def _paired(files: ChangedFiles) -> dict[tuple[str, Function], tuple[str, Function]]:
    def place(version: FunctionVersion) -> tuple[str, Function]:
        return version.file.path, version.function

    pairs = (pair for file in files.by_parent[0] if file.judged for pair in pair_file(file)[0])
    return {place(after): place(before) for before, after in pairs if before}


def _origin(
    edit: FunctionChange, function: Function, earlier: dict[str, Sequence[Function]]
) -> tuple[str, Function] | None:
    """A function with a new name or place is an old one, if the change kept most of its lines."""
    if edit.origin is None or edit.added > function.counts.lines / 2:
        return None
    path, line = edit.origin
    old = function_at(earlier.get(path, ()), line)
    return (path, old) if old else None
