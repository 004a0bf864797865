"""Which functions to read, to find the most fixes in so many lines."""

from collections.abc import Sequence
from typing import NamedTuple

from defectscan.ranking.order import Ranking
from defectscan.ranking.records import Budget
from defectscan.wording import counted, listed

# A getter has many fixes for each of its lines, and nothing in it to review.
_TRIVIAL_LINES = 3
_MOST_NAMES = 3


class Spending(NamedTuple):
    # The chosen functions' rows, the most worth reading first.
    rows: list[int]
    budget: Budget
    notes: list[str]


def spend(ranking: Ranking, rows: Sequence[int], limit: int) -> Spending:
    """Functions labelled defective come first, and trivial ones only once all others are taken."""
    lines = ranking.evidence.function_lines.astype(int).tolist()
    gains = ranking.risks.functions.expected_fixes * ranking.untested.shares
    worth = (ranking.risks.worth * ranking.untested.shares).tolist()
    by_worth = sorted(rows, key=lambda row: -worth[row])
    defective = [row for row in by_worth if ranking.labels.get(row) == "defective"]
    others = [row for row in by_worth if row not in ranking.labels and worth[row] > 0]
    substantial = [row for row in others if not _is_trivial(ranking, row)]

    first = _fill(defective, lines, limit)
    room = limit - sum(lines[row] for row in first)
    rest = _fill(substantial, lines, room)
    if len(rest) == len(substantial):
        trivial = [row for row in others if _is_trivial(ranking, row)]
        rest = _fill(substantial + trivial, lines, room)
    # A few small functions can crowd out a large one that is worth more than they all are.
    best = max((row for row in substantial if lines[row] <= room), key=gains.item, default=None)
    if best is not None and gains[best] > gains[rest].sum():
        taken = _fill([best, *(row for row in substantial if row != best)], lines, room)
        rest = sorted(taken, key=lambda row: -worth[row])

    chosen = first + rest
    used, all_gains = sum(lines[row] for row in chosen), gains[list(rows)].sum()
    budget = Budget(
        limit=limit,
        lines=used,
        share_of_lines=used / max(sum(lines[row] for row in rows), 1),
        share_of_fixes=min(float(gains[chosen].sum() / all_gains), 1) if all_gains else 0.0,
        functions=ranking.functions(chosen),
    )
    notes = _too_long(ranking, [row for row in defective if row not in first])
    if not chosen and (wanted := defective + (substantial or others)):
        notes.append(
            f"No function worth reading fits in {counted(limit, 'line')}. "
            f"The shortest has {min(lines[row] for row in wanted):,}."
        )
    elif rows and not chosen:
        notes.append("Nothing is left to read: each function is fully tested or labelled clean.")
    return Spending(chosen, budget, notes)


def _fill(rows: Sequence[int], lines: Sequence[int], room: int) -> list[int]:
    taken = []
    for row in rows:
        if lines[row] <= room:
            taken.append(row)
            room -= lines[row]
    return taken


def _is_trivial(ranking: Ranking, row: int) -> bool:
    counts = ranking.evidence.functions[row].counts
    is_plain = counts.lines <= _TRIVIAL_LINES and counts.cyclomatic_complexity == 1
    return is_plain and not any(ranking.pasts.of_function(row)[1:])


def _too_long(ranking: Ranking, rows: Sequence[int]) -> list[str]:
    names = [
        f"{each.path}:{each.function.name} ({counted(each.lines, 'line')})"
        for each in ranking.functions(rows)
    ]
    note = f"The budget has no room for what is labelled defective: {listed(names, _MOST_NAMES)}."
    return [note] if names else []
