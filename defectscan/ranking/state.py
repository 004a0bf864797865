"""What is known of one version of a project: its survey, its history, and the evidence in them."""

from collections.abc import Sequence

from defectscan.history.reading import read_history
from defectscan.model.scoring import Model
from defectscan.pipeline.project import Project
from defectscan.ranking.evidence import gather_evidence
from defectscan.ranking.inputs import Inputs
from defectscan.ranking.order import Ranking
from defectscan.records import SourceFile


class State:
    """A workspace holds it, so that each part is worked out once for many questions."""

    def __init__(self, project: Project, inputs: Inputs, guests: Sequence[SourceFile] = ()) -> None:
        self.project, self.inputs = project, inputs
        self.survey, self.history, self.notes = inputs
        self._guests = guests
        self._ranked: tuple[Model, Ranking] | None = None

    def with_guests(self, named: Sequence[SourceFile]) -> "State":
        """Add the files that a user named, though a rule leaves them out of the project."""
        own = {file.path for file in self.survey.files}
        if not (guests := [file for file in named if file.path not in own]):
            return self
        history = self.history and read_history(self.project, [*self.survey.files, *guests])
        return State(self.project, self.inputs._replace(history=history), guests)

    def ranking(self, model: Model) -> Ranking:
        """The ranking with no labels and no coverage laid over it. There must be a file."""
        if self._ranked is None or not _is_same(self._ranked[0], model):
            evidence = gather_evidence(self.survey.files, model, self.history, self._guests)
            self._ranked = model, Ranking(evidence)
        return self._ranked[1]


def _is_same(one: Model, other: Model) -> bool:
    """A stored model's manifest holds the checksum of its arrays."""
    return one.origin == other.origin != "this run" and one.manifest == other.manifest
