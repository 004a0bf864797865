"""From `PATH[:FUNCTION]`, as a user types it, to a file and a function."""

import difflib
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from defectscan.errors import UserError
from defectscan.pipeline.project import Project
from defectscan.pipeline.survey import survey_named
from defectscan.records import Function, SourceFile

_AT_LINE = re.compile(r"(?:(.*)@)?([0-9]{1,9})", re.DOTALL)
_MOST_CANDIDATES = 12


def split_target(
    target: str, exists: Callable[[str], bool] = os.path.exists
) -> tuple[Path, str | None]:
    """Both a path and a name may hold a colon, so the path is the longest start that exists."""
    drive = os.path.splitdrive(target)[0]
    colons = [colon.start() for colon in re.finditer(":", target) if colon.start() >= len(drive)]
    cuts = [len(target), *reversed(colons)]
    cut = next((cut for cut in cuts if exists(target[:cut])), cuts[-1])
    return Path(target[:cut]), target[cut + 1 :] or None


def measure_named(project: Project, path: Path) -> SourceFile:
    """The one source file that the user named."""
    relative = project.relative(path)
    if not project.tree.has(relative):
        where = f" in commit {project.revision[:12]}" if project.revision else ""
        raise UserError(f"{path} is not a file{where}. Give a source file.")
    found = survey_named(project, [relative])
    if found.skipped:
        raise UserError(f"{path} cannot be measured: {found.skipped[0].reason}.")
    if not found.files:
        raise UserError(f"{path} is not in a language that defectscan reads.")
    return found.files[0]


def find_function(file: SourceFile, name: str) -> Function:
    """By its name, the end of its name, `name@line`, or a line in it."""
    matches = _matches(file.functions, name)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UserError(
            f"{file.path} has {len(matches)} functions called '{name}'. "
            f"Pick one of: {_listed(matches)}."
        )
    close = difflib.get_close_matches(name, {function.name for function in file.functions})
    others = [function for function in file.functions if not close or function.name in close]
    advice = f"{'Did you mean' if close else 'It has'}: {_listed(others)}." if others else ""
    raise UserError(f"{file.path} has no function '{name}'. {advice}".strip())


def _matches(functions: Sequence[Function], name: str) -> list[Function]:
    if named := _named(functions, name):
        return named
    if not (at := _AT_LINE.fullmatch(name)):
        return []
    line = int(at[2])
    around = [
        function
        for function in (_named(functions, at[1]) if at[1] else functions)
        if function.start_line <= line <= function.end_line
    ]
    return sorted(around, key=lambda function: function.end_line - function.start_line)[:1]


def _named(functions: Sequence[Function], name: str) -> list[Function]:
    exact = [function for function in functions if function.name == name]
    ends = tuple(separator + name for separator in (".", "::", "#"))
    return exact or [function for function in functions if function.name.endswith(ends)]


def _listed(functions: Sequence[Function]) -> str:
    names = [f"{function.name}@{function.start_line}" for function in functions]
    more = len(names) - _MOST_CANDIDATES
    return ", ".join(names[:_MOST_CANDIDATES]) + (f" and {more} more" if more > 0 else "")
