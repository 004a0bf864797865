"""Which block to take out of a tangled function."""

from collections.abc import Sequence

from defectscan.ranking.advice.records import Advice, advise, called
from defectscan.ranking.records import RankedFunction
from defectscan.records import Block
from defectscan.wording import counted, line_ranges

# Each of the two parts must get a third of the tangle. Moving out a smaller block gains little, and
# moving out a larger one only moves the problem.
_LEAST_SHARE, _MOST_SHARE = 1 / 3, 2 / 3


def split(ranked: RankedFunction, blocks: Sequence[Block]) -> list[Advice]:
    """`ranked` is tangled, and these are its blocks. Without a block to name, there is none."""
    function = ranked.function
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
    return [advise("split", text, ranked, lines)]
