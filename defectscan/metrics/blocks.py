"""A function's blocks and their tangle: how hard its decisions are to follow.

The count is in the spirit of SonarSource's cognitive complexity. It looks at tokens alone, so a
formatter cannot change it.

- An `if`, a loop, a `catch` or a `switch` counts 1, and 1 more for each block around it.
- An `else if` counts 1, and belongs to the block of its `if`.
- A short case counts nothing, and a long one 1. The blocks in a case count as nested ones do.
- A conditional expression, a comprehension's clause or a case's guard counts 1 at any depth, and 2
  inside another of these.
- A condition counts 1 for each run of `&&` or of `||`. Elsewhere one run, as in `size || 10`, is
  free.
"""

from bisect import bisect_right
from dataclasses import dataclass

from defectscan.metrics.flow import BlockKind, Ranges, innermost, within
from defectscan.metrics.reading import Reading
from defectscan.records import Block

# A case of more tokens than this, about eight lines, is no longer a row of a table.
_SHORT_CASE = 60
_ELSE_IF = frozenset(("elif", "elsif", "elseif"))
# These are asked of every block, and an enumeration is slow to look in and to hash.
_IF, _CASE = BlockKind.IF, BlockKind.CASE
_EXPRESSIONS = (BlockKind.CONDITIONAL, BlockKind.COMPREHENSION, BlockKind.CONDITION)


@dataclass(slots=True)
class _Nest:
    start: int
    end: int
    kind: BlockKind
    outer: "_Nest | None"
    nesting: int
    # What it counts itself, without the blocks in it.
    tangle: int = 0
    # The part of that which it counts for being nested.
    surcharge: int = 0


def tangle_of(reading: Reading, own: Ranges) -> tuple[int, int]:
    """The tangle of the tokens in `own`, with and without what nesting adds.

    The flow must be sorted.
    """
    tangle = surcharge = 0
    for nest in _nests(reading, own):
        tangle += nest.tangle
        surcharge += nest.surcharge
    return tangle, tangle - surcharge


def blocks_of(reading: Reading, own: Ranges) -> tuple[Block, ...]:
    """The blocks that start in `own`, each before those that it holds."""
    nests, lines = _nests(reading, own), reading.tokens.lines
    for nest in reversed(nests):
        if nest.outer:
            nest.outer.tangle += nest.tangle
    return tuple(
        Block(
            lines[nest.start],
            lines[max(nest.start, min(nest.end, len(lines)) - 1)],
            nest.kind.value,
            nest.tangle,
            nest.nesting,
        )
        for nest in nests
    )


def _nests(reading: Reading, own: Ranges) -> list[_Nest]:
    found = within(reading.flow.blocks, own)
    if shortcuts := within(reading.flow.shortcuts, own):
        found += _runs(reading, own, shortcuts)
    if len(found) > 1:
        found.sort(key=lambda block: (block[0], -block[1], block[2] is _CASE))

    nests: list[_Nest] = []
    outer: _Nest | None = None
    long_cases: set[int] = set()
    for start, end, kind in found:
        while outer and outer.end <= start:
            outer = outer.outer
        if kind is _CASE:
            # Stacked labels lead to the same statements, and so end at the same place.
            if outer and end not in long_cases and _is_long(reading, own, start, end):
                long_cases.add(end)
                outer.tangle += 1
            continue
        is_else_if = kind is _IF and _is_else_if(reading, start, end, outer)
        if outer and _continues(outer, end, kind, is_else_if):
            outer.tangle += 1
            continue
        outer = _Nest(start, end, kind, outer, outer.nesting + 1 if outer else 0)
        outer.surcharge = 0 if is_else_if else _surcharge(outer)
        outer.tangle = 1 + outer.surcharge
        nests.append(outer)
    return nests


def _continues(outer: _Nest, end: int, kind: BlockKind, is_else_if: bool) -> bool:
    """Whether this is one more part of the block around it, and no block of its own."""
    if kind in _EXPRESSIONS:
        return kind is BlockKind.CONDITION or (kind is outer.kind and end == outer.end)
    return is_else_if and outer.kind is _IF


def _surcharge(nest: _Nest) -> int:
    if nest.kind in _EXPRESSIONS:
        return 1 if nest.outer and nest.outer.kind in _EXPRESSIONS else 0
    return nest.nesting


def _is_else_if(reading: Reading, start: int, end: int, outer: _Nest | None) -> bool:
    words, lines = reading.tokens.words, reading.tokens.lines
    if words[start].lower() in _ELSE_IF:
        return True
    # Rust's `let ... else {` has no `if`, and in its macros `else` is read as a name.
    if words[start - 1] not in ("else", "`else`") or words[start] == "{":
        return False
    # Where blocks have no braces, as in Ruby, an `if` may also be the first statement of an `else`.
    return lines[start - 1] == lines[start] or (outer is not None and outer.end == end)


def _is_long(reading: Reading, own: Ranges, start: int, end: int) -> bool:
    if end - start <= _SHORT_CASE:
        return False
    words, size = reading.tokens.words, 0
    for index in range(bisect_right(own, (start, len(words))) - 1, len(own)):
        first, last = max(own[index][0], start), min(own[index][1], end)
        if first >= end or size > _SHORT_CASE:
            break
        part = words[first : min(last, first + 4 * _SHORT_CASE)]
        size += len(part) - part.count("") - part.count("case")
    return size > _SHORT_CASE


def _runs(reading: Reading, own: Ranges, shortcuts: Ranges) -> list[tuple[int, int, BlockKind]]:
    """The first operator of each run of `&&` or `||` that counts."""
    words = reading.tokens.words
    tests = innermost(within(reading.flow.conditions, own), [place for place, _ in shortcuts])
    runs = []
    last_word, last_end, last_test = "", -2, None
    for (place, end), test in zip(shortcuts, tests, strict=True):
        changes = words[place] != last_word
        if (changes or test != last_test) if test else (changes and place <= last_end + 1):
            runs.append((place, place + 1, BlockKind.CONDITION))
        last_word, last_end, last_test = words[place], end, test
    return runs
