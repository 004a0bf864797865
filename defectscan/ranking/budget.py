"""What to review, to find the most fixes in so many lines."""

from collections.abc import Sequence

import numpy as np

from defectscan.features import Floats
from defectscan.ranking.evidence import has_a_branch
from defectscan.ranking.order import Ranking
from defectscan.ranking.records import Budget


def expected_fixes(log_odds: Floats) -> Floats:
    """If fixes came at a steady rate, the rate at which one comes within a year with these odds."""
    rate: Floats = np.logaddexp(0, log_odds)
    return rate


def fixes_a_line(log_odds: Floats, lines: Floats) -> Floats:
    return expected_fixes(log_odds) / np.maximum(lines, 1)


def within_budget(ranking: Ranking, indices: Sequence[int], limit: int) -> tuple[list[int], Budget]:
    """Those of the files that are worth the lines, in the order given."""
    lines = np.array([file.lines for file in ranking.evidence.files], dtype=float)
    gains = expected_fixes(ranking.odds.log_odds)
    worth = fixes_a_line(ranking.odds.log_odds, lines)
    fitting = [index for index in indices if 0 < lines[index] <= limit]
    # A line or two of declarations has the most fixes a line, and nothing in it to review.
    branching = [index for index in indices if has_a_branch(ranking.evidence.files[index])]
    if lines[branching].sum() > limit:
        fitting = [index for index in branching if lines[index] <= limit]
    chosen, used = set(), 0
    first = set(branching)
    for index in sorted(fitting, key=lambda index: (index not in first, -worth[index])):
        if used + lines[index] <= limit:
            chosen.add(index)
            used += int(lines[index])
    # A few small files can crowd out one large one that is worth more than they all are.
    best = max(fitting, key=lambda index: gains[index], default=None)
    if best is not None and gains[best] > gains[list(chosen)].sum():
        chosen, used = {best}, int(lines[best])
    kept, everything = [index for index in indices if index in chosen], list(indices)
    share_of_fixes = float(gains[kept].sum() / gains[everything].sum())
    return kept, Budget(limit, used, used / max(lines[everything].sum(), 1), share_of_fixes)
