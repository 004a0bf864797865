"""The labels that users gave to the code as it stands, which a scan shows with no training."""

from collections.abc import Iterator, Sequence

from defectscan.labels.evidence import Match, version_of
from defectscan.labels.file import LabelWord, parse_labels
from defectscan.labels.matching import match_file
from defectscan.pipeline.project import Project
from defectscan.records import Function, SourceFile
from defectscan.storage import LABEL_FILE


def present_labels(
    project: Project, data: bytes, files: Sequence[SourceFile]
) -> dict[tuple[str, Function], LabelWord]:
    """What the label file `data` says of the functions of `files`, by path and function."""
    file = parse_labels(data, LABEL_FILE)
    own = file._replace(labels=tuple(label for label in file.labels if not label.mined))
    matches = match_file(project, own, files).matches
    return {(path, function): word for _, path, function, word in _judged(files, matches)}


def judged_rows(files: Sequence[SourceFile], matches: Sequence[Match]) -> dict[int, bool]:
    """Whether a user calls it defective, by a function's place among those of all `files`."""
    return {row: word == "defective" for row, _, _, word in _judged(files, matches)}


def _judged(
    files: Sequence[SourceFile], matches: Sequence[Match]
) -> Iterator[tuple[int, str, Function, LabelWord]]:
    # A defective file does not say which of its functions is at fault.
    words = {
        version: match.label.word
        for match in matches
        if not match.label.mined and (match.label.function or not match.label.defective)
        for version in match.versions
    }
    paths, first = {version.path for version in words}, 0
    for file in files:
        for row, function in enumerate(file.functions if file.path in paths else (), first):
            if word := words.get(version_of(file.path, function)):
                yield row, file.path, function, word
        first += len(file.functions)
