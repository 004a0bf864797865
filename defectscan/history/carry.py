"""Carrying marks across one commit, from the side where they are known to the other side.

Going back in time, the near side is the file after the commit, and the far side the file before it.
A list of marks ends at a version's last known line, and zeros stand for the rest.
"""

from array import array

import numpy as np

from defectscan.change.diff.records import FileSide, Piece, PieceKind
from defectscan.history.line_owners import LineOwners, Marks


def carry_unchanged(marks: Marks, near: FileSide, far: FileSide) -> Marks:
    """The far side's marks for the lines between the hunks, and zeros for those within them."""
    carried, done = array("i"), 0
    for (start, size), (_, far_size) in zip(near.hunks, far.hunks, strict=True):
        carried += _slice(marks, done, start - done)
        carried.frombytes(bytes(carried.itemsize * far_size))
        done = start + size
    return carried + marks[done:]


def carry_piece(piece: Piece, marks: Marks, today: LineOwners) -> Marks:
    """The marks of a piece of the far side. `marks` are those of the near file that it went to."""
    if piece.kind is PieceKind.SAME:
        return _slice(marks, piece.target, piece.size)
    if piece.kind is not PieceKind.REPLACED:
        return array("i", [-_neighbour(piece, marks, today)]) * piece.size
    there = _slice(marks, piece.target, piece.target_size)
    chosen = [mark for mark in there if mark not in today.no_code] or there
    # The piece's lines are spread evenly over those that replaced them.
    return array("i", [-abs(chosen[i * len(chosen) // piece.size]) for i in range(piece.size)])


def join_marks(one: Marks, other: Marks) -> Marks:
    """Two branches may lead to one version, and each may know lines that the other lost.

    When two marks claim a line, keep the higher: it is the more certain match.
    """
    size = max(len(one), len(other))
    a, b = (np.frombuffer(_slice(marks, 0, size), np.intc) for marks in (one, other))
    return array("i", np.where((a == 0) | (b == 0), a + b, np.maximum(a, b)).tobytes())


def _neighbour(piece: Piece, marks: Marks, today: LineOwners) -> int:
    """For lines that nothing replaced: today's line beside them in the same function, or 0."""
    above = abs(marks[piece.target - 1]) if 0 < piece.target <= len(marks) else 0
    below = abs(marks[piece.target]) if piece.target < len(marks) else 0
    upper, lower, indents = today.owners[above], today.owners[below], today.indents
    # Lines just after a docstring were code, so they must not take the mark of its last line.
    while above in today.prose and below not in today.prose and today.owners[above - 1] == upper:
        above -= 1
    is_inside_upper = upper in indents and piece.indent > indents[upper]
    if piece.kind is PieceKind.WHOLE_FUNCTION:
        # A function that is gone belongs to no neighbour, unless it was nested in one.
        return above if upper == lower and is_inside_upper else 0
    if upper == lower:
        return above
    if is_inside_upper:
        return above
    if lower in indents and piece.indent <= indents[lower]:
        # They lie outside both functions, and belong to whatever is around them.
        return 0 if upper in indents else above
    return below if piece.target < len(marks) or upper in indents else above


def _slice(marks: Marks, start: int, size: int) -> Marks:
    part = marks[start : start + size]
    if len(part) < size:
        part.frombytes(bytes(part.itemsize * (size - len(part))))
    return part
