"""Finding the code that each label names, in the work tree or in the commit that it pins."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.git.objects import Entry, list_revision
from defectscan.git.repository import GitError
from defectscan.history.versions import Blob, measure_blobs, measure_paths
from defectscan.labels.evidence import Match, settle
from defectscan.labels.file import Label, LabelFile, folded
from defectscan.pipeline.locate import find_function
from defectscan.pipeline.project import Project, require_repository
from defectscan.records import Function, Progress, SourceFile, no_progress
from defectscan.wording import counted

_FULL_ID = re.compile(r"[0-9a-f]{40}")
_MOST_PATHSPECS = 50
_MOST_WARNINGS = 20


class Matching(NamedTuple):
    # Each version of a function is in one of these.
    matches: list[Match]
    # Why the label on each other line is not used.
    unused: dict[int, str]


def match_file(project: Project, file: LabelFile, progress: Progress = no_progress) -> Matching:
    found = match_labels(project, file.labels, progress)
    matches, overruled = settle(found.matches)
    unused = {line: f"Line {winner} labels the same code." for line, winner in overruled.items()}
    return Matching(matches, dict(sorted((found.unused | unused).items())))


def warnings_for(file: LabelFile, unused: dict[int, str]) -> list[str]:
    warnings = [f"{file.name}, line {line} is not used: {why}" for line, why in unused.items()]
    if (more := len(warnings) - _MOST_WARNINGS) > 0:
        warnings[_MOST_WARNINGS:] = [f"And {more:,} more. 'defectscan label list' shows them all."]
    if file.undecided:
        warnings.append(
            f"{file.name} has {counted(len(file.undecided), 'row')} with no label, the first on "
            f"line {file.undecided[0]}. Write 'defective' or 'clean' to use one."
        )
    return warnings


def match_labels(
    project: Project,
    labels: Sequence[Label],
    progress: Progress = no_progress,
) -> Matching:
    """Every label's functions, before any conflict between labels is settled."""
    wanted: dict[str, set[str]] = defaultdict(set)
    for label in labels:
        wanted[label.commit].add(label.path)
    files = _read_files(project, wanted, progress)
    matches, unused = [], {}
    for label in labels:
        try:
            file = files[label.commit, label.path]
            if isinstance(file, str):
                raise UserError(file)
            matches.append(
                Match(label._replace(path=file.path), functions_of(file, label.function))
            )
        except UserError as error:
            unused[label.line] = str(error)
    return Matching(matches, unused)


def functions_of(file: SourceFile, name: str) -> tuple[Function, ...]:
    """The function of that name, in any letter case if need be. With no name, all of them."""
    if not name:
        if functions := tuple(function for function in file.functions if not function.is_test):
            return functions
        raise UserError(f"{file.path} has no function to learn from.")
    try:
        return (find_function(file, name),)
    except UserError:
        alike = [function for function in file.functions if folded(function.name) == folded(name)]
        if len(alike) != 1:
            raise
        return tuple(alike)


def tidy_path(project: Project, typed: str) -> str:
    """A path from the label file, as git would spell it."""
    path = posixpath.normpath(typed.replace("\\", "/"))
    if os.path.isabs(path) and Path(path).is_relative_to(project.root):
        return Path(path).relative_to(project.root).as_posix()
    return path


def _read_files(
    project: Project, wanted: dict[str, set[str]], progress: Progress
) -> dict[tuple[str, str], SourceFile | str]:
    """For each commit and path as labels spell them, the file, or why there is none."""
    files: dict[tuple[str, str], SourceFile | str] = {}
    blobs: dict[tuple[str, str], Blob] = {}
    for done, (commit, spellings) in enumerate(wanted.items()):
        progress("Finding labelled code", done, len(wanted))
        try:
            entries = _list(project, commit, spellings) if commit else {}
        except UserError as error:
            files |= {(commit, typed): str(error) for typed in spellings}
            continue
        index = _Paths(project, entries if commit else None)
        paths = {typed: path for typed in spellings if (path := index.find(typed))}
        where = f"commit {commit[:12]}" if commit else "the project"
        files |= {(commit, t): f"There is no file {t} in {where}." for t in spellings - set(paths)}
        if commit:
            blobs |= {(commit, typed): Blob(path, entries[path]) for typed, path in paths.items()}
        else:
            current = measure_paths(project, {path: path for path in paths.values()})
            files |= {(commit, typed): current[path] for typed, path in paths.items()}
    measured = measure_blobs(project, blobs.values(), progress)
    return files | {key: measured[blob] for key, blob in blobs.items()}


def _list(project: Project, reference: str, paths: set[str]) -> dict[str, Entry]:
    repository = require_repository(project, "A label with a commit")
    try:
        # Mined labels have a commit each, so the usual case takes one small call to git.
        if _FULL_ID.fullmatch(reference) and len(paths) <= _MOST_PATHSPECS:
            entries = list_revision(repository, reference, sorted(paths))
            if paths <= entries.keys():
                return entries
    except (GitError, OSError):
        pass
    commit = len(reference) < 1000 and repository.find_commit(reference)
    if not commit:
        raise UserError(f"This clone has no commit {reference[:64]}. Fetch it, or label again.")
    return list_revision(repository, commit)


class _Paths:
    """The files of a commit, or with no entries those of the project's tree."""

    def __init__(self, project: Project, entries: dict[str, Entry] | None) -> None:
        self._project = project
        self._entries = entries

    def find(self, typed: str) -> str | None:
        tidy = tidy_path(self._project, typed)
        if tidy.startswith(("/", "../")):
            return None
        has = self._project.tree.has if self._entries is None else self._entries.__contains__
        # On Linux a backslash may be a part of the name.
        literal = [typed] if typed.replace("\\", "/") == tidy else []
        if exact := next(filter(has, [*literal, tidy]), None):
            return exact
        alike = list(filter(has, self._by_folded.get(folded(tidy), [])))
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _by_folded(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._project.tree.paths if self._entries is None else self._entries:
            paths[folded(path)].append(path)
        return paths
