"""Logistic regression whose weights keep the signs that the features' meanings give them."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from defectscan.datasets import nasa_name
from defectscan.features import FEATURE_NAMES, Floats
from defectscan.learn.binary import BinaryClassifier, row_weights
from defectscan.learn.constraints import LIST_OR_NONE, NOT_NEGATIVE, Constraints
from defectscan.learn.logistic import fit_logistic

__all__ = ["SignedLogistic", "calibrate", "recognise", "signs_of"]
# `l` is the inverse of difficulty. Every other feature grows with the code.
_NEVER_RISKIER = frozenset(["l", "lOComment", "lOBlank", "locCodeAndComment"])


def recognise(feature_names: Sequence[str] | None, width: int) -> list[str | None]:
    """Which of the 21 features each column is. 21 columns with no names are a feature matrix."""
    if feature_names is None:
        return list(FEATURE_NAMES) if width == len(FEATURE_NAMES) else [None] * width
    if len(feature_names) != width:
        raise ValueError(f"X has {width} columns, and feature_names has {len(feature_names)}.")
    return [nasa_name(name) for name in feature_names]


def signs_of(features: Sequence[str | None]) -> tuple[int, ...]:
    return tuple(0 if name is None else -1 if name in _NEVER_RISKIER else 1 for name in features)


class SignedLogistic(BinaryClassifier):
    """Ridge logistic regression for standardised features.

    Parameters
    ----------
    signs : for each column 1 (its weight is at least 0), -1 (at most 0) or 0 (free).
    ridge : the penalty on the squared weights, against the mean loss of a row. A strong one
        shares the weight among collinear features.
    """

    _parameter_constraints: ClassVar[Constraints] = {
        "signs": LIST_OR_NONE,
        "ridge": NOT_NEGATIVE,
    }

    def __init__(self, signs: Sequence[int] | None = None, ridge: float = 1.0) -> None:
        self.signs = signs
        self.ridge = ridge

    def fit(self, X: ArrayLike, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        self._validate_params()
        rows, y = validate_data(self, X, y, dtype=np.float64)
        truth = self._encode(y)
        signs = np.zeros(rows.shape[1]) if self.signs is None else np.asarray(self.signs)
        fitted = fit_logistic(
            rows,
            truth,
            row_weights(sample_weight, len(rows)),
            ridge=self.ridge,
            lowest=np.where(signs > 0, 0, -np.inf),
            highest=np.where(signs < 0, 0, np.inf),
        )
        self.coef_, self.intercept_ = fitted.slopes, fitted.intercept
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False, dtype=np.float64)
        log_odds: Floats = rows @ self.coef_ + self.intercept_
        return log_odds


def calibrate(scores: Floats, truth: ArrayLike, weights: Floats) -> Floats:
    """The slope and offset that turn scores into log-odds (Platt, 1999). Order is kept."""
    fitted = fit_logistic(scores[:, None], truth, weights, ridge=1 / len(scores), lowest=0.01)
    return np.array([fitted.slopes[0], fitted.intercept])
