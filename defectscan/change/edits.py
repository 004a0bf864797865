"""The functions and the lines of code that the change at hand edits, by the tokens of both sides.

Each function is compared with what it was, wherever it stood. The code outside a file's functions
is compared as one more piece. So comments, layout and moves are no edits, and any other token is.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby, product
from operator import attrgetter
from typing import NamedTuple

from defectscan.change.likeness import likeness
from defectscan.change.matching import Matcher
from defectscan.change.pairs import pair_file
from defectscan.change.tokens import Token, code_of, is_same_code
from defectscan.change.versions import ChangedFile, FileVersion
from defectscan.metrics.reading import BLOCK_END
from defectscan.records import TOP_LEVEL, Function, Omission

_BRACKETS = frozenset("{ } ( ) [ ] ; , end".split())
# A new function is a deleted one if they are this alike. One name for both counts for some of that.
_ALIKE, _SAME_NAME = 0.7, 0.3
_MOST_COMPARISONS = 5000
# Fewer equal lines in a row than this stand in two places by chance.
_FEWEST_MOVED_LINES = 3
# A longer stretch is compared more roughly, since the time grows with the square of its lines.
_MOST_EXACT_LINES = 500


class EditedFunction(NamedTuple):
    """A function whose code the change wrote, rewrote or cut."""

    path: str
    function: Function
    # The lines of code that the change wrote in it.
    wrote: tuple[int, ...]
    # How many lines it wrote and took out, without those that hold only brackets.
    added: int
    deleted: int
    # The path and the function that it was in the base, or None if it is new.
    was: tuple[str, Function] | None


class Edits(NamedTuple):
    functions: list[EditedFunction]
    # By path, the base's lines of code that the change rewrote or deleted. Lines such as `}` are
    # not among them, since a diff cannot tell whose they are.
    removed: dict[str, set[int]]
    # Lines of code added and deleted, inside functions and outside them.
    lines: int
    # Whether it edited a test that stands among the source, as Rust's do.
    has_inline_test: bool
    # The files whose earlier version cannot be read, and why. Nothing is known of their edits.
    unknown: list[Omission]


class _Line(NamedTuple):
    number: int
    tokens: list[Token]
    code: str
    # How many of its piece's blocks have ended above it, where indentation ends them.
    ended: int

    @property
    def is_bracket(self) -> bool:
        return all(token.text in _BRACKETS for token in self.tokens)


@dataclass(eq=False)
class _Piece:
    """One version of a function's own code, or of all the code outside a file's functions."""

    file: FileVersion
    function: Function | None
    tokens: list[Token]
    # Those of its lines that the other version lacks, once the two have been compared.
    edited: list[_Line] = field(default_factory=list)


# A piece before the change and after it. One side is None if it was added or deleted.
_Couple = tuple[_Piece | None, _Piece | None]


def read_edits(files: Sequence[ChangedFile]) -> Edits:
    couples: list[_Couple] = []
    unknown = []
    for file in files:
        if reason := file.before and file.before.why_unreadable():
            unknown.append(
                Omission((file.after or file.before).path, f"its earlier version: {reason}")
            )
        elif not (file.after and file.after.why_unreadable()):
            couples += _differing_pieces(file)
    couples = _with_moved_functions(couples)
    for old, new in couples:
        _compare(old, new)
    _drop_moved_lines(couples)
    _drop_imports(couples)
    return _summed_up(couples, unknown)


def function_at(functions: Sequence[Function], line: int) -> Function | None:
    """The innermost one. A file's top level holds only what no other function does."""
    around = [f for f in functions if f.start_line <= line <= f.end_line]
    return max(around, key=lambda f: (f.name != TOP_LEVEL, f.start_line), default=None)


def _differing_pieces(file: ChangedFile) -> Iterator[_Couple]:
    olds, news = (_pieces(side) if side else {} for side in (file.before, file.after))
    earlier = {new.position: old.position for old, new in pair_file(file).pairs if old}
    for position, new in news.items():
        old = olds.pop(None if position is None else earlier.get(position, -1), None)
        if not (old and is_same_code(old.tokens, new.tokens)):
            yield old, new
    yield from ((old, None) for old in olds.values())


