"""Locally linear embedding, for the LLE-SVM baseline."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.manifold import LocallyLinearEmbedding
from sklearn.utils.validation import check_is_fitted, validate_data

from defectscan.evaluate.outcomes import CannotFitError
from defectscan.features import Floats
from defectscan.learn.constraints import SEED, Constraints, whole_from
from defectscan.learn.npe import NEIGHBOURS, intrinsic_dimension

__all__ = ["DistinctLLE"]
# The dense solver is the surer one, but its time grows with the cube of the rows.
_MOST_DENSE_ROWS = 500


class DistinctLLE(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Roweis and Saul's LLE, on the distinct rows: copies of a row stall its eigensolver.

    `dimension` is cut to what the rows allow. None estimates it, as `NPE` does.
    """

    _parameter_constraints: ClassVar[Constraints] = {
        "dimension": [*whole_from(1), None],
        "random_state": SEED,
    }

    def __init__(self, dimension: int | None = None, random_state: int = 0) -> None:
        self.dimension = dimension
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        self._validate_params()
        rows = np.unique(validate_data(self, X, ensure_min_samples=2), axis=0)
        dimension = self.dimension or intrinsic_dimension(rows, NEIGHBOURS)
        self.embedding_ = LocallyLinearEmbedding(
            n_neighbors=min(NEIGHBOURS, len(rows) - 1),
            n_components=min(dimension, rows.shape[1], len(rows) - 1),
            eigen_solver="dense" if len(rows) <= _MOST_DENSE_ROWS else "arpack",
            random_state=self.random_state,
        )
        try:
            self.embedding_.fit(rows)
        except ValueError as error:
            raise CannotFitError("LLE's eigenproblem has no solution on these rows") from error
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows, copy = np.unique(validate_data(self, X, reset=False), axis=0, return_inverse=True)
        embedded: Floats = self.embedding_.transform(rows)[copy.reshape(-1)]
        return embedded
