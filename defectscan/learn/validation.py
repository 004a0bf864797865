"""Cross-validation on a project's own labels."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from defectscan.features import FEATURE_NAMES, Floats
from defectscan.labels.evidence import LabelledRows
from defectscan.model.formula import Formula, probability
from defectscan.model.outcomes import Validation
from defectscan.quality import auc, auc_intervals

FOLDS = 5
# With fewer of either class, an AUC says nothing.
FEWEST_OF_A_CLASS = 5


def is_enough(evidence: LabelledRows) -> bool:
    return all(
        len(set(evidence.subjects[evidence.truth == label])) >= FEWEST_OF_A_CLASS
        for label in (0, 1)
    )


def held_out(evidence: LabelledRows, seed: int) -> Iterator[NDArray[np.bool_]]:
    """The rows of each fold. All versions of a function are in one, and each has both classes."""
    subjects = np.random.default_rng(seed).permutation(np.unique(evidence.subjects))
    is_defective = np.isin(subjects, evidence.subjects[evidence.truth == 1])
    dealt = subjects[np.argsort(is_defective, kind="stable")]
    for fold in range(FOLDS):
        yield np.isin(evidence.subjects, dealt[fold::FOLDS])


def validate(
    fit: Callable[[LabelledRows], Formula], evidence: LabelledRows, bundled: Formula, seed: int
) -> Validation:
    """Each label is scored by a model that did not see it. A file's score is its summed risk."""
    scores = np.zeros(len(evidence.truth))
    for rows in held_out(evidence, seed):
        scores[rows] = fit(evidence.take(~rows)).log_odds(evidence.features[rows])
    by_row = {
        "trained": probability(scores),
        "bundled": probability(bundled.log_odds(evidence.features)),
        "lines": evidence.features[:, FEATURE_NAMES.index("loc")],
        "tokens": evidence.features[:, FEATURE_NAMES.index("n")],
    }
    by_label: dict[str, Floats] = {
        name: np.bincount(evidence.labels, values).astype(np.float64)
        for name, values in by_row.items()
    }
    truth = np.bincount(evidence.labels, evidence.truth) > 0
    aucs = {name: auc(truth, values) for name, values in by_label.items()}
    return Validation(len(truth), aucs, auc_intervals(truth, by_label, seed))
