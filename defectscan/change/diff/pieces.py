"""Saying, for each stretch of a hunk, where its code stands on the other side of the commit."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from defectscan.change.diff.functions import words_of
from defectscan.change.diff.hunks import Part, Run, is_trivial
from defectscan.change.diff.records import Piece, PieceKind
from defectscan.change.likeness import overlap

# A function with a new name and no line in common is the same if it kept this share of its words.
_SHARED_WORDS = 0.5


def pieces_of(run: Run, other: Run) -> Iterator[Piece]:
    """`other` is the other side of the same hunk."""
    size = len(run.code)
    if not (run.links or run.heads or other.links or other.heads):
        if size:
            yield _in_place(run, 0, size, other, (0, len(other.code)), other.start)
        return
    theirs = other.parts()
    namesakes = {part.name: part for part in theirs if part.name}
    for part in run.parts():
        linked = [i for i in range(part.start, part.end) if i in run.links] if run.links else []
        yield from _linked(run, linked)
        if guides := _guides(run, part, linked, other):
            yield from (_beside_links(run, *each, guides) for each in _unlinked(part, linked))
            continue
        partner = (part.name and namesakes.get(part.name)) or _partner(run, part, other, theirs)
        gap = other.start + (len(other.code) if part.start else 0)
        for start, end in _unlinked(part, linked):
            if part.name and not partner:
                yield _piece(PieceKind.WHOLE_FUNCTION, run, start, end, run.file, other.start)
            else:
                yield _in_place(run, start, end, other, partner[:2] if partner else (0, 0), gap)


def _linked(run: Run, linked: Sequence[int]) -> Iterator[Piece]:
    """One piece for each stretch of lines that follow each other on both sides."""
    first = 0
    for count, index in enumerate(linked, 1):
        file, line, is_edit = run.links[index]
        following = linked[count : count + 1] == [index + 1] and run.links[index + 1]
        if following != (file, line + 1, is_edit):
            start, size = run.start + linked[first], count - first
            place, target = (start, size, start, size), (file, line + 1 - size, size)
            yield Piece(PieceKind.SAME, *place, size * is_edit, *target, 0, run.is_lexed)
            first = count


def _unlinked(part: Part, linked: Sequence[int]) -> Iterator[tuple[int, int]]:
    start = part.start
    for index in [*linked, part.end]:
        if index > start:
            yield start, index
        start = index + 1


def _guides(run: Run, part: Part, linked: list[int], other: Run) -> list[int]:
    """The linked lines that show where the rest of their part went."""
    if not linked:
        return linked
    if part.name:
        return linked if run.is_matched(part) else []
    # Statements may be taken out of a function that stays where it is.
    here = range(other.start, other.start + len(other.code))
    return [i for i in linked if run.links[i].file == run.file and run.links[i].line in here]


def _beside_links(run: Run, start: int, end: int, guides: Sequence[int]) -> Piece:
    """Unlinked lines of a part that moved. They go beside the nearest linked line above them."""
    after = bisect_left(guides, end)
    file, line, _ = run.links[guides[max(after - 1, 0)]]
    if not any(run.code[start:end]):
        return _piece(PieceKind.ONE_SIDED, run, start, end, file, line + bool(after))
    if 0 < after < len(guides):
        following = run.links[guides[after]]
        if following.file == file and 1 < following.line - line <= 2 * (end - start) + 2:
            return _piece(
                PieceKind.REPLACED, run, start, end, file, line + 1, following.line - line - 1
            )
    return _piece(PieceKind.REPLACED, run, start, end, file, line, 1)


def _partner(run: Run, part: Part, other: Run, theirs: Sequence[Part]) -> Part | None:
    """The part of the hunk's other side that took this one's place, if none has its name."""
    if not theirs:
        return None
    if not part.name:
        edge = theirs[-1 if part.start else 0]
        return None if edge.name else edge
    last = theirs[-1]
    if not last.name or part.end < len(run.code) or last.name in run.heads.values():
        return None
    # Both functions end the hunk, so they may share an unchanged rest. They are the same function
    # if only the first line changed, or if their words are alike.
    is_head_alone = part.end - part.start == last.end - last.start == 1
    is_alike = overlap(words_of(run, part), words_of(other, last)) >= _SHARED_WORDS
    return last if is_head_alone or is_alike else None


def _in_place(
    run: Run, start: int, end: int, other: Run, theirs: tuple[int, int], gap: int
) -> Piece:
    """Lines that the range `theirs` replaced. If that has no code, they lay at the line `gap`."""
    first, last = _code_within(other, *theirs)
    if first < last:
        return _piece(
            PieceKind.REPLACED, run, start, end, run.file, other.start + first, last - first
        )
    return _piece(PieceKind.ONE_SIDED, run, start, end, run.file, gap)


def _piece(
    kind: PieceKind, run: Run, start: int, end: int, file: int, target: int, target_size: int = 0
) -> Piece:
    first, last = _code_within(run, start, end)
    if run.is_lexed:
        edited = sum(map(bool, run.code[first:last]))
    else:
        edited = sum([len(code) > 4 or not is_trivial(code) for code in run.code[first:last]])
    indent = run.indent(first) if first < last and not target_size else 0
    place = run.start + start, end - start, run.start + first, last - first
    return Piece(kind, *place, edited, file, target, target_size, indent, run.is_lexed)


def _code_within(run: Run, start: int, end: int) -> tuple[int, int]:
    while start < end and not run.code[start]:
        start += 1
    while start < end and not run.code[end - 1]:
        end -= 1
    return start, end
