"""Which rows a model trains on and is tested on, under each protocol."""

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from imblearn.over_sampling import SMOTE
from numpy.typing import NDArray
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from defectscan.datasets import Dataset, Labels
from defectscan.errors import UserError
from defectscan.evaluate.plan import Plan, Protocol
from defectscan.features import Floats
from defectscan.learn.binary import UNLABELLED
from defectscan.wording import counted

Rows = NDArray[np.intp]

_SMOTE_NEIGHBOURS = 5
# SMOTE draws a line between two rows of a class.
_FEWEST_LABELS = 2


class Split(NamedTuple):
    train: Rows
    test: Rows
    # For everything random that happens within this split.
    seed: int


class Sample(NamedTuple):
    """The rows of one split, with no missing or negative value."""

    train: Floats
    truth: Labels
    # The training rows whose label a model may see.
    labelled: NDArray[np.bool_]
    test: Floats
    test_truth: Labels

    @property
    def partial_labels(self) -> Labels:
        return np.where(self.labelled, self.truth, UNLABELLED)

    @property
    def labelled_rows(self) -> tuple[Floats, Labels]:
        return self.train[self.labelled], self.truth[self.labelled]


def equal_rows(features: Floats) -> Rows:
    """A number for each row, the same for rows with the same values."""
    comparable = np.where(np.isnan(features), np.inf, features)
    return np.unique(comparable, axis=0, return_inverse=True)[1].reshape(-1)


def make_splits(dataset: Dataset, plan: Plan) -> list[Split]:
    """Stratified splits. Under `strict`, equal rows are on one side of each.

    A 4:1 split is one of five folds, so five repeats test every row once.
    """
    strict = plan.protocol is Protocol.STRICT
    groups = equal_rows(dataset.features) if strict else np.arange(len(dataset.labels))
    _require_enough(dataset, groups, plan.folds)
    splits = list(islice(_endless_splits(dataset.labels, groups, plan), plan.splits))
    if any(len(set(dataset.labels[split.test])) < 2 for split in splits):
        raise UserError(
            f"{dataset.path}: so many of its rows are equal that one of the {plan.folds} folds "
            "gets a single class. Add rows that differ."
        )
    return splits


def _require_enough(dataset: Dataset, groups: Rows, folds: int) -> None:
    for label, kind in ((1, "defective"), (0, "clean")):
        members = groups[dataset.labels == label]
        if not len(members):
            raise UserError(
                f"{dataset.path} has one class only: none of its {counted(len(groups), 'row')} "
                f"is {kind}. Add {kind} rows."
            )
        if (distinct := len(set(members))) < folds:
            noun = f"{kind} row" if distinct == len(members) else f"distinct {kind} row"
            raise UserError(
                f"{dataset.path} has {counted(distinct, noun)}, too few to give one to each of "
                f"{folds} folds. Add {kind} rows."
            )


def _endless_splits(labels: Labels, groups: Rows, plan: Plan) -> Iterator[Split]:
    for shuffle in count():
        first, *seeds = np.random.SeedSequence([plan.seed, shuffle]).generate_state(plan.folds + 1)
        if plan.protocol is Protocol.STRICT:
            # Groups are dealt out in the order of their numbers, so new numbers are a shuffle.
            shuffled = np.random.default_rng(first).permutation(len(groups))[groups]
            folds = StratifiedGroupKFold(plan.folds).split(labels, labels, shuffled)
        else:
            splitter = StratifiedKFold(plan.folds, shuffle=True, random_state=first)
            folds = splitter.split(labels, labels)
        for (train, test), seed in zip(folds, seeds, strict=True):
            yield Split(train, test, int(seed))


def take_sample(features: Floats, labels: Labels, split: Split, label_rate: float) -> Sample:
    usable = _usable(features, split.train)
    truth = labels[split.train]
    labelled = choose_rows(truth, label_rate, split.seed)
    return Sample(usable[split.train], truth, labelled, usable[split.test], labels[split.test])


def take_leaky_sample(features: Floats, labels: Labels, split: Split, label_rate: float) -> Sample:
    """Oversample the whole set and then split it, as Tri_SSDPM's paper does.

    The real rows fall as in `split`. The synthetic ones are dealt out in the same proportion, so
    most defective test rows lie between two training rows.
    """
    real = _usable(features, np.arange(len(labels)))
    neighbours = min(_SMOTE_NEIGHBOURS, int(np.bincount(labels).min()) - 1)
    smote = SMOTE(k_neighbors=neighbours, random_state=split.seed)
    logarithms, all_labels = smote.fit_resample(np.log1p(real), labels)
    everything = np.vstack([real, np.expm1(logarithms[len(real) :])])
    synthetic = np.random.default_rng(split.seed).permutation(np.arange(len(real), len(everything)))
    tested = round(len(synthetic) * len(split.test) / len(real))
    train = np.concatenate([split.train, synthetic[tested:]])
    test = np.concatenate([split.test, synthetic[:tested]])
    return take_sample(everything, all_labels, Split(train, test, split.seed), label_rate)


def choose_rows(labels: Labels, share: float, seed: int) -> NDArray[np.bool_]:
    """A share of each class. With one seed, a larger share holds the smaller ones."""
    random = np.random.default_rng(seed)
    chosen = np.zeros(len(labels), dtype=bool)
    for label in (0, 1):
        members = random.permutation(np.flatnonzero(labels == label))
        chosen[members[: max(_FEWEST_LABELS, round(share * len(members)))]] = True
    return chosen


def _usable(features: Floats, known: Rows) -> Floats:
    """Fill gaps and lift negative columns for the logarithm, going by the `known` rows alone."""
    if np.isnan(features).any():
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        features = imputer.fit(features[known]).transform(features)
    lifted: Floats = np.maximum(features - np.minimum(features[known].min(axis=0), 0), 0)
    return lifted
