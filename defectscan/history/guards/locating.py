"""Where a test of an earlier version stands in a tree, though it was moved, renamed or edited."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from defectscan.discovery.trees import Tree
from defectscan.errors import UnmeasurableError
from defectscan.history.guards.frameworks import frameworks_of
from defectscan.history.guards.outline import SuiteOutline
from defectscan.history.guards.records import Definition, NamedTest
from defectscan.history.guards.versions import Versions, is_named_for_tests, outline_of
from defectscan.metrics.limits import MAX_BYTES

# How alike two tests must be to be one, if they have one name and if they do not.
_ALIKE_WITH_NAME, _ALIKE = 0.2, 0.6
# A name of so many letters that only one test has is that test's, whatever became of its code.
_TELLING_NAME = 20
_MOST_NAMESAKES = 20
_RECENT_FILES = 64
_WORD = re.compile(r"\w+")
_NAME_NOISE = re.compile(r"^(?:disabled_)?(?:test|should)?|[\W_]+")


class Found(NamedTuple):
    path: str
    definition: Definition

    @property
    def named(self) -> NamedTest:
        return NamedTest(self.path, self.definition.name, self.definition.line)


class Locator:
    """Most tests are where they were. The other files are read only for one that is not."""

    def __init__(self, tree: Tree, versions: Versions, likely_paths: Iterable[str]) -> None:
        self._tree = tree
        self._versions = versions
        self._files = versions.in_tree(tree, likely_paths)
        self.outline = lru_cache(_RECENT_FILES)(self._read_outline)

    def tests_of(self, path: str) -> list[Definition]:
        if path not in self._files:
            self._files[path] = self._versions.in_tree(self._tree, [path]).get(path, [])
        return self._files[path]

    def find(
        self, path: str, test: Definition, read_old: Callable[[], SuiteOutline]
    ) -> Found | None:
        """`read_old` gives the version of the file `path` that `test` is from."""
        same = [each for each in self.tests_of(path) if each.key == test.key]
        if same := [each for each in same if each.digest == test.digest] or same:
            return Found(path, min(same, key=lambda each: abs(each.line - test.line)))
        with suppress(UnmeasurableError):
            return self._search(path, test, read_old())
        return None

    def _search(self, path: str, test: Definition, old: SuiteOutline) -> Found | None:
        code = _word_pairs(old.text_of(test))
        # A test that stood beside it then is another test, however alike the two are.
        siblings = {each.key for each in old.definitions} - {test.key}
        names = {_plain(each.name) for each in old.definitions}

        def most_alike(candidates: Iterable[Found], least: float) -> Found | None:
            scored = [
                (
                    _likeness(code, _word_pairs(self.outline(each.path).text_of(each.definition))),
                    each,
                )
                for each in candidates
                if each.definition.is_group == test.is_group and each.definition.key not in siblings
            ]
            likeness, best = max(scored, key=lambda pair: pair[0], default=(0, None))
            return best if likeness >= least else None

        def with_new_names(file: str) -> list[Found]:
            return [Found(file, e) for e in self.tests_of(file) if _plain(e.name) not in names]

        name = _plain(test.name)
        here = [Found(path, each) for each in self.tests_of(path) if _plain(each.name) == name]
        is_only = sum(_plain(each.name) == name for each in old.definitions) == 1
        if found := most_alike(here, 0 if is_only else _ALIKE) or most_alike(
            with_new_names(path), _ALIKE
        ):
            return found
        elsewhere = [each for each in self._by_name.get(name, ()) if each.path != path]
        # Those that share a file's name, a group or the code come first, if there are very many.
        elsewhere.sort(key=lambda each: _distance(each, path, test))
        is_telling = is_only and len(elsewhere) == 1 and len(name) >= _TELLING_NAME
        least = 0 if is_telling else _ALIKE_WITH_NAME if len(elsewhere) == 1 else _ALIKE / 2
        if found := most_alike(elsewhere[:_MOST_NAMESAKES], least):
            return found
        heir = None if self.tests_of(path) else self._heir(path, names)
        return most_alike(with_new_names(heir), _ALIKE) if heir else None

    def _heir(self, path: str, names: set[str]) -> str | None:
        """The file that took over most tests of one that is gone, or else the one of its name."""
        shared: dict[str, float] = defaultdict(float)
        for name in names:
            for each in self._by_name.get(name, ()):
                shared[each.path] += 1 / len(self._by_name[name])
        for other in self._files:
            if other != path and posixpath.basename(other) == posixpath.basename(path):
                shared[other] += 0.5
        return max(sorted(shared), key=shared.__getitem__, default=None)

    @cached_property
    def _by_name(self) -> dict[str, list[Found]]:
        paths = [
            path
            for path in self._tree.paths
            if path not in self._files
            and (path.endswith(".rs") or (is_named_for_tests(path) and frameworks_of(path)))
        ]
        self._files |= self._versions.in_tree(self._tree, paths)
        found = defaultdict(list)
        for path in sorted(self._files):
            for each in self._files[path]:
                found[_plain(each.name)].append(Found(path, each))
        return found

    def _read_outline(self, path: str) -> SuiteOutline:
        return outline_of(path, self._tree.read(path, MAX_BYTES))


def _plain(name: str) -> str:
    """`testEmptyCart`, `test_empty_cart` and 'empty cart' are one name in three frameworks."""
    return _NAME_NOISE.sub("", name.lower())


def _distance(found: Found, path: str, test: Definition) -> tuple[bool, bool, bool]:
    return (
        found.definition.digest != test.digest,
        posixpath.basename(found.path) != posixpath.basename(path),
        found.definition.scope != test.scope,
    )


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(_WORD.findall(text)))


def _likeness(old: set[tuple[str, str]], new: set[tuple[str, str]]) -> float:
    return 2 * len(old & new) / (len(old) + len(new) or 1)
