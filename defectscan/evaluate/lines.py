"""The baseline that every model has to beat: the longer function is the riskier."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import precision_recall_curve
from sklearn.utils.validation import check_is_fitted, validate_data

from defectscan.datasets import nasa_name
from defectscan.features import Floats


def lines_column(feature_names: Sequence[str]) -> int | None:
    """Where a table keeps its lines of code, if it does."""
    names = [nasa_name(name) or name.lower() for name in feature_names]
    return next((names.index(n) for n in ("loc", "sloc", "nloc", "lines") if n in names), None)


class Lines(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Ranks by one column. A row is defective from the length with the best F1 in training."""

    def __init__(self, column: int = 0) -> None:
        self.column = column

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, labels = validate_data(self, X, y)
        precision, recall, lengths = precision_recall_curve(labels, features[:, self.column])
        f1 = 2 * precision * recall / np.maximum(precision + recall, np.finfo(float).tiny)
        self.classes_ = np.array([0, 1])
        self.threshold_ = float(lengths[f1[:-1].argmax()])
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        excess: Floats = validate_data(self, X, reset=False)[:, self.column] - self.threshold_
        return excess

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        return (self.decision_function(X) >= 0).astype(np.int64)
