"""The method's score on the 21 features."""

import numpy as np

from defectscan.features import Floats
from defectscan.model.formula import probability
from defectscan.ranking.code import file_totals
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal
from defectscan.ranking.signals.size import function_size

# About the code risk of one small function. It keeps a file with none from being infinitely safe.
_LEAST_CODE_RISK = 0.02


def _of_files(facts: Facts) -> Floats:
    totals = file_totals(probability(facts.code.levelled), facts.file_of, len(facts.files))
    return np.log(totals + _LEAST_CODE_RISK)


# A file's has no words of its own: its reasons name its riskiest function.
FILE_CODE = Signal("code", _of_files)
CODE = Signal("code", lambda facts: facts.code.levelled, function_size)
