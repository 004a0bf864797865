"""Telling labelled code that moved from a copy of it. A copy once stood beside the original."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from itertools import takewhile
from operator import eq

from defectscan.errors import UserError
from defectscan.git.changes import read_diff, read_disk_diff
from defectscan.git.objects import list_revision
from defectscan.git.repository import Repository
from defectscan.labels.file import Label
from defectscan.pipeline.project import Project, require_repository
from defectscan.pipeline.versions import Blob, measure_blobs, measure_paths
from defectscan.records import Function, SourceFile

# How many changes of the labelled file are looked through, and how many moves of a function.
_MOST_STEPS = 10
_MOST_PATHSPECS = 50

# A file's path, and the name of one of its functions.
_Name = tuple[str, str]


def is_judged(function: Function, judged: Function) -> bool:
    """Whether it has the code that was judged. An older label does not know its decorators."""
    return function.digest == judged.digest and judged.decorators in (None, function.decorators)


def path_likeness(one: str, other: str) -> tuple[int, int]:
    """How many parts two paths share at their end, and how many at their start."""

    def shared(these: list[str], those: list[str]) -> int:
        return sum(takewhile(bool, map(eq, these, those)))

    these, those = one.split("/"), other.split("/")
    return shared(these[::-1], those[::-1]), shared(these, those)


class EarlierCopies:
    """It asks git only about a label whose code has left its place and is found in another."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._read = cache(self._read_files)
        self._before_last_change = cache(self._find_before_last_change)
        self._commits = cache(self._list_commits)
        self._changed_paths = cache(self._list_changed_paths)

    def among(self, label: Label, judged: Function, paths: Collection[str]) -> set[_Name] | None:
        """The functions in `paths` that stood beside the original when it was last seen.

        They may have moved since. It is None where git cannot tell, as in a shallow clone.
        """
        if self._project.repository:
            with suppress(UserError, OSError):
                if seen := self._last_seen(label, judged):
                    then = set(self._holders(judged, seen, paths))
                    newer = self._holders(judged, None, paths).keys() - then
                    return then | {n for n in newer if self._was_a_copy(n, label, judged, seen)}
        return None

    def _was_a_copy(self, name: _Name, label: Label, judged: Function, seen: str) -> bool:
        """Whether a function, followed back move by move, is not the labelled one in `seen`.

        One that was written since that commit was no copy then.
        """
        home = label.path
        # The commit that put the function where `name` says, or None for the project's tree.
        after: str | None = None
        for _ in range(_MOST_STEPS):
            before = f"{after}^" if after else self._project.revision or "HEAD"
            if name not in self._holders(judged, before, [name[0]]):
                if not (sources := self._sources(name, judged, before, after)):
                    break
                # Where nothing tells them apart, it is the original that moved.
                name = max(sorted(sources), key=lambda each: (sources[each], each[0] == home))
            if function := self._holders(judged, seen, [name[0]]).get(name):
                is_named = not label.function or function.answers_to(judged.name)
                return not (name[0] == home and is_named)
            commits = self._commits(seen, before, name[0])
            holds = (each for each in commits if name in self._holders(judged, each, [name[0]]))
            if not (after := next(holds, None)):
                break
        return False

    def _sources(
        self, name: _Name, judged: Function, before: str, after: str | None
    ) -> dict[_Name, tuple[int, ...]]:
        """The functions that a change took away as it added this one, and how like it each is."""
        paths = self._changed_paths(before, after)
        held = self._holders(judged, before, paths)
        gone = held.keys() - self._holders(judged, after, {path for path, _ in held}).keys()
        own = {
            function.digest for file in self._read(after, name[0]) for function in file.functions
        }

        def likeness(other: _Name) -> tuple[int, ...]:
            digests = {f.digest for file in self._read(before, other[0]) for f in file.functions}
            return len(own & digests), *path_likeness(other[0], name[0]), other[1] == name[1]

        return {other: likeness(other) for other in gone}

    def _holders(
        self, judged: Function, commit: str | None, paths: Collection[str]
    ) -> dict[_Name, Function]:
        """The functions with the judged code in a commit, or for None in the project's tree."""
        return {
            (file.path, function.name): function
            for file in self._read(commit, *sorted(paths))
            for function in file.functions
            if function.digest == judged.digest
        }

    def _last_seen(self, label: Label, judged: Function) -> str | None:
        """The newest commit that has the judged code in its place, or else the label's own."""
        repository = self._repository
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
        last = self._repository.line("rev-list", "-1", commit, "--", path)
        return self._repository.find_commit(f"{last}^") if last else None

    def _list_commits(self, seen: str, last: str, path: str) -> list[str]:
        """Those that changed a file, the oldest first."""
        order = ("--topo-order", "--reverse")
        return self._repository.line("rev-list", *order, f"{seen}..{last}", "--", path).split()

    def _list_changed_paths(self, before: str, after: str | None) -> set[str]:
        git = self._repository
        diff = read_diff(git, before, after) if after else read_disk_diff(git, before)
        return {change.old_path for change in diff if change.status != "A"}

    def _read_files(self, commit: str | None, *paths: str) -> list[SourceFile]:
        project = self._project
        measured: Iterable[SourceFile | str]
        if commit and paths:
            few = paths if len(paths) <= _MOST_PATHSPECS else ()
            entries = list_revision(self._repository, commit, few)
            blobs = [Blob(path, entries[path]) for path in paths if path in entries]
            measured = measure_blobs(project, blobs).values()
        else:
            measured = measure_paths(project, {p: p for p in paths if project.tree.has(p)}).values()
        return [file for file in measured if isinstance(file, SourceFile)]

    @property
    def _repository(self) -> Repository:
        return require_repository(self._project, "Following labels")
