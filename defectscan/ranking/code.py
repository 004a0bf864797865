"""What the method makes of the code: each function's code risk, and a file's as a sum over them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from defectscan.features import Floats, feature_matrix
from defectscan.model.formula import probability
from defectscan.model.scoring import Model
from defectscan.model.store import bundled_model
from defectscan.ranking.reorder import reordered


class CodeScores(NamedTuple):
    # The model's own figures, for each function and for each file. Reports show these.
    risks: Floats
    totals: Floats
    # The functions' log-odds in the model's order, and at the level that the weights were fitted
    # to. Signals use these, so that training moves functions past each other and lifts none.
    levelled: Floats


def score_code(
    counts: Floats, file_of: NDArray[np.intp], files: int, members: int, model: Model
) -> CodeScores:
    """`counts` has a row for each function. The first `members` rows are the project's own."""
    if not len(counts):
        return CodeScores(np.empty(0), np.zeros(files), np.empty(0))
    features = feature_matrix(counts)
    levelled = scores = model.score(features)
    if model.origin != "bundled":
        levelled = reordered(bundled_model(model.manifest.method).score(features), scores, members)
    risks = probability(scores)
    return CodeScores(risks, file_totals(risks, file_of, files), levelled)


def file_totals(risks: Floats, file_of: NDArray[np.intp], files: int) -> Floats:
    """Squared, so that a tangled function outweighs its parts, and splitting it lowers the sum."""
    return np.bincount(file_of, risks**2, files).astype(np.float64)
