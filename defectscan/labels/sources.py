"""Reading the files that labels name, in the work tree or in the commits that they pin."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from defectscan.errors import UserError
from defectscan.git.objects import Entry, list_revision
from defectscan.git.repository import GitError
from defectscan.labels.file import Label, folded
from defectscan.labels.renames import renamed_to
from defectscan.pipeline.project import Project, require_repository
from defectscan.pipeline.versions import Blob, measure_blobs, measure_paths
from defectscan.records import Progress, SourceFile

_FULL_ID = re.compile(r"[0-9a-f]{40}")
_MOST_PATHSPECS = 50


def tidy_path(project: Project, typed: str) -> str:
    """A path from the label file, as git would spell it."""
    path = posixpath.normpath(typed.replace("\\", "/"))
    if os.path.isabs(path) and Path(path).is_relative_to(project.root):
        return Path(path).relative_to(project.root).as_posix()
    return path


def read_files(
    project: Project, labels: Iterable[Label], progress: Progress
) -> dict[tuple[str, str], SourceFile | str]:
    """For each commit and path as labels spell them, the file, or why there is none."""
    wanted: dict[str, set[str]] = defaultdict(set)
    for label in labels:
        wanted[label.commit].add(label.path)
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
        raise UserError(
            f"This clone has no commit {reference[:64]}, and the row has no fingerprint. Fetch the "
            "commit, label again, or run any 'label add' in a clone that has it."
        )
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
        if not alike and self._entries is None:
            return renamed_to(self._project, tidy)
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _by_folded(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._project.tree.paths if self._entries is None else self._entries:
            paths[folded(path)].append(path)
        return paths
