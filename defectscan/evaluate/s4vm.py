"""S4VM, and S4VM+, which also chooses the rows to label."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import linprog
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted, validate_data

from defectscan.datasets import Labels
from defectscan.evaluate.outcomes import CannotFitError
from defectscan.features import Floats
from defectscan.learn.binary import UNLABELLED, BinaryClassifier
from defectscan.learn.constraints import SHARE, Constraints, whole_from

__all__ = ["S4VM", "S4VMPlus"]
# The cost of a margin violation by a labelled row, and by an unlabelled one.
_LABELLED_COST = 1.0
_UNLABELLED_COST = 0.1
# How far the defective share of a labelling may be from that of the labelled rows.
_BALANCE = 0.05
_SEARCH_STEPS = 4
# A row that the plain SVM had right and we get wrong costs as much as this many put right.
_LOSS_WEIGHT = 3.0


class S4VM(BinaryClassifier):
    """A safe semi-supervised SVM, with a linear kernel. Labels are 1, 0, and -1 for none.

    Li and Zhou, "Towards Making Unlabeled Data Never Hurt". Local searches from `samples` random
    starts find large-margin labellings of the unlabelled rows, and clustering keeps `separators`
    diverse ones. The labelling taken, `transduction_`, gains most over the plain SVM in the worst
    case among those. New rows are judged by an SVM fitted to it.
    """

    _parameter_constraints: ClassVar[Constraints] = {
        "samples": whole_from(1),
        "separators": whole_from(1),
        "random_state": whole_from(0),
    }

    def __init__(self, samples: int = 30, separators: int = 10, random_state: int = 0) -> None:
        self.samples = samples
        self.separators = separators
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any) -> Self:
        self._validate_params()
        features, y = validate_data(self, X, y)
        return self._fit_partly_labelled(features, self._encode_partial(y))

    def _fit_partly_labelled(self, features: Floats, labels: Labels) -> Self:
        known = labels != UNLABELLED
        if set(labels[known]) != {0, 1}:
            raise CannotFitError("the labelled rows are of one class")
        self.scaler_ = StandardScaler().fit(features)
        rows = self.scaler_.transform(features)
        signs = np.where(labels == 1, 1.0, -1.0)
        self.svm_ = _svm().fit(rows[known], signs[known])
        if not known.all():
            plain = self.svm_.predict(rows[~known])
            signs[~known] = safest_labelling(self._diverse_labellings(rows, signs, known), plain)
            if (signs[~known] != plain).any():
                self.svm_ = _svm().fit(rows, signs, sample_weight=_costs(known))
        self.transduction_ = (signs > 0).astype(np.int64)
        return self

    def _diverse_labellings(self, rows: Floats, signs: Floats, known: NDArray[np.bool_]) -> Floats:
        random = np.random.default_rng(self.random_state)
        directions = random.normal(size=(self.samples, rows.shape[1]))
        found = [_search(rows, signs, known, direction) for direction in directions]
        labellings, first = np.unique([one for one, _ in found], axis=0, return_index=True)
        objectives = np.array([found[index][1] for index in first])
        kinds = KMeans(min(self.separators, len(labellings)), random_state=self.random_state)
        cluster = kinds.fit_predict(labellings)
        best = [np.where(cluster == one, objectives, np.inf).argmin() for one in np.unique(cluster)]
        diverse: Floats = labellings[best]
        return diverse

    def decision_function(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = self.scaler_.transform(validate_data(self, X, reset=False))
        margins: Floats = self.svm_.decision_function(rows)
        return margins


class S4VMPlus(S4VM):
    """S4VM on rows that were chosen for labelling without a look at any label.

    Liao, Xu and Yan, 2017. This is a reconstruction of their sampling step: it takes the rows
    nearest to the centres of k-means. `fit` gets every label, and reads a share `label_rate`.
    """

    _parameter_constraints: ClassVar[Constraints] = {
        **S4VM._parameter_constraints,
        "label_rate": SHARE,
    }

    def __init__(
        self,
        label_rate: float = 0.2,
        samples: int = 30,
        separators: int = 10,
        random_state: int = 0,
    ) -> None:
        super().__init__(samples, separators, random_state)
        self.label_rate = label_rate

    def fit(self, X: ArrayLike, y: Any) -> Self:
        self._validate_params()
        features, y = validate_data(self, X, y)
        labels = self._encode(y)
        budget = max(2, round(self.label_rate * len(labels)))
        self.chosen_ = _representatives(features, budget, self.random_state)
        partial = np.full(len(labels), UNLABELLED)
        partial[self.chosen_] = labels[self.chosen_]
        return self._fit_partly_labelled(features, partial)


def safest_labelling(candidates: Floats, plain: Floats) -> Floats:
    """The signs that gain most over `plain`, if the least favourable candidate is the truth."""
    # Changing a row's sign gains 1 where the candidate disagrees with `plain`, and loses elsewhere.
    # Rows on which every candidate votes alike are one variable of the linear programme.
    gains = np.where(candidates != plain, 1.0, -_LOSS_WEIGHT)
    patterns, pattern, sizes = np.unique(gains, axis=1, return_inverse=True, return_counts=True)
    relaxed = linprog(
        c=np.append(np.zeros(len(sizes)), -1),
        A_ub=np.column_stack([-patterns * sizes, np.ones(len(candidates))]),
        b_ub=np.zeros(len(candidates)),
        bounds=[(0, 1)] * len(sizes) + [(None, None)],
    )
    changed = relaxed.x[pattern.reshape(-1)] > 0.5
    # Rounding can turn the gain into a loss, and then the plain SVM stands.
    return np.where(changed, -plain, plain) if (gains @ changed).min() > 0 else plain


def _search(
    rows: Floats, signs: Floats, known: NDArray[np.bool_], direction: Floats
) -> tuple[Floats, float]:
    """Label by a separator and refit it, in turns. Returns the labelling and its objective."""
    signs, costs = signs.copy(), _costs(known)
    share = float((signs[known] > 0).mean())
    labelling = _balanced(rows[~known] @ direction, share)
    for _ in range(_SEARCH_STEPS):
        signs[~known] = labelling
        svm = _svm().fit(rows, signs, sample_weight=costs)
        margins = rows @ svm.coef_[0] + svm.intercept_[0]
        labelling = _balanced(margins[~known], share)
        if (labelling == signs[~known]).all():
            break
    signs[~known] = labelling
    violations = np.maximum(1 - signs * margins, 0)
    return labelling, float((svm.coef_**2).sum() / 2 + costs @ violations**2)


def _balanced(margins: Floats, share: float) -> Floats:
    """The margins' signs, with the cut moved until about `share` of them are positive."""
    allowed = np.clip((margins > 0).mean(), share - _BALANCE, share + _BALANCE)
    labelling = -np.ones(len(margins))
    labelling[np.argsort(-margins, kind="stable")[: round(allowed * len(margins))]] = 1
    return labelling


def _svm() -> Any:
    return LinearSVC(dual=False, tol=1e-3)


def _costs(known: NDArray[np.bool_]) -> Floats:
    return np.where(known, _LABELLED_COST, _UNLABELLED_COST)


def _representatives(features: Floats, budget: int, seed: int) -> NDArray[np.intp]:
    rows = StandardScaler().fit_transform(features)
    distinct, chosen, copies = np.unique(rows, axis=0, return_index=True, return_counts=True)
    if budget < len(distinct):
        clusters = KMeans(budget, init="random", n_init=1, random_state=seed)
        centres = clusters.fit(distinct, sample_weight=copies).cluster_centers_
        chosen = chosen[np.unique(pairwise_distances_argmin(centres, distinct))]
    # Two centres can share their nearest row, and the other models get the whole budget.
    others = np.random.default_rng(seed).permutation(np.setdiff1d(np.arange(len(rows)), chosen))
    return np.concatenate([chosen, others])[:budget]
