"""How much code there is. Distinct names measure that best, but people count lines."""

import numpy as np

from defectscan.features import Floats
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal, Words
from defectscan.records import TOP_LEVEL
from defectscan.wording import counted


def function_size(facts: Facts, row: int) -> Words:
    counts = facts.functions[row].counts
    text = counted(counts.lines, "line")
    if branches := counts.cyclomatic_complexity - 1:
        text += f", {counted(branches, 'branch', 'branches')}"
    return Words(text, text)


def _file_size(facts: Facts, index: int) -> Words:
    file = facts.files[index]
    lines = counted(file.lines, "line")
    functions = sum(function.name != TOP_LEVEL for function in file.functions)
    return Words(f"{lines} in {functions:,} functions" if functions > 1 else lines, lines)


def _file_vocabulary(facts: Facts) -> Floats:
    return np.log1p(np.array([file.vocabulary for file in facts.files], dtype=np.float64))


FILE_VOCABULARY = Signal("vocabulary", _file_vocabulary, _file_size)
SIZE = Signal("size", lambda facts: np.log1p(facts.count("distinct_operands")), function_size)
