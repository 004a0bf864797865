"""The baseline that every model has to beat: the longer function is the riskier."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import precision_recall_curve
from sklearn.utils.validation import check_is_fitted, validate_data

from defectscan.datasets import nasa_name
from defectscan.features import Floats
from defectscan.learn.binary import BinaryClassifier
from defectscan.learn.constraints import Constraints, whole_from

__all__ = ["Lines", "lines_column"]


def lines_column(feature_names: Sequence[str]) -> int | None:
    """Where a table keeps its lines of code, if it does."""
    names = [nasa_name(name) or name.lower() for name in feature_names]
    return next((names.index(n) for n in ("loc", "sloc", "nloc", "lines") if n in names), None)


class Lines(BinaryClassifier):
    """Ranks by one column. A row is defective from the length with the best F1 in training."""

    _parameter_constraints: ClassVar[Constraints] = {"column": whole_from(0)}

    def __init__(self, column: int = 0) -> None:
        self.column = column

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # It reads one column in one direction, whatever the data say.
        tags.classifier_tags.poor_score = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        features, labels = validate_data(self, X, y, dtype=np.float64)
        precision, recall, lengths = precision_recall_curve(
            self._encode(labels), features[:, self.column]
        )
        f1 = 2 * precision * recall / np.maximum(precision + recall, np.finfo(float).tiny)
        # Just below that length, since a row is defective from a score above 0.
        self.threshold_ = float(lengths[f1[:-1].argmax()]) - 1e-6
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        excess: Floats = validate_data(self, X, reset=False)[:, self.column] - self.threshold_
        return excess
