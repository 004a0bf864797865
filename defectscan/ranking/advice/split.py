"""Which block to take out of a tangled function."""

from collections.abc import Sequence

from defectscan.ranking.advice.records import Advice, advise, called
from defectscan.ranking.records import RankedFunction
from defectscan.records import Block
from defectscan.wording import counted, line_ranges

# Moving out a block with more of the tangle than the most only moves the problem, and moving out
# one with less than the least gains little.
_LEAST_SHARE, _MOST_SHARE = 1 / 3, 3 / 4


def split(subject: RankedFunction, blocks: Sequence[Block]) -> list[Advice]:
    """`subject` is tangled, and these are its blocks. Without a block to name, there is none."""
    function = subject.function
    parts = [
        block
        for block in blocks
        if _LEAST_SHARE <= block.tangle / function.tangle <= _MOST_SHARE
        and block.start_line < block.end_line
    ]
    if not parts:
        return []
    best = max(parts, key=lambda block: block.tangle)
    lines = [(best.start_line, best.end_line)]
    branches = counted(function.counts.cyclomatic_complexity - 1, "branch", "branches")
    depth = max(block.nesting + 1 for block in blocks)
    text = (
        f"Split {called(function)}, which is tangled: {branches}, nested {depth} deep. Give the "
        f"{'`if`' if best.kind == 'if' else best.kind} on {line_ranges(lines)} a function of its "
        f"own: it holds {best.tangle / function.tangle:.0%} of the tangle."
    )
    return [advise("split", text, subject, lines)]
