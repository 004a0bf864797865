"""What the model makes of the code alone: the code risk of each function and of each file."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from defectscan.features import Floats, feature_matrix
from defectscan.model.formula import probability
from defectscan.model.scoring import Model
from defectscan.model.store import bundled_model


class CodeScores(NamedTuple):
    # The model's own figures, for each function and for each file. Reports show these.
    risks: Floats
    totals: Floats
    # The bundled model's log-odds, put in the order of the model in use. Signals use these, since
    # the weights were fitted to the bundled model's scale.
    levelled: Floats


def score_code(
    counts: Floats, file_of: NDArray[np.intp], files: int, own_rows: int, model: Model
) -> CodeScores:
    """`counts` has a row for each function. The first `own_rows` rows are the project's own."""
    if not len(counts):
        return CodeScores(np.empty(0), np.zeros(files), np.empty(0))
    features = feature_matrix(counts)
    levelled = scores = model.score(features)
    if model.origin != "bundled":
        levelled = reordered(bundled_model(model.manifest.method).score(features), scores, own_rows)
    risks = probability(scores)
    return CodeScores(risks, file_totals(risks, file_of, files), levelled)


def file_totals(risks: Floats, file_of: NDArray[np.intp], files: int) -> Floats:
    """Sum each file's squared risks. Squaring makes the sum fall when a function is split."""
    return np.bincount(file_of, risks**2, files).astype(np.float64)


def reordered(shipped: Floats, trained: Floats, own_rows: int) -> Floats:
    """Give the row that is highest in `trained` the highest of the `shipped` scores, and so on.

    So training changes the order of the risks, and leaves their level. Rows that tie share the mean
    of their scores. Rows after the first `own_rows` are placed among the others, and move none.
    """
    if not own_rows:
        return shipped
    levels, sizes = np.unique(trained[:own_rows], return_counts=True)
    by_rank = np.add.reduceat(np.sort(shipped[:own_rows]), np.cumsum(sizes) - sizes) / sizes
    scores: Floats = np.interp(trained, levels, by_rank)
    return scores
