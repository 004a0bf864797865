"""Cases grouped into switches, so that tangle counts them as in the languages read in full."""

from itertools import pairwise

from defectscan.metrics.code import Code
from defectscan.metrics.flow import BlockKind, Ranges


def note_cases(code: Code, cases: Ranges) -> None:
    words, flow = code.words, code.flow
    for switch in _switches(code, cases):
        start, end = switch[0][0], switch[-1][1]
        is_catch = "catch" in words[max(0, start - 2) : start]
        flow.blocks.append((start, end, BlockKind.CATCH if is_catch else BlockKind.SWITCH))
        flow.arms += switch
        for case, case_end in switch:
            flow.choice(case, case_end)


def _switches(code: Code, cases: Ranges) -> list[list[tuple[int, int]]]:
    """Each run of cases in which one starts where the last ended."""
    lines = code.tokens.lines
    switches: list[list[tuple[int, int]]] = []
    by_end: dict[int, list[tuple[int, int]]] = {}
    for (start, end), (following, _) in pairwise([*cases, (0, 0)]):
        if following and lines[following] == lines[start]:
            end = following
        switch = by_end.pop(start, None)
        if switch is None:
            switches.append(switch := [])
        switch.append((start, end))
        by_end[end] = switch
    return switches
