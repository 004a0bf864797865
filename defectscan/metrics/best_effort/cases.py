"""Cases grouped into switches, and counted as in the languages that we read ourselves."""

from bisect import bisect_right
from itertools import pairwise

from defectscan.metrics.code import Code
from defectscan.metrics.flow import BlockKind, Ranges, innermost

# The word that starts a case's guard, where lizard does not count it.
_GUARDS = {"swift": "where", "dart": "when"}
# Where no value may pass a switch unmatched, so that its last case decides nothing.
_EXHAUSTIVE = ("swift", "scala")


def note_cases(code: Code, cases: Ranges, dialect: str) -> None:
    words, flow = code.words, code.flow
    # What each position adds to the v(g) that lizard counted.
    corrections: list[tuple[int, int]] = []
    for switch in _switches(code, cases):
        start, end = switch[0][0], switch[-1][1]
        is_catch = "catch" in words[max(0, start - 2) : start]
        flow.blocks.append((start, end, BlockKind.CATCH if is_catch else BlockKind.SWITCH))
        flow.arms += switch
        for case, _ in switch:
            if guard := _guard_of(code, case, _GUARDS.get(dialect)):
                flow.branch(guard, guard + 1, guard, guard + 1, BlockKind.CONDITION)
                corrections.append((guard, 1))
        # A `case` in mid-line is part of something else, such as Swift's `if case`.
        is_whole = (
            words[start - 1] in ("{", "match") and "default" not in words[switch[-1][0] : end + 1]
        )
        if dialect in _EXHAUSTIVE and is_whole and not is_catch:
            corrections.append((switch.pop()[0], -1))
        for case, case_end in switch:
            flow.choice(case, case_end)
    _correct(code, sorted(corrections))


def _switches(code: Code, cases: Ranges) -> list[list[tuple[int, int]]]:
    """Each run of cases in which one starts where the last ended."""
    lines = code.tokens.lines
    switches: list[list[tuple[int, int]]] = []
    by_end: dict[int, list[tuple[int, int]]] = {}
    for (start, end), (following, _) in pairwise([*cases, (0, 0)]):
        if code.words[start + 1] in ("class", "object"):
            continue
        if following and lines[following] == lines[start]:
            end = following
        switch = by_end.pop(start, None)
        if switch is None:
            switches.append(switch := [])
        switch.append((start, end))
        by_end[end] = switch
    return switches


def _guard_of(code: Code, case: int, keyword: str | None) -> int | None:
    if keyword is None:
        return None
    lines = code.tokens.lines
    for at in code.level(case + 1, bisect_right(lines, lines[case])):
        if code.words[at] == keyword:
            return at
        if code.words[at] in (":", "case"):
            break
    return None


def _correct(code: Code, corrections: list[tuple[int, int]]) -> None:
    ranges = sorted((span.first, span.last + 1, index) for index, span in enumerate(code.spans))
    holders = innermost(ranges, [place for place, _ in corrections])
    for (_, change), holder in zip(corrections, holders, strict=True):
        if holder and (counted := code.spans[holder[2]].complexity):
            code.spans[holder[2]] = code.spans[holder[2]]._replace(
                complexity=max(1, counted + change)
            )
