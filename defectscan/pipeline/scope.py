"""The paths that a user gave to `scan` or `metrics`, and the part of a survey that they cover."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.pipeline.project import (
    DEFAULTS,
    Options,
    Project,
    locate_project,
    open_project,
    require_path,
)
from defectscan.pipeline.survey import language_in, survey, survey_named
from defectscan.records import Omission, Progress, Survey

_WAYS_BACK = {"test": "Add --include-tests", "excluded": "Loosen 'exclude'"}


class Scope(NamedTuple):
    project: Project
    typed: Sequence[Path]
    # From the root. A folder ends in `/`, and the root is ''.
    folders: tuple[str, ...]
    files: frozenset[str]

    def holds(self, path: str) -> bool:
        return path in self.files or path.startswith(self.folders)

    @property
    def paths(self) -> list[str]:
        """Its files, but for named ones that git ignores."""
        listed = self.project.tree.paths if self.folders else sorted(self.files)
        return list(filter(self.holds, listed))

    @property
    def to_measure(self) -> tuple[str, ...] | None:
        """None for the whole project, so that a file has one risk however it is asked for."""
        return None if self.project.is_whole else tuple(self.paths)


@contextmanager
def open_scope(
    paths: Sequence[Path], revision: str | None = None, options: Options = DEFAULTS
) -> Iterator[Scope]:
    """With no path, the scope is the current folder."""
    with open_project(common_path(paths), revision, options) as project:
        yield scope_of(project, paths or [Path()], revision)


def scope_of(project: Project, typed: Sequence[Path], revision: str | None = None) -> Scope:
    """`revision` is the project's, as the user typed it."""
    for path in typed if revision is None else ():
        require_path(path)
    if project.repository is None and len(typed) > 1:
        _refuse_repositories(typed)
    relative = [project.relative(_through_link(path)) for path in typed]
    files = frozenset(filter(project.tree.has, relative))
    folders = tuple(f"{path}/" if path else "" for path in relative if path not in files)
    for found, given in zip(relative, typed, strict=True):
        if revision and found and not _is_in(project, found):
            raise UserError(f"{given} does not exist in '{revision}'.")
    return Scope(project, typed, folders, files)


def survey_paths(
    paths: Sequence[Path], revision: str | None, options: Options, progress: Progress
) -> Survey:
    """The source files under `paths`, and no others of the project."""
    with open_scope(paths, revision, options) as scope:
        return narrow(survey(scope.project, progress, scope.paths), scope)


def narrow(found: Survey, scope: Scope) -> Survey:
    """What the scope holds of `found`, with the named files that a rule had left out."""
    tried = {file.path for file in found.files} | {omission.path for omission in found.skipped}
    named = survey_named(scope.project, scope.files - tried)
    tree = scope.project.tree
    others = [Omission(path, "not source") for path in scope.files if not language_in(tree, path)]
    files = [file for file in (*found.files, *named.files) if scope.holds(file.path)]
    unlisted = tree.unlisted if scope.folders else []
    skipped = [
        each for each in {*found.skipped, *named.skipped, *unlisted} if scope.holds(each.path)
    ]
    left_out = [o for o in found.left_out if scope.holds(o.path) and o.path not in scope.files]
    narrowed = Survey(
        tuple(sorted(files)), tuple(sorted(skipped)), tuple(sorted(left_out + others))
    )
    languages = (language_in(tree, omission.path) for omission in skipped)
    if not files and not any(language and language.readable for language in languages):
        raise _no_source(scope, narrowed)
    return narrowed


def common_path(paths: Sequence[Path]) -> Path:
    """The path that holds all of these. With none, it is the current folder."""
    if len(paths) < 2:
        return Path(*paths)
    try:
        return Path(os.path.commonpath(map(os.path.abspath, paths)))
    except ValueError as error:
        raise UserError("The paths are on different drives. Give one project at a time.") from error


def _through_link(path: Path) -> Path:
    """A link to a folder, given by name, stands for that folder."""
    return Path(os.path.realpath(path)) if os.path.isdir(path) else path


def _is_in(project: Project, path: str) -> bool:
    return project.tree.has(path) or any(each.startswith(f"{path}/") for each in project.tree.paths)


def _refuse_repositories(paths: Sequence[Path]) -> None:
    """Paths of several repositories meet in a plain folder, which has the history of none."""
    for path in paths:
        if (own := locate_project(path)).repository:
            raise UserError(
                f"{path} is in the repository at {own.root}, and another path is not. "
                "Give one project at a time."
            )


def _no_source(scope: Scope, found: Survey) -> UserError:
    where = ", ".join(str(path) if path != Path() else "this folder" for path in scope.typed)
    reasons = Counter(omission.reason for omission in (*found.left_out, *found.skipped))
    message = f"There is no source to measure in {where}."
    if reasons:
        listed = ", ".join(f"{count:,} ({reason})" for reason, count in reasons.most_common())
        message += f" Files passed over: {listed}."
    if found.left_out and (reason := reasons.most_common(1)[0][0]) != "not source":
        return UserError(f"{message} {_WAYS_BACK.get(reason, 'Name a file')} to measure them.")
    return UserError(f"{message} Give a folder or a file in a language that defectscan reads.")
