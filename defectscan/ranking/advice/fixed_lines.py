"""The lines that fixes keep hitting."""

from collections import defaultdict
from collections.abc import Container, Sequence

from defectscan.history.records import Touch
from defectscan.ranking.advice.records import Advice, advise, called, is_a_pattern, of_its_fixes
from defectscan.ranking.records import RankedFunction
from defectscan.records import TOP_LEVEL, LineRange
from defectscan.wording import line_ranges

# As many lines as a reader takes in at a glance.
_WIDEST = 8
# Two fixes often meet by chance, or because the second only finishes the first.
_FEWEST_FIXES = 3


def fixed_lines(
    ranked: RankedFunction, fixes: Sequence[Touch], recent: Container[Touch]
) -> list[Advice]:
    """Name a place only if it is still being fixed, which takes a fix among the `recent` ones."""
    function = ranked.function
    # Neighbouring lines of top-level code are settings that have nothing to do with each other.
    if function.name == TOP_LEVEL:
        return []
    length = function.end_line - function.start_line + 1
    # A fix that rewrote most of a long function points at no place in it.
    pointed = [fix.hit for fix in fixes if len(fix.hit) <= max(length / 2, _WIDEST)]
    place = busiest_lines(pointed, min(_WIDEST, max(length // 3, 1)))
    if place is None:
        return []
    first, last = place
    there = [fix for fix in fixes if any(first <= line <= last for line in fix.hit)]
    is_often = len(there) >= _FEWEST_FIXES and is_a_pattern(len(there), len(fixes))
    if not (is_often and there[0] in recent):
        return []
    text = (
        f"Read {line_ranges([place])} of {called(function)} closely. "
        f"{of_its_fixes(len(there), len(fixes))} changed the code there."
    )
    return [advise("fixed-lines", text, ranked, [place], [fix.edit.lead.id for fix in there])]


def busiest_lines(hits: Sequence[Sequence[int]], widest: int) -> LineRange | None:
    """The shortest stretch of at most `widest` lines that the most fixes hit, if two or more do."""
    fixes_at: dict[int, set[int]] = defaultdict(set)
    for number, lines in enumerate(hits):
        for line in lines:
            fixes_at[line].add(number)
    best, best_score = None, (1, 0)
    for first in sorted(fixes_at):
        met: set[int] = set()
        for last in range(first, first + widest):
            met.update(fixes_at.get(last, ()))
            if (score := (len(met), first - last)) > best_score:
                best, best_score = (first, last), score
    if best is None:
        return None
    # The lines next to it that as many fixes hit are a part of the same place.
    first, last = best
    while last - first + 1 < widest and len(fixes_at.get(last + 1, ())) == best_score[0]:
        last += 1
    return first, last
