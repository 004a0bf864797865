"""Fitting either method to tables, a project's labels and its other functions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.preprocessing import StandardScaler

from defectscan.datasets import Dataset, Labels
from defectscan.features import FEATURE_NAMES, Floats
from defectscan.labels.evidence import LabelledRows
from defectscan.learn.adjustment import adjust
from defectscan.learn.binary import UNLABELLED, balance, mirrored_log
from defectscan.learn.logistic import fit_logistic
from defectscan.learn.npe_svm import NPESVM
from defectscan.learn.signed import SignedLogistic, calibrate, signs_of
from defectscan.learn.tri_ssdpm import TriSSDPM
from defectscan.learn.validation import held_out, is_enough
from defectscan.model.formula import Formula, probability
from defectscan.model.manifest import Method
from defectscan.quality import auc

_ESTIMATORS: dict[Method, type[TriSSDPM | NPESVM]] = {"tri-ssdpm": TriSSDPM, "npe-svm": NPESVM}
# A label's weight, as a share of all the tables' rows. The first stands unless cross-validation
# finds another better by the margin.
_LABEL_SHARES = (1 / 200, 1 / 2000, 1 / 50)
_MARGIN = 0.01
# The labels together never weigh more than they would at this many.
_FULL_LABELS = 200


class TrainingData(NamedTuple):
    """All that a model learns from."""

    tables: Sequence[Dataset]
    evidence: LabelledRows
    unlabelled: Floats
    commit: str | None = None


class Fit(NamedTuple):
    formula: Formula
    taken_up: int
    settings: dict[str, float]
    is_adjusted: bool


def fit_without_labels(method: Method, data: TrainingData, seed: int, **parameters: Any) -> Fit:
    """The start of every training: it searches the SVM's settings, and sets the level of risk.

    No label takes part, so nothing is tuned on labels that later validate the model.
    """
    rows, truth = _aligned(data.tables), np.concatenate([each.labels for each in data.tables])
    estimator = _ESTIMATORS[method](random_state=seed, **parameters)
    return _fit_estimator(estimator, rows, truth, np.empty(0), data.unlabelled)


def fit_with_labels(method: Method, data: TrainingData, seed: int, start: Fit) -> Fit:
    """Labels change the order of functions. Their mean risk stays that of `start`."""
    evidence, pool = data.evidence, data.unlabelled
    if not len(evidence.truth):
        return start
    table_rows = _aligned(data.tables)
    table_truth = np.concatenate([each.labels for each in data.tables])
    rows, truth = np.vstack([table_rows, evidence.features]), np.append(table_truth, evidence.truth)
    weight = _label_weight(rows, truth, evidence, seed)
    searched = {name: start.settings[name] for name in ("C", "gamma") if name in start.settings}
    estimator = _ESTIMATORS[method](random_state=seed).set_params(**searched)
    fitted = _fit_estimator(estimator, rows, truth, weight * evidence.weights, pool)
    formula = adjust(fitted.formula, evidence, pool, seed)
    functions = np.vstack([evidence.features, pool])
    level = probability(start.formula.log_odds(functions))
    shift = fit_logistic(functions[:, :0], level, offset=formula.log_odds(functions)).intercept
    settings = {"label_weight": weight} | fitted.settings
    return Fit(formula.shifted(shift), fitted.taken_up, settings, formula is not fitted.formula)


def _fit_estimator(
    estimator: TriSSDPM | NPESVM, rows: Floats, truth: Labels, label_weights: Floats, pool: Floats
) -> Fit:
    """`rows` are those of the tables, and then one for each of `label_weights`."""
    from_tables = len(truth) - len(label_weights)
    # However large the project, its unlabelled functions weigh no more than the tables.
    pool_weights = np.full(len(pool), from_tables / max(len(pool), from_tables))
    estimator.fit(
        np.vstack([rows, pool]),
        np.append(truth, np.full(len(pool), UNLABELLED)),
        np.concatenate([np.ones(from_tables), label_weights, pool_weights]),
    )
    if len(label_weights):
        # People choose what to label, so only the tables say how a score turns into a chance.
        scores = estimator.decision_function(rows[:from_tables])
        estimator.calibration_ = calibrate(scores, truth[:from_tables], np.ones(from_tables))
    settings: dict[str, float] = {}
    if isinstance(estimator, NPESVM):
        dimension = estimator.embedding_.components_.shape[1]
        settings = {"dimension": dimension, "C": estimator.svm_.C_, "gamma": estimator.svm_.gamma_}
    return Fit(estimator.export(), int(estimator.taken_up_.sum()), settings, is_adjusted=False)


def _aligned(tables: Sequence[Dataset]) -> Floats:
    """The tables' rows, each table moved so that the means of its logarithms are the pooled ones.

    NASA's sets with the larger functions have the fewer defects. Pooled as they are, they make
    size seem to matter less than it does within each of them.
    """
    logarithms = [np.log1p(table.features) for table in tables]
    pooled = np.vstack(logarithms).mean(axis=0)
    moved = np.vstack([each - each.mean(axis=0) + pooled for each in logarithms])
    return np.asarray(np.copysign(np.expm1(np.abs(moved)), moved))


def _label_weight(rows: Floats, truth: Labels, evidence: LabelledRows, seed: int) -> float:
    """How many rows of the tables a user's label counts for. `rows` end with the evidence."""
    from_tables = len(truth) - len(evidence.truth)
    crowding = max(1, float(evidence.weights.sum()) / _FULL_LABELS)
    choices = [max(1, from_tables * share) / crowding for share in _LABEL_SHARES]
    if not is_enough(evidence):
        return choices[0]
    scaled = StandardScaler().fit_transform(mirrored_log(rows))

    def quality(weight: float) -> float:
        """Of the signed trend alone, which both methods rest on and which is quick to fit."""
        aucs = []
        for fold in held_out(evidence, seed):
            weights = np.append(np.ones(from_tables), weight * evidence.weights * ~fold)
            trend = SignedLogistic(signs_of(FEATURE_NAMES))
            trend.fit(scaled, truth, balance(truth, weights))
            scores = trend.decision_function(scaled[from_tables:][fold])
            aucs.append(auc(evidence.truth[fold], scores))
        return float(np.nanmean(aucs))

    return max(choices, key=lambda weight: quality(weight) + _MARGIN * (weight == choices[0]))
