"""Stage one: each function's risk, and a file's code risk as a sum over them."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from defectscan.features import Floats, feature_matrix
from defectscan.model.scoring import Model
from defectscan.records import SourceFile


class CodeScores(NamedTuple):
    # For each file, the risks of its functions, in their order.
    functions: list[Floats]
    totals: Floats


def score_code(files: Sequence[SourceFile], model: Model) -> CodeScores:
    counts = [function.counts for file in files for function in file.functions]
    risks = model.risk(feature_matrix(counts)) if counts else np.empty(0)
    ends = accumulate(len(file.functions) for file in files)
    each = [risks[end - len(file.functions) : end] for file, end in zip(files, ends, strict=True)]
    return CodeScores(each, np.array([code_risk(part) for part in each], dtype=np.float64))


def code_risk(risks: Floats) -> float:
    """Squared, so that a tangled function outweighs its parts, and splitting it lowers the sum."""
    return float(risks @ risks)
