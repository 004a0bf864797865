"""Deciding, file by file, what is measured and what is left out."""

from collections.abc import Sequence

from defectscan.config import Config, compile_patterns
from defectscan.discovery.attributes import Attributes
from defectscan.discovery.conventions import GENERATED, TEST, kind_by_content, kind_by_name
from defectscan.discovery.trees import Tree

EXCLUDED = "excluded"
LINK = "link"


class Selection:
    """The rules for one project. Each method gives the reason to leave a file out, or None."""

    def __init__(
        self, tree: Tree, config: Config, exclude: Sequence[str] = (), include_tests: bool = False
    ) -> None:
        """`tree` holds the `.gitattributes`. `exclude` is the command line's, which beats all."""
        self.include_tests = include_tests or config.include_tests
        self._attributes = Attributes(tree)
        self._exclude_now = compile_patterns(exclude, "--exclude")
        self._include = compile_patterns(config.include, "include")
        self._exclude = compile_patterns(config.exclude, "exclude")

    def by_name(self, path: str) -> str | None:
        if self._exclude_now and self._exclude_now.match_file(path):
            return EXCLUDED
        if self._is_included(path):
            return None
        if self._exclude and self._exclude.match_file(path):
            return EXCLUDED
        attributes = self._attributes.of(path)
        for kind, applies in attributes.items():
            if applies:
                return kind
        guess = kind_by_name(path)
        if guess is None or attributes.get(guess) is False:
            return None
        return None if guess == TEST and self.include_tests else guess

    def by_content(self, path: str, data: bytes) -> str | None:
        kind = kind_by_content(path, data)
        if kind and (self._is_included(path) or self._attributes.of(path).get(GENERATED) is False):
            return None
        return kind

    def _is_included(self, path: str) -> bool:
        return bool(self._include) and self._include.match_file(path)
