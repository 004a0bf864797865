"""Training the method for a project. scikit-learn is loaded as late as it can be."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from defectscan.datasets import Dataset
from defectscan.errors import UserError
from defectscan.features import feature_matrix
from defectscan.labels.evidence import gather, unlabelled
from defectscan.labels.file import LabelFile, parse_labels
from defectscan.labels.matching import match_file, warnings_for
from defectscan.labels.mine import DEFAULT_FIXES, new_labels, read_findings
from defectscan.labels.present import judged_rows
from defectscan.labels.stored import project_labels
from defectscan.learn.tables import bundled_tables, read_tables
from defectscan.model.manifest import DEFAULT_METHOD
from defectscan.model.outcomes import Training
from defectscan.model.store import bundled_model, known_method
from defectscan.pipeline.project import Project
from defectscan.records import Progress, Survey
from defectscan.spreadsheet import read_bytes
from defectscan.storage import LABEL_FILE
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


class Material(NamedTuple):
    labels: LabelFile
    # Empty for the bundled ones.
    tables: Sequence[Dataset] = ()


def read_material(project: Project, options: TrainOptions) -> Material:
    """Read before the long work, so that a bad file is refused at once."""
    if options.labels and not options.labels.exists():
        raise UserError(f"{options.labels} does not exist. Give a CSV file of labels.")
    named = options.labels and parse_labels(read_bytes(options.labels), str(options.labels))
    return Material(named or project_labels(project), read_tables(options.datasets))


def material_at(project: Project, options: TrainOptions, progress: Progress) -> Material:
    """For a past revision, only the labels that it holds are known to have seen nothing later."""
    if project.is_past:
        labels = parse_labels(project.tree.read_project_file(LABEL_FILE) or b"", LABEL_FILE)
    else:
        labels = project_labels(project)
    if options.mine:
        found = read_findings(project, DEFAULT_FIXES, progress)
        mined = new_labels(project, labels.labels, found, progress)
        # A label is known by its line, and these stand on none.
        numbered = (label._replace(line=-number) for number, label in enumerate(mined, 1))
        labels = labels._replace(labels=(*labels.labels, *numbered))
    return Material(labels)


def train_method(
    project: Project, found: Survey, material: Material, options: TrainOptions, progress: Progress
) -> Training:
    """Warnings are in the model's notes."""
    labels, tables = material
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
        commit=repository.find_commit(project.revision or "HEAD")
        if (repository := project.repository)
        else None,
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
    model = training.model._replace(notes=tuple(notes))
    return training._replace(model=model, judged=judged_rows(found.files, matches))
