"""NPE-SVM: an SVM on a neighbourhood preserving embedding."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from defectscan.datasets import Labels
from defectscan.features import Floats
from defectscan.learn.binary import UNLABELLED, DefectModel, balance, base_log_odds, row_weights
from defectscan.learn.constraints import BOOLEAN, LIST_OR_NONE, Constraints
from defectscan.learn.npe import NEIGHBOURS, NPE
from defectscan.learn.signed import (
    SignedLogistic,
    calibrate,
    recognise,
    signs_of,
)
from defectscan.learn.svm import Scoring, TunedSVM
from defectscan.model.formula import LINE_COUNTS, Formula, Kernel

__all__ = ["NPESVM"]
# The search for neighbours grows faster than the rows do. Past this many, a tenth are taken.
_ENOUGH_UNLABELLED = 10_000
_SVM_SHARE = 0.5
# The slopes are checked at this many rows, and at multiples of them: code far larger than any
# in training, where the SVM's score falls back to its intercept.
_PROBES = 2000
_REACHES = (1.0, 1.5, 2.5)
# The features of a group move together. One at a time, their slopes would mean little.
_WAYS_TO_GROW = (
    {"v(g)", "branchCount"},
    {"ev(g)"},
    {"iv(g)"},
    {"uniq_Op", "d", "l"},
    {"uniq_Opnd", "i"},
    {"n", "v", "e", "b", "t", "total_Op", "total_Opnd"},
)


class NPESVM(DefectModel):
    """An RBF SVM on an NPE of the features. Rows labelled -1 join the scaling and the embedding.

    Wei, Shan, Hu, Sun and Lei, "Software Defect Distribution Prediction Model Based on NPE-SVM",
    China Communications, 2018. The paper's own is `scoring="accuracy", balanced=False,
    trend=False`.

    Parameters
    ----------
    dimension, neighbours, improved : as for `NPE`.
    scoring, balanced, C, gamma : as for `TunedSVM`.
    log : whether to take log1p of every feature. They are standardised either way.
    trend : whether to add a signed linear score, steep enough that growing a function does not
        make it safer. The SVM then does not see counts of lines, which comments move.
    feature_names : the columns' names, which give the trend its signs. With None, 21 columns are
        taken to be a `feature_matrix`, and any others get free weights.
    random_state : the seed.

    Attributes
    ----------
    embedding_, svm_ : the fitted `NPE` and `TunedSVM`.
    taken_up_ : for each row of X, whether it joined the embedding without a label.
    """

    _parameter_constraints: ClassVar[Constraints] = {
        **NPE._parameter_constraints,
        **TunedSVM._parameter_constraints,
        "log": BOOLEAN,
        "trend": BOOLEAN,
        "feature_names": LIST_OR_NONE,
    }

    def __init__(
        self,
        dimension: int | None = None,
        *,
        neighbours: int = NEIGHBOURS,
        improved: bool = True,
        scoring: Scoring = "auc",
        balanced: bool = True,
        C: float | None = None,
        gamma: float | None = None,
        log: bool = True,
        trend: bool = True,
        feature_names: Sequence[str] | None = None,
        random_state: Any = 0,
    ) -> None:
        self.dimension = dimension
        self.neighbours = neighbours
        self.improved = improved
        self.scoring = scoring
        self.balanced = balanced
        self.C = C
        self.gamma = gamma
        self.log = log
        self.trend = trend
        self.feature_names = feature_names
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any, importance: ArrayLike | None = None) -> Self:
        """`importance` weighs each labelled row in the loss. The embedding ignores it."""
        self._validate_params()
        rows, labels = self._prepare(X, y)
        random = check_random_state(self.random_state)
        names = recognise(self.feature_names, rows.shape[1])
        known = labels != UNLABELLED
        self.taken_up_ = np.zeros(len(rows), dtype=bool)
        pool = random.permutation(np.flatnonzero(~known))
        self.taken_up_[pool[: max(_ENOUGH_UNLABELLED, math.ceil(len(pool) / 10))]] = True
        used = known | self.taken_up_
        truth, weights = labels[known], row_weights(importance, len(rows))[known]
        self._fit_svm(rows[used], labels[used], weights, names, random)
        self.coef_: Floats = np.zeros(rows.shape[1])
        if self.trend:
            probes = random.permutation(rows)[:_PROBES]
            self._add_trend(rows[known], truth, weights, names, probes)
        self.calibration_ = calibrate(self._decide(rows[known]), truth, weights)
        if self.trend:
            # The steepening moved the zero. Put it where the risk is the base rate.
            slope, offset = self.calibration_
            base = base_log_odds(truth, weights) if self.balanced else 0.0
            self._rescale(slope, offset - base)
            self.calibration_ = np.array([1.0, base])
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        return self._decide(self._scale(X))

    def export(self) -> Formula:
        """The stored form, whose log-odds are those of `predict_risk`."""
        check_is_fitted(self)
        if not self.log:
            raise ValueError("Only a model on logarithms can be stored.")
        return Formula(
            mean=self.scaler_.mean_,
            spread=self.scaler_.scale_,
            weights=self.coef_[None],
            intercepts=np.array([self.intercept_]),
            calibration=self.calibration_,
            kernels=(self.kernel_._replace(heights=self.calibration_[0] * self.kernel_.heights),),
        )

    def _decide(self, rows: Floats) -> Floats:
        return self.kernel_.value(rows) + rows @ self.coef_ + self.intercept_

    def _rescale(self, factor: float, shift: float) -> None:
        self.kernel_: Kernel = self.kernel_._replace(heights=factor * self.kernel_.heights)
        self.coef_ = factor * self.coef_
        self.intercept_: float = factor * self.intercept_ + shift

    def _fit_svm(
        self, rows: Floats, labels: Labels, weights: Floats, names: list[str | None], random: Any
    ) -> None:
        hidden = np.array([self.trend and name in LINE_COUNTS for name in names])
        seen = np.eye(len(names))[:, ~hidden | hidden.all()]
        self.embedding_ = NPE(self.dimension, neighbours=self.neighbours, improved=self.improved)
        embedded = self.embedding_.fit(rows @ seen, labels).transform(rows @ seen)
        scaler = StandardScaler().fit(embedded)
        self.svm_ = TunedSVM(
            scoring=self.scoring,
            balanced=self.balanced,
            C=self.C,
            gamma=self.gamma,
            random_state=random,
        )
        known = labels != UNLABELLED
        self.svm_.fit(scaler.transform(embedded[known]), labels[known], weights)
        # Every step from the scaled rows to the SVM's input is linear, so they fold into one.
        inner = self.svm_.kernel_
        embed = self.embedding_.components_ / scaler.scale_
        origin = self.embedding_.mean_ @ embed + scaler.mean_ / scaler.scale_
        self.kernel_ = Kernel(
            seen @ embed @ inner.projection,
            inner.centres + origin @ inner.projection,
            inner.heights,
        )
        self.intercept_ = self.svm_.intercept_

    def _add_trend(
        self, rows: Floats, truth: Labels, weights: Floats, names: list[str | None], probes: Floats
    ) -> None:
        even, signs = balance(truth, weights), signs_of(names)
        self._rescale(*_SVM_SHARE * calibrate(self._decide(rows), truth, even))
        trend = SignedLogistic(signs).fit(rows, truth, even)
        slope = calibrate(trend.decision_function(rows), truth, even)[0]
        self.coef_ = (1 - _SVM_SHARE) * slope * trend.coef_
        reached = np.vstack([reach * probes for reach in _REACHES])
        slopes = self.kernel_.gradient(np.maximum(reached, probes.min(axis=0)))
        # The trend must make up for the SVM's steepest fall along each way of growing.
        for group in _WAYS_TO_GROW:
            way = np.array(signs) * [name in group for name in names]
            if way.any():
                self.coef_ += way * max(0, -((slopes + self.coef_) @ way).min()) / (way @ way)
