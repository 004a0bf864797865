"""Finding the block in which a function's tangle grew."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from defectscan.gate.records import GrownBlock, Pair, Version
from defectscan.records import Block

# One block is named alone, or in place of the block around it, if it holds this much of the growth.
_MOST = 0.7
# A block that fills this much of its function is too large to be advice.
_NEARLY_ALL = 0.75


def grown_block(pair: Pair) -> GrownBlock | None:
    """None if no block grew, as when the change added only straight code."""
    blocks = _blocks(pair.after)
    gains = _gains(pair, blocks)
    function = pair.after.function
    too_long = _NEARLY_ALL * (function.end_line - function.start_line)
    found: list[int] = []
    level = [index for index, block in enumerate(blocks) if block.nesting == 0]
    while row := _best_row(level, gains):
        if found:
            outer = blocks[found[0]]
            holds_most = len(row) == 1 and gains[row[0]] >= _MOST * gains[found[0]]
            is_fair_part = sum(gains[index] for index in row) >= gains[found[0]] / 4
            if not holds_most and not (
                is_fair_part and outer.end_line - outer.start_line > too_long
            ):
                break
        found = row
        level = _inner(blocks, row[0]) if len(row) == 1 else []
    if not found:
        return None
    tangle = sum(blocks[index].tangle for index in found)
    return GrownBlock(
        kind=blocks[found[0]].kind if len(found) == 1 else "blocks",
        start_line=blocks[found[0]].start_line,
        end_line=max(blocks[index].end_line for index in found),
        tangle=tangle,
        was=tangle - sum(gains[index] for index in found),
    )


def _blocks(version: Version) -> Sequence[Block]:
    return version.source.detail.shapes[version.position].blocks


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


def _heading(version: Version, block: Block) -> str:
    return block.kind + "".join(version.source.lines[block.start_line - 1].split())


def _inner(blocks: Sequence[Block], outer: int) -> list[int]:
    """The blocks that lie directly in another."""
    found = []
    for index in range(outer + 1, len(blocks)):
        if blocks[index].nesting <= blocks[outer].nesting:
            break
        if blocks[index].nesting == blocks[outer].nesting + 1:
            found.append(index)
    return found


def _best_row(level: Sequence[int], gains: Mapping[int, int]) -> list[int]:
    """Of blocks that stand side by side, the neighbours that grew most, or the one that did."""
    rows = [list(row) for grew, row in groupby(level, lambda index: gains[index] > 0) if grew]
    row = max(rows, key=lambda row: sum(gains[index] for index in row), default=[])
    best = max(row, key=gains.__getitem__, default=None)
    total = sum(gains[index] for index in row)
    return [best] if best is not None and gains[best] >= total / 3 else row
