"""Which functions to read, to find the most fixes in so many lines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Flags
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.order import Ranking
from defectscan.ranking.records import Budget, ChosenFunction, is_listed
from defectscan.wording import MOST_NAMED, counted, listed

# A function this short with no branch and no fix is a getter, and has nothing in it to review.
_TRIVIAL_LINES = 5
# A function this short is not worth a review, whatever its past.
_TINY_LINES = 3
# The chosen functions are listed as if each had this many more lines, so that a reader starts
# with the substantial ones.
_EXTRA_LINES = 10


class Spending(NamedTuple):
    # The chosen functions' rows, the most worth reading first.
    rows: list[int]
    budget: Budget
    notes: list[str]


def are_trivial(evidence: Evidence) -> Flags:
    """For each function, whether it is tiny, or short with no branch and no fix, or not listed."""
    facts = evidence.facts
    is_plain = (facts.function_lines <= _TRIVIAL_LINES) & (facts.count("cyclomatic_complexity") < 2)
    fixes = facts.function_activity.all_fixes if evidence.history else 0
    is_unlisted = np.array([not is_listed(function) for function in facts.functions], dtype=bool)
    is_tiny = facts.function_lines <= _TINY_LINES
    trivial: Flags = is_tiny | (is_plain & np.equal(fixes, 0)) | is_unlisted
    return trivial


def spend(ranking: Ranking, rows: Sequence[int], limit: int) -> Spending:
    """Functions labelled defective come first. The rest go by their risk for each line."""
    lines = ranking.evidence.function_lines.astype(int).tolist()
    gains = ranking.risks.functions.expected_fixes * ranking.untested.shares
    worth = (ranking.risks.worth * ranking.untested.shares).tolist()
    by_worth = sorted(rows, key=lambda row: -worth[row])
    defective = [row for row in by_worth if ranking.labels.get(row) == "defective"]
    unlabelled = [row for row in by_worth if row not in ranking.labels]
    others = [row for row in unlabelled if worth[row] > 0 and ranking.is_listed(row)]
    is_trivial = are_trivial(ranking.evidence).tolist()
    substantial = [row for row in others if not is_trivial[row]]

    first = _fill(defective, lines, limit)
    room = limit - sum(lines[row] for row in first)
    main = _best_within(substantial, lines, gains, room)
    room -= sum(lines[row] for row in main)
    trivial = [row for row in others if is_trivial[row]] if len(main) == len(substantial) else []
    chosen = [
        row
        for group in (first, main, _fill(trivial, lines, room))
        for row in sorted(group, key=lambda row: -gains[row] / (lines[row] + _EXTRA_LINES))
    ]

    used, all_gains = sum(lines[row] for row in chosen), gains[sorted(rows)].sum()
    budget = Budget(
        limit=limit,
        lines=used,
        share_of_lines=used / max(sum(lines[row] for row in rows), 1),
        share_of_fixes=float(gains[sorted(chosen)].sum() / all_gains) if all_gains else 0.0,
        functions=[
            ChosenFunction(f.path, f.name, f.start_line, f.end_line, f.lines, f.risk)
            for f in ranking.functions(chosen)
        ],
    )
    notes = _too_long(ranking, [row for row in defective if row not in first])
    if not chosen and (wanted := defective + (substantial or others)):
        notes.append(
            f"No function worth reading fits in {counted(limit, 'line')}. "
            f"The shortest has {min(lines[row] for row in wanted):,}."
        )
    elif rows and not chosen:
        notes.append(
            "Nothing is left to read: all is fully tested, labelled clean or without logic."
        )
    return Spending(chosen, budget, notes)


def _best_within(rows: Sequence[int], lines: Sequence[int], gains: Floats, room: int) -> list[int]:
    taken = _fill(rows, lines, room)
    # A few small functions can crowd out a large one that is worth more than they all are.
    best = max((row for row in rows if lines[row] <= room), key=gains.item, default=None)
    if best is None or gains[best] <= gains[taken].sum():
        return taken
    return _fill([best, *(row for row in rows if row != best)], lines, room)


def _fill(rows: Sequence[int], lines: Sequence[int], room: int) -> list[int]:
    taken = []
    for row in rows:
        if lines[row] <= room:
            taken.append(row)
            room -= lines[row]
    return taken


def _too_long(ranking: Ranking, rows: Sequence[int]) -> list[str]:
    names = [
        f"{each.path}:{each.function.name} ({counted(each.lines, 'line')})"
        for each in ranking.functions(rows)
    ]
    note = f"The budget has no room for what is labelled defective: {listed(names, MOST_NAMED)}."
    return [note] if names else []
