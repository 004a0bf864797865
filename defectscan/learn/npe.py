"""Neighbourhood preserving embedding, plain and as Wei and others improved it."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.validation import check_is_fitted, validate_data

from defectscan.datasets import Labels
from defectscan.features import Floats
from defectscan.learn.binary import UNLABELLED
from defectscan.learn.constraints import BOOLEAN, Constraints, whole_from

__all__ = ["NEIGHBOURS", "NPE", "SingularError", "intrinsic_dimension"]
NEIGHBOURS = 16
# A share of each local system's trace. Neighbours outnumber the dimensions that they span.
_REGULARISATION = 1e-3
# A smaller singular value, against the largest, is rounding error once it is squared.
_NEGLIGIBLE = 1e-7


class SingularError(np.linalg.LinAlgError):
    """Plain NPE has no solution on these rows."""


class NPE(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """The linear map under which each row is still best rebuilt from its neighbours.

    He, Cai, Yan and Zhang, 2005; improved by Wei, Shan, Hu, Sun and Lei, 2018. It is fitted on
    the distinct rows. A row's neighbours share its class, unless its label is -1.

    Parameters
    ----------
    dimension : the number of directions, cut to the rank of the rows. None estimates it.
    neighbours : K.
    improved : two ordinary decompositions, or else the generalised eigenproblem, which raises
        SingularError when there are fewer rows than features or features are collinear.

    Attributes
    ----------
    components_ : G, features by dimensions, with columns of unit length.
    """

    _parameter_constraints: ClassVar[Constraints] = {
        "dimension": [*whole_from(1), None],
        "neighbours": whole_from(2),
        "improved": BOOLEAN,
    }

    def __init__(
        self, dimension: int | None = None, *, neighbours: int = NEIGHBOURS, improved: bool = True
    ) -> None:
        self.dimension = dimension
        self.neighbours = neighbours
        self.improved = improved

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        self._validate_params()
        rows = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        if self.dimension is not None and not 0 < self.dimension < self.neighbours:
            raise ValueError(f"dimension must be from 1 to {self.neighbours - 1}.")
        labels = np.full(len(rows), UNLABELLED) if y is None else np.asarray(y, dtype=np.int64)
        distinct = np.unique(np.column_stack([rows, labels]), axis=0)
        rows, labels = distinct[:, :-1], distinct[:, -1].astype(np.int64)
        self.mean_ = rows.mean(axis=0)
        rows = rows - self.mean_
        misfit = sparse.eye_array(len(rows)) - rebuilding_weights(rows, labels, self.neighbours)
        directions = (_improved if self.improved else _plain)(rows, misfit)
        kept = directions[:, : self.dimension or intrinsic_dimension(rows, self.neighbours)]
        # An eigenvector's sign is the solver's whim, and it orders the rows for the SVM's search.
        signs = np.sign(kept[np.abs(kept).argmax(axis=0), np.arange(kept.shape[1])])
        self.components_: Floats = kept * signs / np.linalg.norm(kept, axis=0)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False, dtype=np.float64)
        embedded: Floats = (rows - self.mean_) @ self.components_
        return embedded


def rebuilding_weights(rows: Floats, labels: Labels, neighbours: int) -> Any:
    """W, sparse. Each row sums to 1, and a row that is alone in its class rebuilds itself."""
    parts = []
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        pool = np.arange(len(rows)) if label == UNLABELLED else members
        if len(pool) == 1:
            parts.append((np.ones(1), members, members))
            continue
        search = NearestNeighbors(n_neighbors=min(neighbours, len(pool) - 1)).fit(rows[pool])
        nearest = pool[search.kneighbors(return_distance=False)[np.searchsorted(pool, members)]]
        offsets = rows[nearest] - rows[members, None]
        gram = offsets @ offsets.transpose(0, 2, 1)
        trace = np.trace(gram, axis1=1, axis2=2)
        size = nearest.shape[1]
        gram += _REGULARISATION * np.where(trace > 0, trace, 1)[:, None, None] * np.eye(size)
        weights = np.linalg.solve(gram, np.ones((len(members), size, 1)))[..., 0]
        weights /= weights.sum(axis=1, keepdims=True)
        parts.append((weights.ravel(), members.repeat(size), nearest.ravel()))
    values, rebuilt, sources = map(np.concatenate, zip(*parts, strict=True))
    return sparse.csr_array((values, (rebuilt, sources)), shape=(len(rows), len(rows)))


def intrinsic_dimension(rows: Floats, neighbours: int) -> int:
    """Levina and Bickel's maximum-likelihood estimate, kept below the number of neighbours."""
    distinct = np.unique(rows, axis=0)
    if len(distinct) < 3:
        return 1
    search = NearestNeighbors(n_neighbors=min(neighbours, len(distinct) - 1)).fit(distinct)
    logarithms = np.log(np.maximum(search.kneighbors()[0], _NEGLIGIBLE))
    # Averaging the rows' inverses is the joint estimate, and a row with tied distances is finite.
    inverse = (logarithms[:, -1:] - logarithms[:, :-1]).mean()
    return max(1, round(1 / max(inverse, 1 / (neighbours - 1))))


def _improved(rows: Floats, misfit: Any) -> Floats:
    # The paper's X is the transpose of `rows`, so its V comes first here.
    v, singular, u = linalg.svd(rows, full_matrices=False)
    kept = singular > _NEGLIGIBLE * singular[0]
    if not kept.any():
        return np.eye(rows.shape[1], 1)
    residue = misfit @ v[:, kept]
    directions: Floats = u[kept].T / singular[kept] @ linalg.eigh(residue.T @ residue)[1]
    return directions


def _plain(rows: Floats, misfit: Any) -> Floats:
    rank = np.linalg.matrix_rank(rows, rtol=_NEGLIGIBLE)
    if rank < rows.shape[1]:
        raise SingularError(f"X Xᵀ is singular: its rank is {rank}, for {rows.shape[1]} features")
    residue = misfit @ rows
    directions: Floats = linalg.eigh(residue.T @ residue, rows.T @ rows)[1]
    return directions
