"""Training a model: the fit, its cross-validation, and the manifest that records both."""

import numpy as np

from defectscan.datasets import Dataset
from defectscan.labels.evidence import LabelledRows
from defectscan.learn.fitting import TrainingData, fit_with_labels, fit_without_labels
from defectscan.learn.tables import bundled_tables, reference_functions
from defectscan.learn.validation import FOLDS, is_enough, validate
from defectscan.metrics.version import EXTRACTOR_VERSION
from defectscan.model.formula import Formula
from defectscan.model.manifest import Manifest, Method, Rows, Table
from defectscan.model.outcomes import Training
from defectscan.model.scoring import Model
from defectscan.model.store import bundled_model
from defectscan.records import Progress, no_progress


def train_model(
    method: Method, data: TrainingData, seed: int = 0, progress: Progress = no_progress
) -> Training:
    evidence = data.evidence
    steps, done = 1 + FOLDS * is_enough(evidence), 0
    progress("Training", done, steps)
    start = fit_without_labels(method, data, seed)
    fitted = fit_with_labels(method, data, seed, start)

    def refit(seen: LabelledRows) -> Formula:
        nonlocal done
        done += 1
        progress("Cross-validating", done, steps)
        return fit_with_labels(method, data._replace(evidence=seen), seed, start).formula

    validation = None
    if is_enough(evidence):
        validation = validate(refit, evidence, bundled_model(method).formula, seed)
    rows = Rows(
        nasa=sum(len(table.labels) for table in data.tables),
        labelled=len(evidence.truth),
        unlabelled=len(data.unlabelled),
        taken_up=fitted.taken_up,
    )
    manifest = Manifest(
        method=method,
        extractor_version=EXTRACTOR_VERSION if rows.labelled + rows.unlabelled else None,
        commit=data.commit,
        tables=tuple(map(_describe, data.tables)),
        rows=rows,
        seed=seed,
        settings=fitted.settings,
        scores={f"{name}_auc": value for name, value in validation.aucs.items()}
        if validation
        else {},
    )
    reference = np.sort(fitted.formula.log_odds(reference_functions()))
    defective, clean = (len(set(evidence.labels[evidence.truth == label])) for label in (1, 0))
    model = Model(manifest, "this run", fitted.formula, reference)
    by_users = evidence.weights[~evidence.mined].sum() > evidence.weights[evidence.mined].sum()
    return Training(model, validation, defective, clean, fitted.is_adjusted, bool(by_users))


def _describe(table: Dataset) -> Table:
    is_bundled = any(table is own for own in bundled_tables())
    name = table.name.encode(errors="replace").decode()
    return Table(name, len(table.labels), int(table.labels.sum()), is_bundled)
