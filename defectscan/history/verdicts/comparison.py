"""Two versions of some code, compared line by line, and token by token where the lines differ."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import compress, count
from operator import attrgetter, ne
from typing import NamedTuple

from msgspec.structs import replace

from defectscan.change.tokens import Token
from defectscan.metrics.reading import BLOCK_END, CLOSERS

Code = Sequence[Token]

_MEMBER_OF = frozenset((".", "->", "::", "?.", "?->", "&."))
# To match every pair of equal tokens takes time that grows with the product of two sizes.
_MOST_PAIRS = 250_000
_NEAR = 4


class TokenHunk(NamedTuple):
    """Lines that differ, as the positions of their tokens in the two versions."""

    old: range
    new: range


def essential(tokens: Iterable[Token]) -> list[Token]:
    """The tokens without imports, commas and semicolons."""
    return [
        t for t in tokens if not t.is_import and (t.kind != "other" or t.text not in (",", ";"))
    ]


def counts(token: Token) -> bool:
    """The end of a block or of a bracket says nothing that its start has not said."""
    return token.text not in CLOSERS


def is_word(token: Token) -> bool:
    """Whether it is a name or a literal, and no keyword or operator."""
    return token.kind != "other" or token.text[0].isdigit() or _is_pattern(token.text)


def _is_pattern(text: str) -> bool:
    return len(text) > 3 and text[0] in "/%:" and any(map(str.isalnum, text))


def is_call(code: Code, at: int) -> bool:
    """Ruby calls without parentheses, but a name that ends in `?` or `!` is always a call."""
    is_opened = at + 1 < len(code) and code[at + 1].text == "("
    return code[at].kind == "name" and (is_opened or code[at].text[-1] in "?!")


def is_member(code: Code, at: int) -> bool:
    return at > 0 and code[at - 1].text in _MEMBER_OF


def is_variable(code: Code, at: int) -> bool:
    """Whether it is a name that is neither called, a member of something nor a constant."""
    return code[at].kind == "name" and not (
        is_member(code, at) or is_call(code, at) or code[at].text.isupper()
    )


def texts(code: Code, positions: Iterable[int]) -> tuple[str, ...]:
    return tuple([code[at].text for at in positions])


def shape(code: Code, positions: Iterable[int]) -> tuple[str, ...]:
    """The tokens with their variables blanked out."""
    return tuple(["_" if is_variable(code, at) else code[at].text for at in positions])


def lines_of(code: Code, positions: Iterable[int]) -> set[int]:
    return {code[at].line for at in positions}


def positions_on(code: Code, lines: Iterable[int]) -> list[int]:
    """The tokens on some lines. A line without code stands for the line of code above it."""
    line = attrgetter("line")
    own = {code[max(bisect_right(code, n, key=line) - 1, 0)].line for n in lines if code}
    spans = ((bisect_left(code, n, key=line), bisect_right(code, n, key=line)) for n in own)
    return [at for span in sorted(spans) for at in range(*span)]


def starts_row(code: Code, at: int) -> bool:
    """Whether a line starts here. The end of one of Python's blocks is a line of its own."""
    return (
        not 0 < at < len(code) or code[at].line != code[at - 1].line or code[at].text == BLOCK_END
    )


def rows(code: Code, positions: range) -> list[range]:
    """The positions, line by line."""
    starts = [at for at in positions if at == positions.start or starts_row(code, at)]
    return list(map(range, starts, [*starts[1:], positions.stop]))


def adjoins(span: range, place: set[int]) -> bool:
    """Whether a span holds one of these positions, or ends within a few tokens of one."""
    return not place.isdisjoint(range(span.start - _NEAR, span.stop + _NEAR))


