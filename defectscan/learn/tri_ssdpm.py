"""Tri_SSDPM: logarithms, SMOTE and tri-training."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from imblearn.over_sampling import SMOTE
from numpy.typing import ArrayLike, NDArray
from scipy.special import logit
from sklearn.base import clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from defectscan.datasets import Labels
from defectscan.features import Floats
from defectscan.learn.binary import UNLABELLED, DefectModel, base_log_odds, row_weights
from defectscan.learn.constraints import (
    BOOLEAN,
    LIST_OR_NONE,
    SEED,
    SHARE,
    Constraints,
    with_methods,
)
from defectscan.learn.signed import SignedLogistic, calibrate, recognise, signs_of
from defectscan.model.formula import Formula, pool_log_odds

__all__ = ["TriSSDPM"]
_SMOTE_NEIGHBOURS = 5
_PAIRS = ((1, 2), (0, 2), (0, 1))
# A tree's probability of exactly 0 or 1 has no log-odds.
_SUREST = 1e-9


class _Examples(NamedTuple):
    rows: Floats
    truth: Labels
    weights: Floats

    def join(self, other: "_Examples") -> "_Examples":
        return _Examples._make(np.concatenate(pair) for pair in zip(self, other, strict=True))


class Round(NamedTuple):
    """e' and l' in Zhou and Li: the error, and the rows taken, when a classifier last learned."""

    error: float = 0.5
    size: int = 0


def rows_to_accept(error: float, offered: int, last: Round, start: int = 0) -> int:
    """How many of the rows on offer a classifier may learn from, by Zhou and Li's rule.

    The expected number of wrong labels must fall from round to round. `start` is the least that
    l' starts at, which in the paper is 0.
    """
    if not error < last.error:
        return 0
    least = error / (last.error - error)
    size = last.size or max(math.floor(least + 1), min(start, offered - 1))
    if size >= offered:
        return 0
    if error * offered < last.error * size:
        return offered
    return math.ceil(last.error * size / error - 1) if size > least else 0


class TriSSDPM(DefectModel):
    """Three classifiers that label unlabelled rows for each other. Those have the label -1.

    Meng, Cheng and Wang, "Semi-supervised Software Defect Prediction Model Based on
    Tri-training", KSII TIIS 15(11), 2021, after Zhou and Li, 2005.

    Parameters
    ----------
    estimator : the base classifier, with `predict_proba`. By default a `SignedLogistic`.
    log : whether to take log1p of every feature. They are standardised either way.
    smote : whether to balance the labelled rows with SMOTE.
    start_share : the share of the unlabelled rows at which l' starts. The most confident rows of
        each class are then taken. None is the paper's rule: a handful of rows, taken at random.
    feature_names : the columns' names, which give the default classifier its signs. With None,
        21 columns are taken to be a `feature_matrix`, and any others get free weights.
    random_state : the seed.

    Attributes
    ----------
    estimators_ : the three classifiers, which take scaled rows.
    taken_up_ : for each row of X, whether a classifier learned from it without its label.
    """

    _parameter_constraints: ClassVar[Constraints] = {
        "estimator": [*with_methods("fit", "predict_proba"), None],
        "log": BOOLEAN,
        "smote": BOOLEAN,
        "start_share": [*SHARE, None],
        "feature_names": LIST_OR_NONE,
        "random_state": SEED,
    }

    def __init__(
        self,
        estimator: Any = None,
        *,
        log: bool = True,
        smote: bool = True,
        start_share: float | None = 0.15,
        feature_names: Sequence[str] | None = None,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.log = log
        self.smote = smote
        self.start_share = start_share
        self.feature_names = feature_names
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any, importance: ArrayLike | None = None) -> Self:
        """`importance` weighs each row in the loss. SMOTE and the bootstrap ignore it."""
        self._validate_params()
        rows, labels = self._prepare(X, y)
        weights = row_weights(importance, len(rows))
        random = check_random_state(self.random_state)
        known = labels != UNLABELLED
        real = _Examples(rows[known], labels[known], weights[known])
        examples = self._oversample(real, random) if self.smote else real
        self.estimators_ = [self._learn(_bootstrap(examples, random), random) for _ in _PAIRS]
        self.taken_up_ = np.zeros(len(rows), dtype=bool)
        if not known.all():
            self.taken_up_[~known] = self._tri_train(
                examples, rows[~known], weights[~known], random
            )
        if self.estimator is None:
            # The ridge flattens the slope, and confident rows steepen it. Real labels set it.
            scores = pool_log_odds(self._log_odds(real.rows))
            self.calibration_ = calibrate(scores, real.truth, real.weights)
        else:
            shift = base_log_odds(*real[1:]) - base_log_odds(*examples[1:])
            self.calibration_ = np.array([1.0, shift])
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The log-odds of the mean of the three probabilities."""
        return pool_log_odds(self._log_odds(self._scale(X)))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The majority's vote."""
        votes = (self._log_odds(self._scale(X)) > 0).sum(axis=1)
        return np.asarray(self.classes_[(votes >= 2).astype(int)])

    def export(self) -> Formula:
        """The stored form, whose log-odds are those of `predict_risk`."""
        check_is_fitted(self)
        if self.estimator is not None or not self.log:
            raise ValueError("Only the default classifier on logarithms can be stored.")
        return Formula(
            mean=self.scaler_.mean_,
            spread=self.scaler_.scale_,
            weights=np.array([member.coef_ for member in self.estimators_]),
            intercepts=np.array([member.intercept_ for member in self.estimators_]),
            calibration=self.calibration_,
        )

    def _oversample(self, real: _Examples, random: Any) -> _Examples:
        rarer = int(np.bincount(real.truth).min())
        if rarer < 2:
            return real
        smote = SMOTE(k_neighbors=min(_SMOTE_NEIGHBOURS, rarer - 1), random_state=random)
        rows, truth = smote.fit_resample(real.rows, real.truth)
        return _Examples(rows, truth, np.append(real.weights, np.ones(len(rows) - len(real.rows))))

    def _learn(self, examples: _Examples, random: Any) -> Any:
        if self.estimator is None:
            member = SignedLogistic(signs_of(recognise(self.feature_names, self.n_features_in_)))
        else:
            member = clone(self.estimator)
            seeds = [name for name in member.get_params() if name.endswith("random_state")]
            member.set_params(**{name: random.randint(2**31 - 1) for name in seeds})
        # Not every classifier takes weights.
        weighted = {} if (examples.weights == 1).all() else {"sample_weight": examples.weights}
        return member.fit(examples.rows, examples.truth, **weighted)

    def _log_odds(self, rows: Floats) -> Floats:
        if self.estimator is None:
            return np.column_stack([member.decision_function(rows) for member in self.estimators_])
        chances = np.column_stack([m.predict_proba(rows)[:, 1] for m in self.estimators_])
        log_odds: Floats = logit(np.clip(chances, _SUREST, 1 - _SUREST))
        return log_odds

    def _tri_train(
        self, examples: _Examples, pool: Floats, weights: Floats, random: Any
    ) -> NDArray[np.bool_]:
        start = math.ceil((self.start_share or 0) * len(pool))
        rounds = [Round() for _ in _PAIRS]
        taken = np.zeros((len(_PAIRS), len(pool)), dtype=bool)
        learning = True
        while learning:
            # All three are judged on these, which the refits of this round do not change.
            votes, opinions = self._log_odds(examples.rows) > 0, self._log_odds(pool)
            learning = False
            for member, others in enumerate(_PAIRS):
                error = _joint_error(votes[:, others], examples)
                first, second = opinions[:, others].T
                offered = np.flatnonzero((first > 0) == (second > 0))
                if size := rows_to_accept(error, len(offered), rounds[member], start):
                    chosen = offered[self._pick((first + second)[offered], size, random)]
                    # A guess that is wrong half the time is worth nothing.
                    trust = 1 - 2 * error if start and self.estimator is None else 1
                    guesses = (first[chosen] > 0).astype(np.int64)
                    guessed = _Examples(pool[chosen], guesses, trust * weights[chosen])
                    self.estimators_[member] = self._learn(examples.join(guessed), random)
                    rounds[member], learning = Round(error, size), True
                    taken[member] = np.isin(np.arange(len(pool)), chosen)
        return np.asarray(taken.any(axis=0))

    def _pick(self, log_odds: Floats, size: int, random: Any) -> NDArray[np.intp]:
        """At random, or the surest rows of each class, in the classes' own proportion."""
        if self.start_share is None:
            return np.asarray(random.choice(len(log_odds), size, replace=False))
        order = np.argsort(log_odds, kind="stable")
        defective = round(size * float((log_odds > 0).mean()))
        return np.concatenate([order[: size - defective], order[len(order) - defective :]])


def _bootstrap(examples: _Examples, random: Any) -> _Examples:
    """Each class is drawn apart, so that no sample lacks one."""
    classes = (np.flatnonzero(examples.truth == label) for label in (0, 1))
    drawn = np.concatenate([random.choice(rows, len(rows)) for rows in classes])
    return _Examples(examples.rows[drawn], examples.truth[drawn], examples.weights[drawn])


def _joint_error(votes: NDArray[np.bool_], examples: _Examples) -> float:
    """The error of two classifiers on the rows where they agree."""
    agreed = examples.weights * (votes[:, 0] == votes[:, 1])
    return float(agreed @ (votes[:, 0] != examples.truth) / agreed.sum()) if agreed.any() else 1.0
