"""Saying, for each stretch of a hunk, where its code stands on the other side of the commit."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from defectscan.history.diff.hunks import Block, Run, is_trivial
from defectscan.history.diff.records import ALONE, BETWEEN, REPLACED, SAME, Piece

_WORD = re.compile(rb"\w+")
# A function went where its lines went, if this share of them did.
_FOLLOWED_SHARE = 0.3
# With another name and no line in common, it is the same function if it has this many of its words.
_SHARED_WORDS = 0.5


def pieces_of(run: Run, other: Run) -> Iterator[Piece]:
    """`other` is the other side of the same hunk."""
    size = len(run.code)
    if not (run.links or run.heads or other.links or other.heads):
        if size:
            yield _in_place(run, 0, size, other, (0, len(other.code)), other.start)
        return
    theirs = other.blocks()
    for block in run.blocks():
        linked = [i for i in range(block.start, block.end) if i in run.links] if run.links else []
        yield from _linked(run, linked)
        guides = _guides(run, block, linked, other)
        partner = None if guides else _partner(run, block, other, theirs)
        for start, end in _unlinked(block, linked):
            if guides:
                yield _beside_links(run, start, end, guides)
            elif block.name and not partner:
                yield _piece(
                    ALONE, run, start, end, run.file, other.start, _indent(run, start, end)
                )
            else:
                gap = other.start + (len(other.code) if block.start else 0)
                yield _in_place(run, start, end, other, partner[:2] if partner else (0, 0), gap)


def _linked(run: Run, linked: Sequence[int]) -> Iterator[Piece]:
    """One piece for each stretch of lines that follow each other on both sides."""
    first = 0
    for count, index in enumerate(linked, 1):
        file, line, is_edit = run.links[index]
        following = linked[count : count + 1] == [index + 1] and run.links[index + 1]
        if following != (file, line + 1, is_edit):
            start, size = run.start + linked[first], count - first
            yield Piece(SAME, start, size, start, size, size * is_edit, file, line + 1 - size, size)
            first = count


def _unlinked(block: Block, linked: Sequence[int]) -> Iterator[tuple[int, int]]:
    start = block.start
    for index in [*linked, block.end]:
        if index > start:
            yield start, index
        start = index + 1


def _guides(run: Run, block: Block, linked: list[int], other: Run) -> list[int]:
    """The linked lines that show where the rest of their block went."""
    if not linked:
        return linked
    if block.name:
        lines = sum(map(bool, run.code[block.start : block.end]))
        return linked if len(linked) >= _FOLLOWED_SHARE * lines else []
    # Statements may be taken out of a function that stays where it is.
    here = range(other.start, other.start + len(other.code))
    return [i for i in linked if run.links[i].file == run.file and run.links[i].line in here]


def _beside_links(run: Run, start: int, end: int, guides: Sequence[int]) -> Piece:
    after = bisect_left(guides, end)
    file, line, _ = run.links[guides[max(after - 1, 0)]]
    if 0 < after < len(guides):
        following = run.links[guides[after]]
        if following.file == file and 1 < following.line - line <= 2 * (end - start) + 2:
            return _piece(REPLACED, run, start, end, file, line + 1, following.line - line - 1)
    return _piece(REPLACED, run, start, end, file, line, 1)


def _partner(run: Run, block: Block, other: Run, theirs: Sequence[Block]) -> Block | None:
    """The block of the hunk's other side that took this one's place."""
    if not block.name:
        edge = theirs[-1 if block.start else 0] if theirs else None
        return edge if edge and not edge.name else None
    if named := next((each for each in theirs if each.name == block.name), None):
        return named
    last = theirs[-1] if theirs else None
    if (
        not (last and last.name and not any(run.code[block.end :]))
        or last.name in run.heads.values()
    ):
        return None
    # Both run on into lines that did not change, so a head alone was renamed, or the words tell.
    own, its = _words(run, block), _words(other, last)
    is_head_alone = (
        max(sum(map(bool, r.code[b.start :])) for r, b in ((run, block), (other, last))) < 2
    )
    return last if is_head_alone or len(own & its) >= _SHARED_WORDS * len(own | its) else None


def _words(run: Run, block: Block) -> set[bytes]:
    return set(_WORD.findall(b" ".join(run.text[block.start : block.end])))


def _in_place(
    run: Run, start: int, end: int, other: Run, theirs: tuple[int, int], gap: int
) -> Piece:
    first, last = _code_within(other, *theirs)
    if first < last:
        return _piece(REPLACED, run, start, end, run.file, other.start + first, last - first)
    return _piece(BETWEEN, run, start, end, run.file, gap, _indent(run, start, end))


def _indent(run: Run, start: int, end: int) -> int:
    first, last = _code_within(run, start, end)
    return run.indent(first) if first < last else 0


def _piece(kind: int, run: Run, start: int, end: int, file: int, target: int, span: int) -> Piece:
    first, last = _code_within(run, start, end)
    edited = sum([len(code) > 4 or not is_trivial(code) for code in run.code[first:last]])
    place = run.start + start, end - start, run.start + first, last - first
    return Piece(kind, *place, edited, file, target, span)


def _code_within(run: Run, start: int, end: int) -> tuple[int, int]:
    while start < end and not run.code[start]:
        start += 1
    while start < end and not run.code[end - 1]:
        end -= 1
    return start, end
