"""What `.gitattributes` says is generated or vendored, as `git check-attr` would answer.

git itself can answer for a commit only from version 2.40 on, and never for a plain folder.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import webencodings

from defectscan.discovery.conventions import GENERATED, VENDORED
from defectscan.discovery.folders import folders_down_to
from defectscan.discovery.patterns import GitPattern, git_pattern
from defectscan.discovery.trees import Tree
from defectscan.errors import UserError
from defectscan.git.repository import from_git

_KINDS = {
    "linguist-generated": GENERATED,
    "gitlab-generated": GENERATED,
    "linguist-vendored": VENDORED,
}
_LINE = re.compile(r'[ \t]*(?:"((?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*)"|([^#\s][^ \t]*))(.*)')
_SETTING = re.compile(r"([-!]?)([\w.][-\w.]*)(?:=(.*))?", re.ASCII)
_MACRO = "[attr]"

# True for `name`, False for `-name`, the text of `name=text`, and None for `!name`.
_Value = bool | str | None
_Settings = list[tuple[str, _Value]]


class _Rule(NamedTuple):
    folder: str
    pattern: GitPattern
    settings: _Settings


class Attributes:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        repository = tree.repository
        users, clones = repository.attribute_files() if repository else (b"", b"")
        self._ignore_case = bool(repository and repository.ignores_case())
        roots = self._read("")
        self._macros = {
            pattern.removeprefix(_MACRO): settings
            for data in (users, roots, clones)
            for pattern, settings in _lines(data)
            if pattern.startswith(_MACRO)
        }
        # Those that win come last, and the clone's own `info/attributes` wins over all.
        self._rules = {"": self._parse("", users) + self._parse("", roots)}
        self._last_rules = self._parse("", clones)

    def of(self, path: str) -> dict[str, bool]:
        """For GENERATED and VENDORED, whether the file is or is not, where the project says so."""
        values: dict[str, _Value] = {}
        for rule in reversed(self._rules_for(path[: path.rfind("/") + 1]) + self._last_rules):
            if rule.pattern.matches(path.removeprefix(rule.folder)):
                self._fill(values, rule.settings)
        said: dict[str, bool] = {}
        for name, kind in _KINDS.items():
            if values.get(name) is not None:
                said[kind] = said.get(kind) or values[name] not in (False, "false")
        return said

    def _fill(self, values: dict[str, _Value], settings: _Settings) -> None:
        pending = list(settings)
        while pending:
            name, value = pending.pop()
            if name not in values:
                values[name] = value
                pending += self._macros.get(name, []) if value is True else []

    def _rules_for(self, folder: str) -> list[_Rule]:
        if folder not in self._rules:
            for parent, name in folders_down_to(folder):
                if (own := f"{parent}{name}/") not in self._rules:
                    self._rules[own] = self._rules[parent] + self._parse(own, self._read(own))
        return self._rules[folder]

    def _read(self, folder: str) -> bytes:
        path = f"{folder}.gitattributes"
        with suppress(UserError):
            data = self._tree.read_project_file(path)
            if data and not (self._tree.has(path) and self._tree.is_link(path)):
                return data
        return b""

    def _parse(self, folder: str, data: bytes) -> list[_Rule]:
        return [
            _Rule(folder, pattern, settings)
            for text, settings in _lines(data)
            if any(name in _KINDS or name in self._macros for name, _ in settings)
            if not text.startswith(("!", _MACRO))
            if (pattern := git_pattern(text, self._ignore_case))
        ]


def _lines(data: bytes) -> Iterator[tuple[str, _Settings]]:
    """Each line's pattern and settings. git drops a line that has one invalid name."""
    if not data:
        return
    for line in re.split(r"[\r\n]", webencodings.decode(data, "utf-8")[0]):
        if not (parts := _LINE.match(line)):
            continue
        found = [_SETTING.fullmatch(word) for word in parts[3].split()]
        if all(found):
            settings = [(each[2], _value(each[1], each[3])) for each in found if each]
            yield parts[2] or _unquoted(parts[1]), settings


def _value(sign: str, text: str | None) -> _Value:
    if sign:
        return False if sign == "-" else None
    return True if text is None else text


def _unquoted(text: str) -> str:
    """Between quotes, a path has the escapes of C, and each octal one stands for a byte."""
    return from_git(codecs.decode(text.encode(), "unicode_escape").encode("latin-1"))
