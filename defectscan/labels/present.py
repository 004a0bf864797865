"""The labels that users gave to the code as it stands, which a scan shows with no training."""

from collections.abc import Sequence
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.labels.evidence import version_of
from defectscan.labels.file import LABEL_FILE, LabelWord, parse_labels
from defectscan.labels.matching import match_file
from defectscan.pipeline.project import Project
from defectscan.records import Function, SourceFile


class PresentLabels(NamedTuple):
    # By the file's path and the function.
    words: dict[tuple[str, Function], LabelWord]
    notes: tuple[str, ...] = ()


def present_labels(project: Project, files: Sequence[SourceFile]) -> PresentLabels:
    """`files` are of the project's tree. At a revision, only the labels that it holds count."""
    try:
        if (data := project.tree.read_project_file(LABEL_FILE)) is None:
            return PresentLabels({})
        file = parse_labels(data, LABEL_FILE)
        own = file._replace(labels=tuple(label for label in file.labels if not label.mined))
        matches = match_file(project, own, files).matches
    except UserError as error:
        return PresentLabels({}, (f"No label is shown: {error}",))
    # A defective file does not say which of its functions is at fault.
    words = {
        version: match.label.word
        for match in matches
        if match.label.function or not match.label.defective
        for version in match.versions
    }
    paths = {version.path for version in words}
    return PresentLabels(
        {
            (file.path, function): word
            for file in files
            if file.path in paths
            for function in file.functions
            if (word := words.get(version_of(file.path, function)))
        }
    )
