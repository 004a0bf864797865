"""Which of a change's functions is the likeliest to hold a new bug."""

import math

from defectscan.gate.review.records import EditedFunction

# A bug is far more often in a line that was written than in the lack of one that was deleted.
_DELETED_LINE = 0.1


def priority(edit: EditedFunction, fixes: int) -> float:
    """The lines written, weighted by the branches around them and by the function's recent fixes.

    It orders the functions of one change, and is no probability.
    """
    lines = edit.added + _DELETED_LINE * edit.deleted
    return lines * math.sqrt(edit.function.counts.cyclomatic_complexity) * (1 + math.log1p(fixes))
