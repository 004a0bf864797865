"""Which files the rules left out by their names in the last survey, and what that rested on.

The rules look at other files too, such as `.gitattributes` or a manifest beside a folder. Every
such look is noted, and the choices hold for as long as the trees give the same answers.
"""

import hashlib
from contextlib import suppress
from functools import cached_property
from typing import Any, cast

import msgspec

from defectscan.discovery.selection import Selection
from defectscan.discovery.trees import StoredTree, Tree
from defectscan.errors import UnmeasurableError, UserError
from defectscan.git.repository import for_git
from defectscan.pipeline.project import Project, selection_of

# Raise it with any change to what `Selection.by_name` answers, or to what it asks of a tree.
_VERSION = 2

# The name of one of a tree's methods, and its arguments.
_Question = tuple[str | int, ...]
# By each question that the rules have asked of a tree, a digest of the answer.
_Looks = dict[_Question, bytes]


class _Choices(msgspec.Struct):
    # A digest of the configuration, the options and git's own settings.
    settings: bytes
    # By path, why the file is left out, or None if it is not.
    reasons: dict[str, str | None] = {}
    in_tree: _Looks = {}
    # The configuration of packages is today's, whichever commit the tree holds.
    on_disk: _Looks = {}

    def still_hold(self, project: Project) -> bool:
        """The looks keep their order, so a file that is gone ends this before it is read."""
        return all(
            _digest(_answer(tree, *question)) == known
            for tree, looks in ((project.tree, self.in_tree), (project.work_tree, self.on_disk))
            for question, known in looks.items()
        )


class KnownChoices:
    """A project has one list for its files on disk, and one for the last commit that was read."""

    def __init__(self, project: Project) -> None:
        self._project, cache, settings = project, project.cache, _settings(project)
        is_stored = isinstance(project.tree, StoredTree)
        self._key = f"choices:{_VERSION}:{is_stored:d}:{str(project.root)!a}"
        known: _Choices | None = cache.held.get(self._key)
        if known is None and (packed := cache.get(self._key)):
            known = msgspec.msgpack.decode(packed, type=_Choices)
        if not (known and known.settings == settings and known.still_hold(project)):
            known = _Choices(settings)
        self._known = cache.held[self._key] = known
        self._is_changed = False

    def by_name(self, path: str) -> str | None:
        """As `Selection.by_name`."""
        reasons = self._known.reasons
        if path not in reasons:
            reasons[path], self._is_changed = self.rules.by_name(path), True
        return reasons[path]

    @cached_property
    def rules(self) -> Selection:
        """The project's rules, with each of their looks at a file noted."""
        tree = _NotingTree(self._project.tree, self._known.in_tree)
        on_disk = _NotingTree(self._project.work_tree, self._known.on_disk)
        return selection_of(self._project._replace(tree=tree, on_disk=on_disk))

    def save(self) -> None:
        if self._is_changed:
            for path in self._project.tree.lacking(self._known.reasons):
                del self._known.reasons[path]
            # MessagePack cannot hold a path that is not UTF-8. The list is then made each time.
            with suppress(UnicodeEncodeError):
                self._project.cache.put({self._key: msgspec.msgpack.encode(self._known)})


class _NotingTree(Tree):
    """Passes each question on to a tree, and notes the answer."""

    def __init__(self, tree: Tree, looks: _Looks) -> None:
        self._tree, self._looks, self.repository = tree, looks, tree.repository

    @property
    def paths(self) -> list[str]:
        return self.below("")

    def below(self, folder: str) -> list[str]:
        return cast(list[str], self._ask("below", folder))

    def has(self, path: str) -> bool:
        return bool(self._ask("has", path))

    def is_link(self, path: str) -> bool:
        return bool(self._ask("is_link", path))

    def stamp(self, path: str) -> str | None:
        return cast(str | None, self._ask("stamp", path))

    def read(self, path: str, limit: int) -> bytes:
        return cast(bytes, self._ask("read", path, limit))

    def read_project_file(self, path: str) -> bytes | None:
        return cast(bytes | None, self._ask("read_project_file", path))

    def _ask(self, *question: str | int) -> Any:
        answer = _answer(self._tree, *question)
        if self._looks.setdefault(question, digest := _digest(answer)) != digest:
            # The file was saved between two looks, so no later answer may count as the same.
            self._looks[question] = b""
        if isinstance(answer, Exception):
            raise answer
        return answer


def _answer(tree: Tree, name: str | int, *arguments: str | int) -> object:
    """That a file cannot be read is an answer too."""
    try:
        return getattr(tree, str(name))(*arguments)
    except (UnmeasurableError, UserError) as error:
        return error


def _digest(answer: object) -> bytes:
    if isinstance(answer, list):
        answer = for_git("\0".join(answer))
    return hashlib.sha256(answer).digest() if isinstance(answer, bytes) else ascii(answer).encode()


def _settings(project: Project) -> bytes:
    options, repository = project.options, project.repository
    of_git = repository and (repository.attribute_files(), repository.ignores_case())
    settings = project.config, tuple(options.exclude), options.include_tests, of_git
    return _digest(ascii(settings).encode())
