"""Finding the block in which a function's tangle grew."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from defectscan.change.pairs import Pair
from defectscan.change.versions import FunctionVersion
from defectscan.gate.records import GrownBlock
from defectscan.records import Block

# One block is named alone, or in place of the block around it, if it holds this much of the growth.
_MOST = 0.7
# A block that fills this much of its function is too large to be advice.
_NEARLY_ALL = 0.75
_WAY_OUT = re.compile(r"\b(return|raise|throw|goto|continue|break|exit|panic)\b")
_LINES_OF_A_GUARD = 8


class Growth(NamedTuple):
    block: GrownBlock
    # The most tangle that one place in the function gained, not counting guards.
    most_logic: int


def find_growth(pair: Pair) -> Growth | None:
    """The place that gained the most tangle, or None if no block grew.

    It is one block, or a row of neighbours. A block that is most of its function is named only if
    the change wrote all of it.
    """
    blocks = _blocks(pair.after)
    gains = _gains(pair, blocks)
    function = pair.after.function
    too_long = _NEARLY_ALL * (function.end_line - function.start_line)

    def is_candidate(index: int) -> bool:
        block = blocks[index]
        is_added = pair.before is not None and gains[index] == block.tangle
        return gains[index] > 0 and (is_added or block.end_line - block.start_line <= too_long)

    def gain(row: Sequence[int]) -> int:
        return sum(gains[index] for index in row)

    outermost = [index for index, block in enumerate(blocks) if block.nesting == 0]
    levels = [outermost, *(_inner(blocks, index) for index in range(len(blocks)))]
    rows = [list(row) for level in levels for grew, row in groupby(level, is_candidate) if grew]
    if not rows:
        return None
    found = max(rows, key=gain)
    # The smallest single block in it that still holds most of that. All of a new function is
    # growth, so a smaller part of it is worth naming.
    enough = gain(found) * (_MOST if pair.before else 1 / 3)
    level = found
    while level and gains[best := max(level, key=gains.__getitem__)] >= enough:
        found, level = [best], _inner(blocks, best)
        enough = max(enough, _MOST * gains[best])
    logic = _without_guards(pair.after, blocks, gains)
    tangle = sum(blocks[index].tangle for index in found)
    block = GrownBlock(
        kind=blocks[found[0]].kind if len(found) == 1 else "blocks",
        start_line=blocks[found[0]].start_line,
        end_line=max(blocks[index].end_line for index in found),
        tangle=tangle,
        was=tangle - gain(found),
    )
    return Growth(block, max(sum(logic[index] for index in row) for row in rows))


def _blocks(version: FunctionVersion) -> Sequence[Block]:
    return version.file.detail.shapes[version.position].blocks


def _gains(pair: Pair, blocks: Sequence[Block]) -> dict[int, int]:
    """The tangle that each block gained. A block is known again by its first line."""
    earlier: dict[str, list[Block]] = defaultdict(list)
    if pair.before:
        for block in _blocks(pair.before):
            earlier[_heading(pair.before, block)].append(block)
    was: dict[int, int] = {}
    for index, block in enumerate(blocks):
        if same := earlier[_heading(pair.after, block)]:
            was[index] = same.pop(0).tangle
    # A block whose first line is new may still hold old blocks.
    for index in reversed(range(len(blocks))):
        if index not in was:
            was[index] = sum(was[inner] for inner in _inner(blocks, index))
    return {index: block.tangle - was[index] for index, block in enumerate(blocks)}


def _without_guards(
    version: FunctionVersion, blocks: Sequence[Block], gains: Mapping[int, int]
) -> dict[int, int]:
    """Each block's gain, less that of the short `if`s in it that only check and leave."""
    guards: dict[int, int] = {}
    for index in reversed(range(len(blocks))):
        block, inner = blocks[index], _inner(blocks, index)
        is_short = block.end_line - block.start_line < _LINES_OF_A_GUARD
        is_guard = (
            block.kind == "if"
            and is_short
            and not inner
            and any(map(_WAY_OUT.search, version.file.lines[block.start_line - 1 : block.end_line]))
        )
        guards[index] = gains[index] if is_guard else sum(guards[each] for each in inner)
    return {index: gain - guards[index] for index, gain in gains.items()}


def _heading(version: FunctionVersion, block: Block) -> str:
    return block.kind + "".join(version.file.lines[block.start_line - 1].split())


def _inner(blocks: Sequence[Block], outer: int) -> list[int]:
    """The blocks that lie directly in another."""
    found = []
    for index in range(outer + 1, len(blocks)):
        if blocks[index].nesting <= blocks[outer].nesting:
            break
        if blocks[index].nesting == blocks[outer].nesting + 1:
            found.append(index)
    return found