def _pieces(file: FileVersion) -> dict[int | None, _Piece]:
    """By each function's position. The code outside them, with the top level's, is under None."""
    pieces: dict[int | None, _Piece] = {
        position: _Piece(file, function, [])
        for position, function in enumerate(file.functions)
        if function.name != TOP_LEVEL
    }
    outside = pieces[None] = _Piece(file, None, [])
    for position, tokens in groupby(file.tokens, attrgetter("function")):
        pieces.get(position, outside).tokens += tokens
    return pieces


def _with_moved_functions(couples: list[_Couple]) -> list[_Couple]:
    """Join each deleted function with the new one that it became, in any file, under any name."""
    matcher = Matcher(
        [old for old, new in couples if old and old.function and not new],
        [new for old, new in couples if new and new.function and not old],
    )
    matcher.match_equal(lambda piece: code_of(piece.tokens))
    unchanged = set(matcher.earlier)
    words = {p: [token.text for token in p.tokens] for p in (*matcher.olds, *matcher.news)}

    def name(piece: _Piece) -> str | None:
        return piece.function and piece.function.name

    def alike(old: _Piece, new: _Piece) -> float:
        return likeness(words[old], words[new]) + _SAME_NAME * (name(old) == name(new))

    for key in (name, lambda piece: None):
        for olds, news in matcher.groups(key):
            if len(olds) * len(news) <= _MOST_COMPARISONS:
                matcher.match_alike(product(olds, news), alike, _ALIKE)
    settled = {*unchanged, *matcher.earlier.values()}
    return [
        (old or (new and matcher.earlier.get(new)), new)
        for old, new in couples
        if old not in settled and new not in settled
    ]


def _compare(old: _Piece | None, new: _Piece | None) -> None:
    """Note on each side the lines that the other one lacks."""
    before, after = _lines(old), _lines(new)
    gone, come = (piece.edited if piece else [] for piece in (old, new))
    ends = [sum(t.text == BLOCK_END for t in piece.tokens) for piece in (old, new) if piece]
    for is_equal, olds, news in _stretches(before, after):
        if is_equal and ends[0] == ends[1]:
            # No block came or went, so a line with other blocks around it was indented anew.
            shift = olds[0].ended - news[0].ended
            shifted = [
                (a, b) for a, b in zip(olds, news, strict=True) if a.ended - b.ended != shift
            ]
            gone += [line for line, _ in shifted]
            come += [line for _, line in shifted]
        elif not is_equal and not is_same_code(_tokens(olds), _tokens(news)):
            gone += olds
            come += news
    if not (gone or come):
        # Only the end of a block moved, so the first line that it passed stands for the edit.
        moved = [(a, b) for a, b in zip(before, after, strict=False) if a.ended != b.ended]
        gone += [line for line, _ in moved[:1]] or before[-1:]
        come += [line for _, line in moved[:1]] or after[-1:]


def _lines(piece: _Piece | None) -> list[_Line]:
    lines, ended = [], 0
    for number, group in groupby(piece.tokens if piece else (), attrgetter("line")):
        tokens = list(group)
        if own := [token for token in tokens if token.text != BLOCK_END]:
            lines.append(_Line(number, own, code_of(own), ended))
        ended += len(tokens) - len(own)
    return lines


def _tokens(lines: Sequence[_Line]) -> list[Token]:
    return [token for line in lines for token in line.tokens]


def _stretches(
    before: list[_Line], after: list[_Line]
) -> Iterator[tuple[bool, list[_Line], list[_Line]]]:
    """Both sides in stretches that face each other, and whether their lines are equal."""
    old, new = ([line.code for line in side] for side in (before, after))
    is_long = max(len(old), len(new)) > _MOST_EXACT_LINES
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=is_long).get_opcodes():
        yield tag == "equal", before[a:b], after[c:d]


