"""Code outside any function. Its imports and settings change with fixes all over its file."""

import numpy as np

from defectscan.features import Floats
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal
from defectscan.records import TOP_LEVEL


def _values(facts: Facts) -> Floats:
    return np.array([each.name == TOP_LEVEL for each in facts.functions], dtype=np.float64)


IS_TOP_LEVEL = Signal("top_level", _values)
