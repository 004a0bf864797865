"""From labels and the functions that they name to weighted rows for training."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from defectscan.features import Floats, feature_matrix
from defectscan.labels.file import Label
from defectscan.records import Function, SourceFile

# About half of the commits that call themselves fixes mend no bug (Herbold and others, 2022).
MINED_WEIGHT = 0.5


class LabelledVersion(NamedTuple):
    """A function as it was written at some time. Comments and layout make no new version."""

    path: str
    name: str
    digest: int
    decorators: int | None


class Match(NamedTuple):
    """A label, with its path as the project spells it, and the functions that it names."""

    label: Label
    functions: tuple[Function, ...]

    @property
    def versions(self) -> list[LabelledVersion]:
        return [version_of(self.label.path, function) for function in self.functions]


class LabelledRows(NamedTuple):
    """One row for each labelled function."""

    features: Floats
    truth: NDArray[np.int64]
    # 1 for a function that a user labelled.
    weights: Floats
    mined: NDArray[np.bool_]
    # Numbers that rows share if they come from one label, one named thing, and one file.
    labels: NDArray[np.int64]
    subjects: NDArray[np.int64]
    files: NDArray[np.int64]

    def take(self, rows: NDArray[np.bool_] | NDArray[np.int64]) -> "LabelledRows":
        return LabelledRows._make(column[rows] for column in self)


def version_of(path: str, function: Function) -> LabelledVersion:
    return LabelledVersion(path, function.name, function.digest, function.decorators)


def settle(matches: Sequence[Match]) -> tuple[list[Match], dict[int, int]]:
    """Leave each version one label. Also gives, for each line that lost all, the winner's line.

    A user's label beats a mined one, a function's beats a file's, and a later one an earlier.
    """
    owners: dict[LabelledVersion, int] = {}
    settled, overruled = [], {}
    for match in sorted(
        matches, key=lambda m: (m.label.mined, not m.label.function, -m.label.line)
    ):
        line, versions = match.label.line, match.versions
        own = [owners.setdefault(version, line) == line for version in versions]
        if functions := tuple(f for f, kept in zip(match.functions, own, strict=True) if kept):
            settled.append(match._replace(functions=functions))
        else:
            overruled[line] = owners[versions[0]]
    return sorted(settled, key=lambda match: match.label.line), overruled


def gather(matches: Sequence[Match], risk: Callable[[Floats], Floats]) -> LabelledRows:
    """`matches` are settled. A defective file is one label, shared out by `risk`."""
    # In an order of their own, so that sorting the label file does not change the model.
    matches = sorted(matches, key=lambda match: [each[:3] for each in match.versions])
    sizes = [len(match.functions) for match in matches]

    def for_each_row(values: Iterable[int]) -> NDArray[np.int64]:
        return np.repeat(np.fromiter(values, np.int64), sizes)

    features = feature_matrix([f.counts for match in matches for f in match.functions])
    labels = for_each_row(range(len(matches)))
    truth = for_each_row(match.label.defective for match in matches)
    risks = risk(features)
    weights = np.where(truth, risks / np.bincount(labels, risks)[labels], 1.0)
    mined = for_each_row(match.label.mined for match in matches) > 0
    weights *= np.where(mined, MINED_WEIGHT, 1.0)
    names = [(m.label.path, m.label.function and m.functions[0].name) for m in matches]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    subjects = for_each_row(map(numbers.__getitem__, names))
    files = for_each_row(np.unique([path for path, _ in names], return_inverse=True)[1])
    return LabelledRows(features, truth, weights, mined, labels, subjects, files)


NO_ROWS = gather([], lambda features: features[:, 0])


def unlabelled(
    files: Iterable[SourceFile], matches: Iterable[Match]
) -> list[tuple[SourceFile, Function]]:
    labelled = {version for match in matches for version in match.versions}
    return [
        (file, function)
        for file in files
        for function in file.functions
        if version_of(file.path, function) not in labelled
    ]


def spellings(file: SourceFile) -> dict[Function, str]:
    """The name that picks each function out in its file."""
    uses = Counter(function.name for function in file.functions)
    return {f: f"{f.name}@{f.start_line}" if uses[f.name] > 1 else f.name for f in file.functions}