class TokenDiff:
    def __init__(self, old: Code, new: Code) -> None:
        self.old, self.new = old, new
        self._edits: dict[TokenHunk, list[TokenHunk]] = {}

    @cached_property
    def hunks(self) -> list[TokenHunk]:
        words = [tuple([token.text for token in code]) for code in (self.old, self.new)]
        head, tail = _common_ends(*words)
        while not (starts_row(self.old, head) and starts_row(self.new, head)):
            head -= 1
        while not all(starts_row(code, len(code) - tail) for code in (self.old, self.new)):
            tail -= 1
        old, new = (rows(code, range(head, len(code) - tail)) for code in (self.old, self.new))
        old_starts, new_starts = ([head, *(row.stop for row in own)] for own in (old, new))
        old_lines = [words[0][row.start : row.stop] for row in old]
        new_lines = [words[1][row.start : row.stop] for row in new]
        found = (
            TokenHunk(range(old_starts[a], old_starts[b]), range(new_starts[c], new_starts[d]))
            for a, b, c, d in _differences(old_lines, new_lines)
        )
        return [hunk for hunk in found if texts(self.old, hunk.old) != texts(self.new, hunk.new)]

    def beside(self, place: set[int]) -> list[TokenHunk]:
        """The hunks at these positions of the old version, or next to them."""
        return [hunk for hunk in self.hunks if adjoins(hunk.old, place)]

    def edits(self, hunk: TokenHunk) -> list[TokenHunk]:
        """The runs of tokens that differ within a hunk."""
        if hunk not in self._edits:
            self._edits[hunk] = list(self._read_edits(hunk))
        return self._edits[hunk]

    def _read_edits(self, hunk: TokenHunk) -> Iterator[TokenHunk]:
        last = None
        for a, b, c, d in _differences(texts(self.old, hunk.old), texts(self.new, hunk.new)):
            edit = TokenHunk(
                range(hunk.old.start + a, hunk.old.start + b),
                range(hunk.new.start + c, hunk.new.start + d),
            )
            if last and self._is_chance(last, edit):
                edit = TokenHunk(
                    range(last.old.start, edit.old.stop), range(last.new.start, edit.new.stop)
                )
            elif last:
                yield last
            last = edit
        if last:
            yield last

    def _is_chance(self, one: TokenHunk, other: TokenHunk) -> bool:
        """Whether the tokens between two edits are too few and too common to be the same code."""
        between = self.old[one.old.stop : other.old.start]
        smallest = min(len(edit.old) + len(edit.new) for edit in (one, other))
        return len(between) < min(smallest, 3) or (
            len(between) < smallest and not any(map(is_word, between))
        )

    def kept(self) -> dict[int, int]:
        """For each old token that is in the new version, its position there."""
        ends = TokenHunk(range(len(self.old), len(self.old)), range(len(self.new), len(self.new)))
        kept: dict[int, int] = {}
        old = new = 0
        for edit in [*(edit for hunk in self.hunks for edit in self.edits(hunk)), ends]:
            kept.update(zip(range(old, edit.old.start), range(new, edit.new.start), strict=True))
            old, new = edit.old.stop, edit.new.stop
        return kept

    def without_renames(self) -> "TokenDiff":
        """The same, with the old name back wherever the new version has renamed something."""
        pairs = Counter(pair for hunk in self.hunks for pair in self._replaced_names(hunk))
        back = {(function, new): old for (function, old, new), uses in pairs.items() if uses > 1}
        if back:
            used = {(token.function, token.text) for token in self.new}
            back = {key: old for key, old in back.items() if (key[0], old) not in used}
        if not back:
            return self
        new = [
            replace(t, text=back[key]) if (key := (t.function, t.text)) in back else t
            for t in self.new
        ]
        return TokenDiff(self.old, new)

    def _replaced_names(self, hunk: TokenHunk) -> Iterator[tuple[int | None, str, str]]:
        """In lines that differ by variables alone: the function, the old name and the new one."""
        old, new = rows(self.old, hunk.old), rows(self.new, hunk.new)
        shapes = [shape(self.old, row) for row in old], [shape(self.new, row) for row in new]
        for a, b, size in SequenceMatcher(None, *shapes).get_matching_blocks():
            for row, other in zip(old[a : a + size], new[b : b + size], strict=True):
                for was, now in zip(row, other, strict=True):
                    if self.old[was].text != self.new[now].text:
                        yield self.new[now].function, self.old[was].text, self.new[now].text


def line_in(old: Sequence[str], new: Sequence[str], line: int) -> int:
    """Where a line of an old text is in a new one. A changed line is as far into its change."""
    moved = line
    for old_start, old_end, new_start, new_end in _differences(old, new):
        if old_end < line:
            moved = line + new_end - old_end
        elif old_start < line:
            moved = min(line + new_start - old_start, new_end + 1)
    # The text after a file's last line break is no line.
    return max(min(moved, len(new) - (not new[-1])), 1)


def _common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many items the two have in common at their start, and then at their end."""
    most = min(len(old), len(new))
    head = next(compress(count(), map(ne, old, new)), most)
    tail = next(compress(count(), map(ne, reversed(old), reversed(new))), most)
    return head, min(tail, most - head)


def _differences(
    old: Sequence[object], new: Sequence[object]
) -> Iterator[tuple[int, int, int, int]]:
    """Where each difference starts and ends in `old`, and then in `new`."""
    head, tail = _common_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) * len(new) > _MOST_PAIRS)
    for tag, a, b, c, d in matcher.get_opcodes():
        if tag != "equal":
            yield head + a, head + b, head + c, head + d
