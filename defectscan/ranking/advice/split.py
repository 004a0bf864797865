"""Which block to take out of a tangled function."""

from collections.abc import Sequence

from defectscan.ranking.advice.records import Advice, called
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
    parts = [block for block in blocks if block.tangle <= _NEARLY_ALL * function.tangle]
    best = max(parts, key=lambda block: block.tangle, default=None)
    if (
        best is None
        or best.tangle < _FAIR_PART * function.tangle
        or best.start_line == best.end_line
    ):
        text += "No one block holds much of that, so give each of its steps a function."
        return Advice("split", text, subject, [(function.start_line, function.end_line)])
    lines = [(best.start_line, best.end_line)]
    kind = "`if`" if best.kind == "if" else best.kind
    text += (
        f"Give the {kind} on {line_ranges(lines)} a function of its own: "
        f"it holds {best.tangle / function.tangle:.0%} of the tangle."
    )
    return Advice("split", text, subject, lines)
