"""The label file of a project, which a sparse checkout may hold in git's index alone."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from defectscan.labels.file import Label, LabelFile, edited, parse_labels
from defectscan.pipeline.project import Project
from defectscan.pipeline.stored import StoredFile, editing_stored, read_stored
from defectscan.storage import LABEL_FILE


class LabelEditor(NamedTuple):
    file: LabelFile
    stored: StoredFile

    def write(self, put: Sequence[Label] = (), drop: Collection[int] = ()) -> None:
        self.stored.write(edited(self.file, put, drop))


def project_labels(project: Project) -> LabelFile:
    return parse_labels(read_stored(project, LABEL_FILE).data or b"", LABEL_FILE)


@contextmanager
def editing_labels(project: Project) -> Iterator[LabelEditor]:
    """No other run changes the file meanwhile."""
    with editing_stored(project, LABEL_FILE) as stored:
        yield LabelEditor(parse_labels(stored.data or b"", LABEL_FILE), stored)
