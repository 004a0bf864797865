"""Labels of Swift, Dart and Scala code whose fingerprint is from before those were read in full."""

import re
from contextlib import suppress
from functools import cache

from defectscan.errors import UnmeasurableError
from defectscan.labels.evidence import Match, spellings
from defectscan.labels.file import Label
from defectscan.labels.fingerprint import Fingerprint
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.project import Project
from defectscan.pipeline.versions import measure_paths
from defectscan.records import Function, SourceFile

_LAST_VERSION_READ_BY_LIZARD = 8
_DIALECTS = ("swift", "dart", "scala")
# lizard's names kept their type parameters and backticks, and had spaces within an operator.
_DROPPED = re.compile(r"(?<=\w)<.*>|`|(?<=[\[\]]) ")


def name_today(path: str, name: str) -> str:
    """The end of today's name for a function that lizard named, such as `Cart::get<T>`."""
    if path.rpartition(".")[2].lower() not in _DIALECTS:
        return name
    return _DROPPED.sub("", name).replace("::", ".")


class FormerDigests:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._read = cache(self._read_file)

    def match(self, label: Label, fingerprint: Fingerprint) -> Match:
        """The fingerprint's functions, with today's name and digest where the code still stands."""
        is_former = fingerprint.version <= _LAST_VERSION_READ_BY_LIZARD
        found, names = self._read(label.path) if is_former else ({}, {})
        functions = []
        for old in fingerprint.functions:
            same = found.get(old.digest, [])
            # A name gained its types, so `Cart::total` and `total` are both `Cart.total` now.
            end = f".{name_today(label.path, old.name)}"
            functions.append(next((f for f in same if f".{f.name}".endswith(end)), [*same, old][0]))
        name = label.function and names.get(functions[0], label.function)
        return Match(label._replace(function=name), tuple(functions))

    def _read_file(self, path: str) -> tuple[dict[int, list[Function]], dict[Function, str]]:
        dialect, tree = path.rpartition(".")[2].lower(), self._project.tree
        if dialect in _DIALECTS and tree.has(path):
            # Imported here, since few projects have such labels.
            from defectscan.metrics.best_effort.former import by_former_digest

            file = measure_paths(self._project, {path: path})[path]
            with suppress(UnmeasurableError):
                if isinstance(file, SourceFile):
                    data = tree.read(path, MAX_BYTES)
                    return by_former_digest(data, dialect, file.functions), spellings(file)
        return {}, {}
