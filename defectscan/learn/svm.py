"""An RBF SVM whose C and gamma come from a grid search that closes in on its best point."""

from itertools import product
from typing import Any, ClassVar, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from defectscan.datasets import Labels
from defectscan.features import Floats
from defectscan.learn.binary import BinaryClassifier, balance, row_weights
from defectscan.learn.constraints import BOOLEAN, POSITIVE_OR_NONE, SEED, Constraints, one_of
from defectscan.model.arrays import MOST_CENTRES
from defectscan.model.formula import Kernel
from defectscan.quality import auc

__all__ = ["Scoring", "TunedSVM"]
Scoring = Literal["auc", "accuracy"]

_FOLDS = 10
_SEARCH_ROWS = 1000
# Powers of 2, for C and for gamma times the number of features. Ties go to the smoother model.
_FIRST_GRID = tuple(product((-2.0, 1.0, 4.0), (-5.0, -2.0, 1.0)))
_FIRST_STEP = 3.0
_CYCLES = 3
_GOOD_ENOUGH = 0.99
# The AUC that a doubling of C or gamma must gain. Less is noise, and buys a bumpy score.
_TOLL = 0.003


class TunedSVM(BinaryClassifier):
    """For standardised features. The search is 10-fold, on a stratified sample of 1,000 rows.

    Parameters
    ----------
    scoring : "auc", or "accuracy" as in NPE-SVM's paper.
    balanced : whether the two classes weigh the same. In the paper they do not.
    C, gamma : give both to skip the search.
    random_state : the seed.

    Attributes
    ----------
    C_, gamma_ : the values used.
    """

    _parameter_constraints: ClassVar[Constraints] = {
        "scoring": one_of(*get_args(Scoring)),
        "balanced": BOOLEAN,
        "C": POSITIVE_OR_NONE,
        "gamma": POSITIVE_OR_NONE,
        "random_state": SEED,
    }

    def __init__(
        self,
        *,
        scoring: Scoring = "auc",
        balanced: bool = True,
        C: float | None = None,
        gamma: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.scoring = scoring
        self.balanced = balanced
        self.C = C
        self.gamma = gamma
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any, importance: ArrayLike | None = None) -> Self:
        self._validate_params()
        rows, y = validate_data(self, X, y, dtype=np.float64)
        if (self.C is None) != (self.gamma is None):
            raise ValueError("Give both C and gamma, or neither.")
        truth = self._encode(y)
        weights = row_weights(importance, len(rows))
        weights = balance(truth, weights) if self.balanced else weights
        random = check_random_state(self.random_state)
        # One row with the weight of all its copies gives the same SVM, and far sooner. It also
        # keeps the search from testing on a copy of a training row.
        distinct, copy = np.unique(np.column_stack([rows, truth]), axis=0, return_inverse=True)
        rows, truth = distinct[:, :-1], distinct[:, -1].astype(np.int64)
        weights = np.bincount(copy.reshape(-1), weights).astype(np.float64)
        if self.C is None or self.gamma is None:
            tried = stratified_sample(truth, _SEARCH_ROWS, random)
            self.C_, self.gamma_ = self._search(rows[tried], truth[tried], weights[tried], random)
        else:
            self.C_, self.gamma_ = self.C, self.gamma
        used = stratified_sample(truth, MOST_CENTRES - 2 * _FOLDS, random)
        svm = SVC(C=self.C_, gamma=self.gamma_).fit(rows[used], truth[used], weights[used])
        width = np.sqrt(self.gamma_)
        self.kernel_ = Kernel(
            width * np.eye(rows.shape[1]), width * svm.support_vectors_, svm.dual_coef_[0]
        )
        self.intercept_ = float(svm.intercept_[0])
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False, dtype=np.float64)
        return self.kernel_.value(rows) + self.intercept_

    def _search(
        self, rows: Floats, truth: Labels, weights: Floats, random: Any
    ) -> tuple[float, float]:
        folds = min(_FOLDS, int(np.bincount(truth).min()))
        if folds < 2:
            return 1.0, 1 / rows.shape[1]
        splits = list(StratifiedKFold(folds, shuffle=True, random_state=random).split(rows, truth))

        def parameters(point: tuple[float, float]) -> tuple[float, float]:
            return 2 ** point[0], 2 ** point[1] / rows.shape[1]

        def score(C: float, gamma: float) -> float:
            kernel = rbf_kernel(rows, gamma=gamma)
            scores = []
            for train, test in splits:
                svm = SVC(C=C, kernel="precomputed")
                svm.fit(kernel[train][:, train], truth[train], weights[train])
                decisions = kernel[test][:, train[svm.support_]] @ svm.dual_coef_[0]
                scores.append(self._score(truth[test], decisions + svm.intercept_, weights[test]))
            return float(np.mean(scores))

        scores: dict[tuple[float, float], float] = {}
        grid, step = _FIRST_GRID, _FIRST_STEP
        toll = _TOLL if self.scoring == "auc" else 0
        for _ in range(_CYCLES):
            # Checking the input of each of these small fits would take as long as the fit.
            with config_context(assume_finite=True, skip_parameter_validation=True):
                scores |= {point: score(*parameters(point)) for point in grid}
            c, g = best = max(scores, key=lambda point: scores[point] - toll * sum(point))
            if scores[best] >= _GOOD_ENOUGH:
                break
            step /= 2
            grid = ((c - step, g), (c, g - step), (c + step, g), (c, g + step))
        return parameters(best)

    def _score(self, truth: Labels, decisions: Floats, weights: Floats) -> float:
        if self.scoring == "auc":
            return auc(truth, decisions)
        return float(np.average((decisions > 0) == truth, weights=weights))


def stratified_sample(truth: Labels, size: int, random: Any) -> NDArray[np.intp]:
    """About `size` rows, with enough of a rare class for every fold."""
    classes = (random.permutation(np.flatnonzero(truth == label)) for label in (0, 1))
    kept = [rows[: max(_FOLDS, len(rows) * size // len(truth))] for rows in classes]
    return np.sort(np.concatenate(kept))
