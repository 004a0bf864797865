"""What a commit did, in the form in which it is cached. Lines count from 0."""

from typing import NamedTuple

# How a piece stands to the other side of its commit.
SAME = 0  # The same code, line for line, from `target` on.
REPLACED = 1  # The `span` lines from `target` on stand in its place.
BETWEEN = 2  # Nothing does. It lies just before `target`, and `span` is its indent.
ALONE = 3  # Likewise, and it is a whole function.


class Piece(NamedTuple):
    kind: int
    start: int
    size: int
    # The part from its first line of code to its last, and how many lines there are edits.
    code_start: int
    code_size: int
    edited: int
    # The index of the file that `target` is a line of, among the commit's.
    file: int
    target: int
    span: int


class FileSide(NamedTuple):
    """A file before a commit, or after it."""

    # Each hunk's first line and its size, in a row.
    hunks: list[int]
    pieces: list[Piece]


class FileDiff(NamedTuple):
    old: FileSide
    new: FileSide