def _drop_moved_lines(couples: Sequence[_Couple]) -> None:
    """Lines that went into a new function or with their class, and sorted imports, are no edits."""
    rows: dict[tuple[str, ...], list[list[_Line]]] = defaultdict(list)
    for old, _ in couples:
        for key, row in _rows(old):
            rows[key].append(row)
    moved: set[int] = set()
    for old, new in couples:
        # Statements that change places within a function, or go into another, do something else.
        if new and (old is None or new.function is None):
            own = {id(line) for line in old.edited if not line.tokens[0].is_import} if old else ()
            for key, row in _rows(new):
                if rows[key] and id(rows[key][-1][0]) not in own:
                    moved.update(map(id, (*row, *rows[key].pop())))
    for couple in couples:
        pieces = [piece for piece in couple if piece]
        left = [[line for line in piece.edited if id(line) not in moved] for piece in pieces]
        # A function that only lost lines to another one is edited all the same.
        if any(left) or len(pieces) == 1 or pieces[0].function is None:
            for piece, lines in zip(pieces, left, strict=True):
                piece.edited = lines


def _rows(piece: _Piece | None) -> Iterator[tuple[tuple[str, ...], list[_Line]]]:
    """Each few edited lines in a row, with their code. Outside functions, one line will do."""
    lines = [line for line in piece.edited if not line.is_bracket] if piece else []
    size = _FEWEST_MOVED_LINES if piece and piece.function else 1
    for start in range(len(lines) - size + 1):
        row = lines[start : start + size]
        yield tuple(line.code for line in row), row


def _drop_imports(couples: Sequence[_Couple]) -> None:
    """Imports follow the code that needs them, so they count only where nothing else changed."""
    pieces = [piece for couple in couples for piece in couple if piece]
    with_code = {
        piece.file.path
        for piece in pieces
        if any(not line.tokens[0].is_import for line in piece.edited)
    }
    for piece in pieces:
        if piece.file.path in with_code:
            piece.edited = [line for line in piece.edited if not line.tokens[0].is_import]


def _summed_up(couples: Sequence[_Couple], unknown: list[Omission]) -> Edits:
    functions, has_inline_test = [], False
    # By side and path. A line that two functions share counts once.
    lines: list[dict[str, set[int]]] = [defaultdict(set), defaultdict(set)]
    for old, new in couples:
        if any(piece and piece.function and piece.function.is_test for piece in (old, new)):
            has_inline_test = True
            continue
        for side, piece, counted in zip(lines, (old, new), _counted(old, new), strict=True):
            if piece and counted:
                side[piece.file.path].update(line.number for line in counted)
        if new and (edit := _edited_function(old, new)):
            functions.append(edit)
    functions.sort(key=lambda edit: (edit.path, edit.function.start_line))
    total = sum(len(numbers) for side in lines for numbers in side.values())
    return Edits(functions, dict(lines[0]), total, has_inline_test, unknown)


def _counted(old: _Piece | None, new: _Piece | None) -> list[list[_Line]]:
    """Each side's edited lines. Those of brackets alone count only if nothing else changed."""
    edited = [piece.edited if piece else [] for piece in (old, new)]
    telling = [[line for line in side if not line.is_bracket] for side in edited]
    return telling if any(telling) or not (old and new and new.function) else edited


def _edited_function(old: _Piece | None, new: _Piece) -> EditedFunction | None:
    """Of the code outside functions, only the statements that run have a row, the top level."""
    function, earlier = _row_of(new), old and _row_of(old)
    gone, come = _counted(old, new)
    wrote = new.edited
    if new.function is None:
        gone, come, wrote = (
            [line for line in side if any(token.function is not None for token in line.tokens)]
            for side in (gone, come, wrote)
        )
    if function is None or not (gone or come):
        return None
    was = (old.file.path, earlier) if old and earlier else None
    numbers = tuple(sorted({line.number for line in wrote}))
    return EditedFunction(new.file.path, function, numbers, len(come), len(gone), was)


def _row_of(piece: _Piece) -> Function | None:
    top_levels = (function for function in piece.file.functions if function.name == TOP_LEVEL)
    return piece.function or next(top_levels, None)
