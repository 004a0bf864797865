"""What is read about one version of a project before it is ranked: its code, history and model."""

from collections.abc import Sequence
from typing import NamedTuple

from defectscan.history.dates import day_of
from defectscan.history.reading import read_history, survey_with_history
from defectscan.history.records import History
from defectscan.model.scoring import Model
from defectscan.model.store import choose_model
from defectscan.pipeline.project import Project
from defectscan.pipeline.survey import package_notes, survey
from defectscan.ranking.evidence import gather_evidence, hardly_any_fix
from defectscan.ranking.order import Ranking
from defectscan.ranking.records import HistorySummary
from defectscan.records import Progress, SourceFile, Survey
from defectscan.storage import MODEL_FILE
from defectscan.wording import counted


class Inputs(NamedTuple):
    survey: Survey
    # None where it was not asked for, or where there is too little of it to use.
    history: History | None
    notes: tuple[str, ...]


def read_inputs(
    project: Project,
    progress: Progress,
    with_history: bool = True,
    paths: Sequence[str] | None = None,
) -> Inputs:
    """Measure the project, and read its history meanwhile."""
    notes = [*project.notes, *(package_notes(project) if project.is_whole else ())]
    if project.repository and not project.revision and project.repository.is_sparse():
        notes.append(
            "This is a sparse checkout, and only its files are ranked. "
            "'defectscan scan --rev HEAD' ranks them all."
        )

    if not (with_history and project.repository):
        return Inputs(survey(project, progress, paths), None, tuple(notes))
    found, history = survey_with_history(project, progress, paths)
    history = _usable_history(history, notes)
    return Inputs(found, history, tuple(notes))


def model_of(project: Project, method: str | None) -> Model:
    """The model to rank with. A past revision gets the one that it holds, not today's."""
    today = project.work_tree
    if not project.is_past:
        return choose_model(today.read_project_file, method)
    model = choose_model(project.tree.read_project_file, method)
    if today.read_project_file(MODEL_FILE) in (None, project.tree.read_project_file(MODEL_FILE)):
        return model
    note = "The project's model of today is not used, since it may have learned from later fixes."
    return model._replace(notes=(note, *model.notes))


def summarise(history: History | None) -> HistorySummary | None:
    if history is None:
        return None
    to_source = history.edits_of_source
    fixes = len({edit.lead.id for edit in to_source if edit.is_fix})
    days = day_of(history.start), day_of(history.now)
    functions_since = day_of(max(history.functions_start, history.start))
    return HistorySummary(history.commit, *days, len(to_source), fixes, functions_since)


def _usable_history(history: History | None, notes: list[str]) -> History | None:
    """The history, or None if there is too little of it to rank by. Any warning joins `notes`."""
    if history is None:
        notes.append("The repository has no commit yet, so the ranking rests on the code alone.")
        return None
    notes += history.notes
    if not any(edit.commit.parents for edit in history.edits):
        notes.append("One commit is no history, so the ranking rests on the code alone.")
        return None
    if (summary := summarise(history)) and hardly_any_fix(history):
        notes.append(
            f"{summary.fixes:,} of {counted(summary.commits, 'commit')} to source count as fixes, "
            "so the ranking leans on the other signals, and the level of the risks is that of "
            "other projects. 'defectscan fixes list --all' says why. Bring in your tracker's bugs "
            "with 'defectscan fixes import', or set 'fix-pattern' to the words that your fixes use."
        )
    return history


class State:
    """A project's inputs and its ranking. A workspace keeps it from one question to the next."""

    def __init__(self, project: Project, inputs: Inputs, extra: Sequence[SourceFile] = ()) -> None:
        self.project, self.inputs = project, inputs
        self.survey, self.history, self.notes = inputs
        self._extra = extra
        self._ranked: tuple[Model, Ranking] | None = None

    def with_extra_files(self, named: Sequence[SourceFile]) -> "State":
        """Add the files that a user named, though a rule leaves them out of the project."""
        own = {file.path for file in self.survey.files}
        if not (extra := [file for file in named if file.path not in own]):
            return self
        history = self.history and read_history(self.project, [*self.survey.files, *extra])
        return State(self.project, self.inputs._replace(history=history), extra)

    def ranking(self, model: Model) -> Ranking:
        """The ranking with no labels and no coverage laid over it. There must be a file."""
        if self._ranked is None or not _is_same(self._ranked[0], model):
            evidence = gather_evidence(self.survey.files, model, self.history, self._extra)
            self._ranked = model, Ranking(evidence)
        return self._ranked[1]


def _is_same(one: Model, other: Model) -> bool:
    """Manifests are enough to compare, since a stored one holds its arrays' checksum."""
    return one.origin == other.origin != "this run" and one.manifest == other.manifest
