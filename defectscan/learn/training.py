"""From tables, a project's labels and its other functions to a model that can be stored."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from defectscan.datasets import Dataset, Labels
from defectscan.features import FEATURE_NAMES, Floats
from defectscan.labels.evidence import Evidence
from defectscan.learn.adjustment import adjust
from defectscan.learn.binary import UNLABELLED, balance, mirrored_log
from defectscan.learn.npe_svm import NPESVM
from defectscan.learn.signed import SignedLogistic, signs_of
from defectscan.learn.tables import bundled_tables, reference_functions
from defectscan.learn.tri_ssdpm import TriSSDPM
from defectscan.learn.validation import FOLDS, held_out, is_enough, validate
from defectscan.metrics.version import EXTRACTOR_VERSION
from defectscan.model.formula import Formula
from defectscan.model.manifest import Manifest, Method, Rows, Table
from defectscan.model.outcomes import Training
from defectscan.model.scoring import Model
from defectscan.model.store import bundled_model
from defectscan.quality import auc
from defectscan.records import Progress, no_progress

# A label's weight, as a share of all the tables' rows. The first stands unless cross-validation
# finds another better by the margin.
_LABEL_SHARES = (1 / 200, 1 / 2000, 1 / 50)
_MARGIN = 0.01
# The labels together never weigh more than they would at this many.
_FULL_LABELS = 200


class Lesson(NamedTuple):
    """All that a model learns from."""

    tables: Sequence[Dataset]
    evidence: Evidence
    unlabelled: Floats
    commit: str | None = None


class Fit(NamedTuple):
    formula: Formula
    taken_up: int
    settings: dict[str, float]


def train_model(
    method: Method, lesson: Lesson, seed: int = 0, progress: Progress = no_progress
) -> Training:
    evidence = lesson.evidence
    steps, done = 1 + FOLDS * is_enough(evidence), 0
    progress("Training", done, steps)
    fitted = fit(method, lesson, seed)

    def refit(seen: Evidence) -> Formula:
        nonlocal done
        done += 1
        progress("Cross-validating", done, steps)
        # The SVM's search is most of its time, and a fifth of the labels does not move it.
        tuned = {name: value for name, value in fitted.settings.items() if name in ("C", "gamma")}
        return fit(method, lesson._replace(evidence=seen), seed, **tuned).formula

    validation = None
    if is_enough(evidence):
        validation = validate(refit, evidence, bundled_model(method).formula, seed)
    rows = Rows(
        nasa=sum(len(table.labels) for table in lesson.tables),
        labelled=len(evidence.truth),
        unlabelled=len(lesson.unlabelled),
        taken_up=fitted.taken_up,
    )
    manifest = Manifest(
        method=method,
        extractor_version=EXTRACTOR_VERSION if rows.labelled + rows.unlabelled else None,
        commit=lesson.commit,
        tables=tuple(map(_describe, lesson.tables)),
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
    return Training(model, validation, defective, clean, bool(fitted.settings["adjusted"]))


def fit(method: Method, lesson: Lesson, seed: int, **parameters: Any) -> Fit:
    """`parameters` go to the estimator."""
    features = _aligned(lesson.tables)
    truth = np.concatenate([table.labels for table in lesson.tables])
    evidence, pool = lesson.evidence, lesson.unlabelled
    weight = _label_weight(features, truth, evidence, seed)
    estimator = (TriSSDPM if method == "tri-ssdpm" else NPESVM)(random_state=seed, **parameters)
    # However large the project, its unlabelled functions weigh no more than the tables.
    pool_weight = min(1, len(truth) / max(len(pool), 1))
    estimator.fit(
        np.vstack([features, evidence.features, pool]),
        np.concatenate([truth, evidence.truth, np.full(len(pool), UNLABELLED)]),
        np.concatenate(
            [np.ones(len(truth)), weight * evidence.weights, np.full(len(pool), pool_weight)]
        ),
    )
    plain = estimator.export()
    formula = adjust(plain, evidence, seed)
    settings = {"label_weight": weight, "adjusted": float(formula is not plain)}
    if isinstance(estimator, NPESVM):
        dimension = estimator.embedding_.components_.shape[1]
        settings |= {"dimension": dimension, "C": estimator.svm_.C_, "gamma": estimator.svm_.gamma_}
    return Fit(formula, int(estimator.taken_up_.sum()), settings)


def _aligned(tables: Sequence[Dataset]) -> Floats:
    """The tables' rows, each table moved so that the means of its logarithms are the pooled ones.

    NASA's sets with the larger functions have the fewer defects. Pooled as they are, they make
    size seem to matter less than it does within each of them.
    """
    logarithms = [np.log1p(table.features) for table in tables]
    pooled = np.vstack(logarithms).mean(axis=0)
    moved = np.vstack([each - each.mean(axis=0) + pooled for each in logarithms])
    return np.copysign(np.expm1(np.abs(moved)), moved)


def _label_weight(features: Floats, truth: Labels, evidence: Evidence, seed: int) -> float:
    """How many rows of the tables one label of the user's counts for."""
    crowding = max(1, float(evidence.weights.sum()) / _FULL_LABELS)
    choices = [max(1, len(truth) * share) / crowding for share in _LABEL_SHARES]
    if not is_enough(evidence):
        return choices[0]
    rows = mirrored_log(np.vstack([features, evidence.features]))
    rows = (rows - rows.mean(axis=0)) / np.maximum(rows.std(axis=0), 1e-9)
    truths = np.concatenate([truth, evidence.truth])

    def quality(weight: float) -> float:
        """Of the signed trend alone, which both methods rest on and which is quick to fit."""
        aucs = []
        for fold in held_out(evidence, seed):
            weights = np.concatenate([np.ones(len(truth)), weight * evidence.weights * ~fold])
            trend = SignedLogistic(signs_of(FEATURE_NAMES))
            trend.fit(rows, truths, balance(truths, weights))
            scores = trend.decision_function(rows[len(truth) :][fold])
            aucs.append(auc(evidence.truth[fold], scores))
        return float(np.nanmean(aucs))

    return max(choices, key=lambda weight: quality(weight) + _MARGIN * (weight == choices[0]))


def _describe(table: Dataset) -> Table:
    is_bundled = any(table is own for own in bundled_tables())
    name = table.name.encode(errors="replace").decode()
    return Table(name, len(table.labels), int(table.labels.sum()), is_bundled)
