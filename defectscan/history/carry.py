"""Carrying the marks of a commit's files from one of its sides to the other."""

from array import array
from collections.abc import Sequence

from defectscan.change.diff.records import ALONE, REPLACED, SAME, FileSide, Piece
from defectscan.history.line_owners import NO_CODE, NUMBER, PROSE, Places

_KEPT = NUMBER | PROSE


def carry(
    places: Places, known: Sequence["array[int]"], index: int, near: FileSide, far: FileSide
) -> "array[int]":
    """The marks of file `index` on the far side. `known` has those of all files on the near one."""
    own, marks, done = known[index], array("i"), 0
    for at in range(0, len(near.hunks), 2):
        marks += _slice(own, done, near.hunks[at] - done)
        marks.frombytes(bytes(marks.itemsize * far.hunks[at + 1]))
        done = near.hunks[at] + near.hunks[at + 1]
    marks += own[done:]
    for piece in far.pieces:
        if source := known[piece.file]:
            marks[piece.start : piece.start + piece.size] = _marks_of(piece, source, places)
    return marks


def _marks_of(piece: Piece, source: "array[int]", places: Places) -> "array[int]":
    if piece.kind == SAME:
        return _slice(source, piece.target, piece.size)
    if piece.kind != REPLACED:
        return array("i", [_between(piece, source, places)]) * piece.size
    there = _slice(source, piece.target, piece.span)
    chosen = [mark & NUMBER for mark in there if not mark & NO_CODE] or [m & _KEPT for m in there]
    if len(chosen) != piece.size:
        chosen = [chosen[line * len(chosen) // piece.size] for line in range(piece.size)]
    return array("i", chosen)


def _between(piece: Piece, source: "array[int]", places: Places) -> int:
    """The mark for lines that stand on one side only, from the lines above and below them."""
    above = source[piece.target - 1] if 0 < piece.target <= len(source) else 0
    below = source[piece.target] if piece.target < len(source) else 0
    upper, lower = places.owners[above & NUMBER], places.owners[below & NUMBER]
    indents = places.indents
    if piece.kind == ALONE:
        is_nested = upper == lower and upper in indents and piece.span > indents[upper]
        return above & NUMBER if is_nested else 0
    if upper == lower:
        return above & (_KEPT if below & PROSE else NUMBER)
    if upper in indents and piece.span > indents[upper]:
        return above & NUMBER
    if lower in indents and piece.span <= indents[lower]:
        # They lie outside both functions, and belong to whatever is around them.
        return above & NUMBER if upper not in indents else 0
    return below & NUMBER if piece.target < len(source) or upper in indents else above & NUMBER


def _slice(marks: "array[int]", start: int, size: int) -> "array[int]":
    """Marks end at a file's last known line, and zeros stand for the rest."""
    part = marks[start : start + size]
    part.frombytes(bytes(part.itemsize * (size - len(part))))
    return part
