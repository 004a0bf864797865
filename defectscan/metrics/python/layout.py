"""Python's statements and blocks, from its line breaks and indentation."""

from dataclasses import dataclass
from functools import lru_cache

from defectscan.metrics.limits import MAX_NESTING, check_nesting
from defectscan.metrics.python.lexing import PLAIN, UNCLOSED
from defectscan.metrics.reading import (
    BLOCK_END,
    STATEMENT_END,
    Simplified,
    Tokens,
    simplified,
    squeezed,
)

_COMPOUND = frozenset("if elif else for while try except finally with def class async".split())
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
# No expression holds these, so one at the start of a line ends the brackets left open.
_RESTARTS = frozenset(("def", "class", "return", "import", "try", "while"))


@dataclass(slots=True)
class Clause:
    """A clause of a compound statement: a header, and the statements under it."""

    start: int
    colon: int
    indent: int
    parent: "Clause | None"
    # The position past its last token, and its last line, which may be a docstring's.
    end: int = 0
    end_line: int = 0


class Layout:
    """Each statement ends in an empty word, and each block in BLOCK_END."""

    def __init__(self, pieces: list[str]) -> None:
        self.tokens = Tokens()
        self.blocks: list[Clause] = []
        # The start of each simple statement, and the block that it is directly in.
        self.statements: list[tuple[int, Clause | None]] = []
        self._open: list[Clause] = []
        # The indentation of the statements in each block, by its start.
        self._indents: dict[int, int] = {}
        self._last_line = 0
        self._read(pieces)

    def _read(self, pieces: list[str]) -> None:
        tokens = self.tokens
        words, add_word, add_line = tokens.words, tokens.words.append, tokens.lines.append
        line, depth, start, colon = 1, 0, 0, 0
        margin = last_margin = ""
        # Few pieces are distinct, and inside a statement most need only be put on their line.
        plain = {piece for piece in set(pieces) if piece[0] not in '\n\\#"()[]{}:'} - _RESTARTS
        is_inside = False
        for piece in pieces:
            if is_inside and piece in plain:
                add_word(piece)
                add_line(line)
                continue
            initial = piece[0]
            if initial == "\n":
                if not depth and len(words) > start:
                    self._end_statement(start, colon, margin, line)
                    start, colon, is_inside = len(words), 0, False
                if len(words) == start:
                    margin = piece
                last_margin = piece
                line += 1
                continue
            if initial == "#":
                tokens.comments.append((line, line, piece))
                continue
            if piece == "\\\n":
                line += 1
                continue
            if depth and piece in _RESTARTS:
                self._end_unclosed(start, margin)
                start, colon, depth, margin = len(words), 0, 0, last_margin
            if len(words) == start and self._open:
                self._close_blocks(_width(margin))
                start = len(words)
            add_line(line)
            is_inside = True
            if initial == '"':
                line += self._add_string(piece, line)
                continue
            if piece in _BRACKETS:
                depth = max(0, depth + _BRACKETS[piece])
                if depth > MAX_NESTING:
                    check_nesting(depth)
            elif piece == ":" and not depth and not colon:
                colon = len(words)
            add_word(piece)
        if depth:
            self._end_unclosed(start, margin)
        elif len(words) > start:
            self._end_statement(start, colon, margin, line)
        self._close_blocks(0)

    def _end_unclosed(self, start: int, margin: str) -> None:
        tokens = self.tokens
        tokens.question(tokens.lines[start], "a bracket is never closed")
        closers: list[str] = []
        for word in tokens.words[start:]:
            if word in _CLOSER_OF:
                closers.append(_CLOSER_OF[word])
            elif closers and word == closers[-1]:
                closers.pop()
        tokens.words += reversed(closers)
        tokens.lines += tokens.lines[-1:] * len(closers)
        self._end_statement(start, 0, margin, tokens.lines[-1])

    def _add_string(self, piece: str, line: int) -> int:
        tokens = self.tokens
        if piece.startswith(UNCLOSED):
            tokens.question(line, "a string is never closed")
        word = piece[1:] + '"' if piece.startswith(PLAIN + '"') else piece + '"'
        if isinstance(piece, Simplified):
            word = simplified(word, piece.written)
        if breaks := piece.count("\n"):
            tokens.more_lines.append((len(tokens.words), line, line + breaks))
            word = simplified(squeezed(word[:-1]) + '"', getattr(word, "written", word))
        tokens.words.append(word)
        return breaks

    def _end_statement(self, start: int, colon: int, margin: str, line: int) -> None:
        tokens, words = self.tokens, self.tokens.words
        self._last_line = line
        word, indent = words[start], _width(margin)
        parent = self._open[-1] if self._open else None
        if indent != self._indents.setdefault(parent.start if parent else -1, indent):
            tokens.question(tokens.lines[start], "the indentation fits no block")
        if word[0] == '"' and len(words) == start + 1:
            # A string that stands alone documents.
            tokens.comments.append((tokens.lines.pop(), line, words.pop()))
            if tokens.more_lines and tokens.more_lines[-1][0] == start:
                tokens.more_lines.pop()
            return
        is_soft = (word == "match" and words[-1] == ":") or (
            word == "case" and parent is not None and words[parent.start] == "match"
        )
        if not colon and word in _COMPOUND and word != "async":
            tokens.question(tokens.lines[start], f"'{word}' has no colon")
        if colon and (word in _COMPOUND or is_soft):
            parent = Clause(start, len(words) - 1 if words[-1] == ":" else colon, indent, parent)
            self.blocks.append(parent)
            self._open.append(parent)
            check_nesting(len(self._open))
            start = parent.colon + 1
        if start < len(words):
            self.statements.append((start, parent))
        words.append(STATEMENT_END)
        tokens.lines.append(tokens.lines[-1])

    def _close_blocks(self, indent: int) -> None:
        while self._open and self._open[-1].indent >= indent:
            block = self._open.pop()
            if block.start not in self._indents and block.colon + 2 == len(self.tokens.words):
                self.tokens.question(self._last_line, "a block has no body")
            self.tokens.words.append(BLOCK_END)
            self.tokens.lines.append(self.tokens.lines[-1])
            block.end, block.end_line = len(self.tokens.words), self._last_line


@lru_cache(maxsize=256)
def _width(margin: str) -> int:
    return len(margin[1:].rpartition("\f")[2].expandtabs(8))
