"""One fit of either method to tables, a project's labels and its other functions."""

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
from defectscan.learn.signed import SignedLogistic, signs_of
from defectscan.learn.tri_ssdpm import TriSSDPM
from defectscan.learn.validation import held_out, is_enough
from defectscan.model.formula import Formula
from defectscan.model.manifest import Method
from defectscan.quality import auc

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


def fit(method: Method, data: TrainingData, seed: int, **parameters: Any) -> Fit:
    """`parameters` go to the estimator."""
    evidence, pool = data.evidence, data.unlabelled
    rows = np.vstack([_aligned(data.tables), evidence.features])
    truth = np.concatenate([*(table.labels for table in data.tables), evidence.truth])
    from_tables = len(truth) - len(evidence.truth)
    weight = _label_weight(rows, truth, evidence, seed)
    weights = np.append(np.ones(from_tables), weight * evidence.weights)
    estimator = (TriSSDPM if method == "tri-ssdpm" else NPESVM)(random_state=seed, **parameters)
    estimator.fit(
        np.vstack([rows, pool]),
        np.append(truth, np.full(len(pool), UNLABELLED)),
        # However large the project, its unlabelled functions weigh no more than the tables.
        np.append(weights, np.full(len(pool), from_tables / max(len(pool), from_tables))),
    )
    plain = estimator.export()
    if evidence.mined.any():
        # Mining makes half of its labels defective, which says nothing of the real rate.
        slope = plain.calibration[0]
        unmined = weights * np.append(np.ones(from_tables), ~evidence.mined)
        scores = estimator.decision_function(rows)[:, None]
        offset = fit_logistic(scores, truth, unmined, lowest=slope, highest=slope).intercept
        plain = plain._replace(calibration=np.array([slope, offset]))
    formula = adjust(plain, evidence, pool, seed)
    settings = {"label_weight": weight} if len(evidence.truth) else {}
    if isinstance(estimator, NPESVM):
        dimension = estimator.embedding_.components_.shape[1]
        settings |= {"dimension": dimension, "C": estimator.svm_.C_, "gamma": estimator.svm_.gamma_}
    return Fit(formula, int(estimator.taken_up_.sum()), settings, formula is not plain)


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
