"""Which block to take out of a tangled function."""

from collections.abc import Sequence

from defectscan.ranking.advice.records import Advice, advise, called
from defectscan.ranking.records import RankedFunction
from defectscan.records import Block
from defectscan.wording import counted, line_ranges

# Moving out a block that holds more of the tangle than this only moves the problem.
_NEARLY_ALL = 0.75
# Moving out one that holds less gains little.
_FAIR_PART = 0.15


def split(subject: RankedFunction, blocks: Sequence[Block]) -> Advice:
    """`subject` is tangled, and these are its blocks."""
    function = subject.function
    branches = counted(function.counts.cyclomatic_complexity - 1, "branch", "branches")
    depth = max((block.nesting + 1 for block in blocks), default=0)
    text = f"Split {called(function)}, which is tangled: {branches}"
    text += f", nested {depth} deep. " if depth > 1 else " in a row. "
    parts = [
        block
        for block in blocks
        if block.tangle <= _NEARLY_ALL * function.tangle and block.start_line < block.end_line
    ]
    best = max(parts, key=lambda block: block.tangle, default=None)
    if best and best.tangle >= _FAIR_PART * function.tangle:
        share = best.tangle / function.tangle
        text += f"Give {_named(best)} a function of its own: it holds {share:.0%} of the tangle."
        return advise("split", text, subject, [(best.start_line, best.end_line)])
    # These lie one inside the other, so the last is the smallest.
    if whole := [block for block in blocks if block.tangle > _NEARLY_ALL * function.tangle]:
        around = whole[-1]
        pieces = {"switch": "longest cases", "if": "longest branches"}.get(around.kind, "steps")
        text += f"Most of the tangle is in {_named(around)}. Give its {pieces} a function each."
        return advise("split", text, subject, [(around.start_line, around.end_line)])
    text += "No one block holds much of the tangle, so give each of its steps a function."
    return advise("split", text, subject, [(function.start_line, function.end_line)])


def _named(block: Block) -> str:
    kind = "`if`" if block.kind == "if" else block.kind
    return f"the {kind} on {line_ranges([(block.start_line, block.end_line)])}"
