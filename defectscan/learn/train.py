"""Training a project's model. scikit-learn is loaded only once there is something to train."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from defectscan.datasets import Dataset
from defectscan.errors import UserError
from defectscan.features import feature_matrix
from defectscan.labels.evidence import gather, unlabelled
from defectscan.labels.file import LABEL_FILE, LabelFile, parse_labels
from defectscan.labels.matching import match_file, warnings_for
from defectscan.labels.mine import DEFAULT_FIXES, new_labels, read_findings
from defectscan.labels.stored import project_labels
from defectscan.learn.tables import bundled_tables, read_tables
from defectscan.model.manifest import DEFAULT_METHOD
from defectscan.model.outcomes import Training
from defectscan.model.scoring import Model
from defectscan.model.store import MODEL_FILE, bundled_model, choose_model, known_method, save_model
from defectscan.pipeline.project import Project
from defectscan.pipeline.stored import editing_stored, stored_path
from defectscan.pipeline.survey import survey
from defectscan.records import Progress, Survey, no_progress
from defectscan.spreadsheet import read_bytes
from defectscan.wording import counted

# In log-odds, from the safest of NASA's functions to the riskiest. The bundled models span 6.
_FLAT = 0.5


class TrainOptions(NamedTuple):
    method: str | None = None
    # In place of the project's label file, and of the bundled tables.
    labels: Path | None = None
    datasets: Sequence[Path] = ()
    seed: int = 0
    # For a past revision: add the labels that `label mine` would have found then.
    mine: bool = False


def train(project: Project, options: TrainOptions, progress: Progress) -> Training:
    """Train, and store the model unless it is clearly worse. Warnings are in its notes."""
    stored_path(project, MODEL_FILE)
    if options.labels and not options.labels.exists():
        raise UserError(f"{options.labels} does not exist. Give a CSV file of labels.")
    named = options.labels and parse_labels(read_bytes(options.labels), str(options.labels))
    labels = named or project_labels(project)
    tables = read_tables(options.datasets)
    found = survey(project, progress, meanwhile=_load_learners)
    training = _learn(project, found, labels, tables, options, progress)
    if training.is_accepted:
        with editing_stored(project, MODEL_FILE) as old:
            save_model(training.model, project.root / MODEL_FILE, old.data)
    return training


def train_for_scan(
    project: Project, survey: Survey, options: TrainOptions, progress: Progress = no_progress
) -> Model:
    """The model that `train` would leave in use. Nothing is stored."""
    if project.is_past:
        stored = project.tree.read_project_file(LABEL_FILE) or b""
        labels = parse_labels(stored, LABEL_FILE)
    else:
        project = project._replace(revision=None, tree=project.work_tree)
        labels = project_labels(project)
    if options.mine:
        found = read_findings(project, DEFAULT_FIXES, progress)
        mined = new_labels(project, labels.labels, found, progress)
        # A label is known by its line, and these stand on none.
        numbered = (label._replace(line=-number) for number, label in enumerate(mined, 1))
        labels = labels._replace(labels=(*labels.labels, *numbered))
    training = _learn(project, survey, labels, (), options, progress)
    if training.is_accepted:
        return training.model
    old = choose_model(project.tree.read_project_file, options.method)
    note = "On your labels the new model is clearly worse than the bundled one, so it is not used."
    return old._replace(notes=(*training.model.notes, note, *old.notes))


def _load_learners() -> None:
    import defectscan.learn.build  # noqa: F401


def _learn(
    project: Project,
    found: Survey,
    labels: LabelFile,
    tables: Sequence[Dataset],
    options: TrainOptions,
    progress: Progress,
) -> Training:
    if not found.files:
        raise UserError(f"{project.root} holds no source file that defectscan can measure.")
    method = known_method(options.method or DEFAULT_METHOD)
    matches, unused = match_file(project, labels, found.files, progress)
    pool = [function.counts for _, function in unlabelled(found.files, matches)]
    from defectscan.learn.build import train_model
    from defectscan.learn.fitting import TrainingData

    data = TrainingData(
        tables=tables or bundled_tables(),
        evidence=gather(matches, bundled_model().risk),
        unlabelled=feature_matrix(pool),
        commit=project.repository and project.repository.find_commit(project.revision or "HEAD"),
    )
    training = train_model(method, data, options.seed, progress)
    notes = [f"{table.path}: {note}" for table in tables for note in table.notes]
    notes += warnings_for(labels, unused)
    if np.ptp(training.model.reference) < _FLAT:
        notes.append(
            "This model gives all functions nearly the same risk: in what it learned from, "
            "defects do not go with size or complexity. Check which value means defective."
        )
    if found.skipped:
        notes.append(
            f"Training goes without {counted(len(found.skipped), 'file')} that cannot be "
            "measured. 'defectscan scan' lists them."
        )
    return training._replace(model=training.model._replace(notes=tuple(notes)))
