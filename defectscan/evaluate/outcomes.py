"""What an evaluation finds. Importing this does not load scikit-learn."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from defectscan.datasets import Dataset
from defectscan.evaluate.plan import ModelName, Plan
from defectscan.quality import auc


class CannotFitError(ValueError):
    """A model cannot be fitted to these rows. That is its result, and the evaluation goes on."""


class Scores(NamedTuple):
    """Precision, recall and F1 are those of the defective class."""

    accuracy: float
    precision: float
    recall: float
    f1: float
    auc: float


class Result(NamedTuple):
    """One model on one dataset, over all the splits."""

    dataset: str
    model: ModelName
    label_rate: float
    # None for a model with no embedding, and where the dimension is estimated in each split.
    dimension: int | None
    # The mean over the splits that the model could fit, and their standard deviation.
    scores: Scores | None
    spread: Scores | None
    failed_splits: int = 0
    failure: str | None = None


class Mean(NamedTuple):
    """One model over the label rates, and over one dataset or all. See `mean_of` for no scores."""

    dataset: str | None
    model: ModelName
    dimension: int | None
    scores: Scores | None


class Timing(NamedTuple):
    dataset: str
    model: ModelName
    rows: int
    # Processor time of one fit, or None if it failed.
    seconds: float | None


class Evaluation(NamedTuple):
    plan: Plan
    datasets: tuple[Dataset, ...]
    results: tuple[Result, ...]
    means: tuple[Mean, ...]
    dataset_means: tuple[Mean, ...]
    timings: tuple[Timing, ...] = ()


def score(truth: ArrayLike, called: ArrayLike, risk: ArrayLike) -> Scores:
    """Score the classes that a model `called`, and its ranking. A quotient by zero is 0."""
    from sklearn.metrics import accuracy_score, precision_recall_fscore_support

    defective, flagged = np.asarray(truth, dtype=bool), np.asarray(called, dtype=bool)
    precision, recall, f1, _ = precision_recall_fscore_support(
        defective, flagged, average="binary", zero_division=0
    )
    found = accuracy_score(defective, flagged), precision, recall, f1, auc(defective, risk)
    return Scores(*map(float, found))


def mean_of(scores: Sequence[Scores | None]) -> Scores | None:
    """None if any is missing: a mean over the easier cases would flatter the model."""
    present = [one for one in scores if one is not None]
    if not present or len(present) < len(scores):
        return None
    return Scores(*np.mean(present, axis=0).tolist())


def spread_of(scores: Sequence[Scores]) -> Scores | None:
    return Scores(*np.std(scores, axis=0, ddof=1).tolist()) if len(scores) > 1 else None


def means_of(results: Sequence[Result], *, by_dataset: bool) -> tuple[Mean, ...]:
    groups = defaultdict(list)
    for result in results:
        dataset = result.dataset if by_dataset else None
        groups[dataset, result.model, result.dimension].append(result.scores)
    return tuple(Mean(*key, mean_of(scores)) for key, scores in groups.items())
