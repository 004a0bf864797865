"""What `.gitattributes` says is generated or vendored. It is read from any tree, git or not."""

import re
from typing import NamedTuple

import webencodings

from defectscan.discovery.conventions import GENERATED, VENDORED
from defectscan.discovery.patterns import GitPattern, git_pattern
from defectscan.discovery.trees import Tree
from defectscan.errors import UnmeasurableError

_KINDS = {
    "linguist-generated": GENERATED,
    "gitlab-generated": GENERATED,
    "linguist-vendored": VENDORED,
}
_LINE = re.compile(r'\s*(?:"([^"]*)"|([^#!\s]\S*))\s+(.*)')
_MAX_BYTES = 1 << 20


class _Rule(NamedTuple):
    folder: str
    pattern: GitPattern
    kind: str
    # None, for `!attribute`, takes back what an earlier line said.
    value: bool | None


class Attributes:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._rules: dict[str, list[_Rule]] = {}

    def of(self, path: str) -> dict[str, bool | None]:
        """For GENERATED and VENDORED, whether the project says that this file is, or is not."""
        return {
            rule.kind: rule.value
            for rule in self._rules_for(path[: path.rfind("/") + 1])
            if rule.pattern.matches(path.removeprefix(rule.folder))
        }

    def _rules_for(self, folder: str) -> list[_Rule]:
        """The rules that hold in a folder, those that win last."""
        if folder not in self._rules:
            rules: list[_Rule] = []
            for above in ["", *(folder[: slash.end()] for slash in re.finditer("/", folder))]:
                if above not in self._rules:
                    self._rules[above] = rules + self._read(above)
                rules = self._rules[above]
        return self._rules[folder]

    def _read(self, folder: str) -> list[_Rule]:
        path = f"{folder}.gitattributes"
        try:
            data = self._tree.read(path, _MAX_BYTES) if self._tree.has(path) else b""
        except UnmeasurableError:
            return []
        rules = []
        for line in webencodings.decode(data, "utf-8")[0].splitlines():
            if not (parts := _LINE.match(line)):
                continue
            for attribute in parts[3].split():
                name, _, setting = attribute.lstrip("-!").partition("=")
                if name in _KINDS and (pattern := git_pattern(parts[1] or parts[2] or "")):
                    is_set = not attribute.startswith("-") and setting != "false"
                    value = None if attribute.startswith("!") else is_set
                    rules.append(_Rule(folder, pattern, _KINDS[name], value))
        return rules
