"""What our estimators share: two classes, unlabelled rows, and the scaling of features."""

from abc import ABCMeta, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from defectscan.datasets import Labels
from defectscan.features import Floats
from defectscan.model.formula import probability

UNLABELLED = -1


class BinaryClassifier(ClassifierMixin, BaseEstimator, metaclass=ABCMeta):  # type: ignore[misc]
    """The greater of the two classes is the defective one."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    @abstractmethod
    def decision_function(self, X: ArrayLike) -> Floats:
        """A score for each row, above 0 for one that is taken as defective."""

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        defective = self.decision_function(X) > 0
        return np.asarray(self.classes_[defective.astype(int)])

    def predict_proba(self, X: ArrayLike) -> Floats:
        log_odds = self.decision_function(X)
        return np.column_stack([probability(-log_odds), probability(log_odds)])

    def _encode(self, y: NDArray[Any]) -> Labels:
        check_classification_targets(y)
        self.classes_, truth = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2:
            raise ValueError("Only binary classification is supported.")
        if len(self.classes_) < 2:
            raise ValueError("The labelled rows must hold two classes, and not just one class.")
        return truth.astype(np.int64)

    def _encode_partial(self, y: NDArray[Any]) -> Labels:
        """0, 1 or UNLABELLED for each row."""
        # As for any classifier, -1 and 1 alone are two classes.
        labelled = (y != UNLABELLED) | (set(y.tolist()) == {-1, 1})
        labels = np.full(len(y), UNLABELLED)
        labels[labelled] = self._encode(y[labelled])
        return labels


class DefectModel(BinaryClassifier):
    """A semi-supervised model of raw features.

    Defects are rare, so `predict` and `predict_proba` weigh the classes as training did, which
    by default is evenly. `predict_risk` is the probability at the classes' real rates.
    """

    log: bool
    calibration_: Floats

    def predict_risk(self, X: ArrayLike) -> Floats:
        decisions = self.decision_function(X)
        slope, offset = self.calibration_
        return probability(slope * decisions + offset)

    def _prepare(self, X: ArrayLike, y: Any) -> tuple[Floats, Labels]:
        """Fit the scaling. Gives the scaled rows, and 0, 1 or UNLABELLED for each."""
        rows, y = validate_data(self, X, y, dtype=np.float64)
        labels = self._encode_partial(y)
        logarithms = self._logarithms(rows)
        self.scaler_ = StandardScaler().fit(logarithms)
        return self.scaler_.transform(logarithms), labels

    def _scale(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False, dtype=np.float64)
        scaled: Floats = self.scaler_.transform(self._logarithms(rows))
        return scaled

    def _logarithms(self, rows: Floats) -> Floats:
        return mirrored_log(rows) if self.log else rows


def mirrored_log(values: Floats) -> Floats:
    """log1p, mirrored below 0 for a column such as a change in size."""
    logarithms: Floats = np.copysign(np.log1p(np.abs(values)), values)
    return logarithms


def row_weights(weights: ArrayLike | None, rows: int) -> Floats:
    checked = np.ones(rows) if weights is None else np.asarray(weights, dtype=np.float64)
    if checked.shape != (rows,) or not np.isfinite(checked).all() or (checked < 0).any():
        raise ValueError(f"Give one weight of at least 0 for each of the {rows} rows.")
    if not checked.any():
        raise ValueError("The weights cannot all be zero.")
    return checked


def balance(truth: Labels, weights: Floats) -> Floats:
    """The same total weight, split evenly between the classes."""
    balanced: Floats = weights * (weights.sum() / 2 / np.bincount(truth, weights))[truth]
    return balanced


def base_log_odds(truth: Labels, weights: Floats) -> float:
    clean, defective = np.bincount(truth, weights)
    return float(np.log(defective / clean))
