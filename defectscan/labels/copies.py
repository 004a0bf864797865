"""Telling labelled code that moved from a copy of it. A copy once stood beside the original."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache

from defectscan.git.objects import list_revision
from defectscan.git.repository import GitError
from defectscan.labels.file import Label
from defectscan.pipeline.project import Project, require_repository
from defectscan.pipeline.versions import Blob, measure_blobs
from defectscan.records import Function, SourceFile

# How many changes of the labelled file are looked through.
_MOST_STEPS = 10
_MOST_PATHSPECS = 50


def is_judged(function: Function, judged: Function) -> bool:
    """Whether it has the code that was judged. An older label does not know its decorators."""
    return function.digest == judged.digest and judged.decorators in (None, function.decorators)


class EarlierCopies:
    """It asks git only about a label whose code has left its place and is found in another."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._read = cache(self._read_files)
        self._before_last_change = cache(self._find_before_last_change)

    def among(
        self, label: Label, judged: Function, paths: Collection[str]
    ) -> set[tuple[str, str]] | None:
        """The paths and names under which the code stood when the original was last seen.

        It is None where git cannot tell, as in a shallow clone.
        """
        if self._project.repository:
            with suppress(GitError, OSError):
                if commit := self._last_seen(label, judged):
                    files = self._read(commit, *sorted(paths))
                    return {
                        (file.path, function.name)
                        for file in files
                        for function in file.functions
                        if function.digest == judged.digest
                    }
        return None

    def _last_seen(self, label: Label, judged: Function) -> str | None:
        """The newest commit that has the judged code in its place, or else the label's own."""
        repository = require_repository(self._project, "Following labels")
        commit = repository.find_commit(self._project.revision or "HEAD")
        for _ in range(_MOST_STEPS):
            if not commit:
                break
            functions = (f for file in self._read(commit, label.path) for f in file.functions)
            named = (f for f in functions if not label.function or f.answers_to(judged.name))
            if any(is_judged(function, judged) for function in named):
                return commit
            commit = self._before_last_change(commit, label.path)
        return repository.find_commit(label.commit) if 0 < len(label.commit) < 1000 else None

    def _find_before_last_change(self, commit: str, path: str) -> str | None:
        repository = require_repository(self._project, "Following labels")
        last = repository.line("rev-list", "-1", commit, "--", path)
        return repository.find_commit(f"{last}^") if last else None

    def _read_files(self, commit: str, *paths: str) -> list[SourceFile]:
        repository = require_repository(self._project, "Following labels")
        entries = list_revision(repository, commit, paths if len(paths) <= _MOST_PATHSPECS else ())
        blobs = [Blob(path, entries[path]) for path in paths if path in entries]
        measured = measure_blobs(self._project, blobs).values()
        return [file for file in measured if isinstance(file, SourceFile)]
