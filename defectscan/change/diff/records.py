"""What a commit did to the lines of its files, in the form in which it is cached.

A commit has two sides: the files before it, and the files after it. Lines count from 0.
"""

from enum import IntEnum

from msgspec import Struct


class PieceKind(IntEnum):
    """What stands in a piece's place on the other side of its commit."""

    # The same code, line for line. It was moved, or laid out anew.
    SAME = 0
    # Other code.
    REPLACED = 1
    # Nothing, since the piece was added or deleted.
    ONE_SIDED = 2
    # Nothing, and the piece is a whole function.
    WHOLE_FUNCTION = 3


class Piece(Struct, array_like=True, gc=False):
    """Lines of one side of a hunk, to all of which the commit did the same thing."""

    kind: PieceKind
    start: int
    size: int
    # The same lines without the comments and blank lines at both ends, and how many are edits.
    code_start: int
    code_size: int
    edited: int
    # The lines that stand in its place on the other side: the index of their file among the
    # commit's, the first line, and their number. With none, the piece lies just before `target`.
    target_file: int
    target: int
    target_size: int
    # The indent of its first line of code, which tells whether it lies inside a function.
    indent: int
    # True if a lexer found it to be an edit, however much its lines may look like comments.
    is_lexed: bool = False


class FileSide(Struct, array_like=True, gc=False):
    """A file before a commit, or after it."""

    # The file's size in bytes.
    size: int
    # Each hunk's first line, and its number of lines.
    hunks: list[tuple[int, int]]
    pieces: list[Piece]


class FileDiff(Struct, array_like=True, gc=False):
    old: FileSide
    new: FileSide
