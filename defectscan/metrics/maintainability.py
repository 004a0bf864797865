"""radon's maintainability index and grade."""

import math

from radon.metrics import mi_compute, mi_rank

from defectscan.features import Counts


def maintainability(counts: Counts) -> tuple[float, str]:
    """The index, from 0 to 100, and its grade, from A to C.

    radon gets our counts: its own Halstead volume sees arithmetic alone, and only in Python.
    """
    vocabulary = counts.distinct_operators + counts.distinct_operands
    volume = counts.tokens * math.log2(max(vocabulary, 1))
    commented = counts.comment_lines + counts.mixed_lines
    # radon takes a sine of this share, so past 100% more comments would lower the index.
    percent = min(100.0, 100 * commented / max(counts.lines, 1))
    index = float(mi_compute(volume, counts.cyclomatic_complexity, counts.lines, percent))
    return index, str(mi_rank(index))
