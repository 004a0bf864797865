"""How few functions have the same shape. One of many alike is boilerplate, and seldom fixed."""

import numpy as np

from defectscan.features import Floats
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal

# Two functions are alike if these agree. Names, comments and layout play no part.
_SHAPE = (
    "cyclomatic_complexity",
    "distinct_operators",
    "distinct_operands",
    "total_operators",
    "total_operands",
)


def _values(facts: Facts) -> Floats:
    shapes = np.zeros(len(facts.functions), dtype=np.intp)
    # Numbering by one count after another is far quicker than sorting whole rows.
    for name in _SHAPE:
        keys = facts.count(name).astype(np.intp) * len(shapes) + shapes
        shapes = np.unique(keys, return_inverse=True)[1]
    alike = np.bincount(shapes[: facts.member_rows], minlength=len(shapes))[shapes]
    alike[facts.member_rows :] += 1
    return -np.log(alike)


FEW_LOOKALIKES = Signal("few_lookalikes", _values)
