"""The preprocessor of C and C++, as far as it bears on where functions are.

Every branch of an `#if` is read, as each is some build's code. But where branches open or close
a bracket for each other, only one is, and what `#if 0` holds is a comment.
"""

import re
from dataclasses import dataclass, field

from defectscan.metrics.braces.lexing import COMMENT, STRING, add_comment
from defectscan.metrics.limits import check_nesting
from defectscan.metrics.reading import Tokens

DIRECTIVE = (
    r"""\#(?:[^\n\\/"']++|\\\n?|//(?:[^\n\\]++|\\\n?)*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|/"""
    r"""|"(?:[^"\\\n]++|\\.)*+"?|'(?:\\.|[^\\\n])'|')++"""
)
_PIECE = re.compile(rf"{COMMENT}|{STRING}|\w+|[^\s\\]", re.DOTALL)


@dataclass(slots=True)
class _Branch:
    # How many tokens, further lines and comments came before it.
    start: int
    more_lines: int
    line: int
    is_dead: bool
    doubt: str | None


@dataclass(slots=True)
class _Conditional:
    branch: _Branch
    # Brackets that the branch which was kept left open, or None before any was kept.
    balance: tuple[int, int] | None = None
    # Whether that branch ended where a function's body should follow.
    is_head: bool = False
    is_decided: bool = False


@dataclass(slots=True)
class Directives:
    _open: list[_Conditional] = field(default_factory=list)

    def __call__(self, tokens: Tokens, text: str, line: int) -> None:
        if text.startswith("#include") and "/*" not in text and "//" not in text:
            tokens.more_lines.append((len(tokens.words), line, line))
            return
        words = _words_of(tokens, text, line)
        kind, condition = words[1:2], words[2:]
        if kind == ["define"]:
            tokens.more_words.update(condition)
        elif kind in (["if"], ["ifdef"], ["ifndef"]):
            self._open.append(_Conditional(_branch(tokens, line, condition == ["0"])))
            self._open[-1].is_decided = condition == ["1"]
            check_nesting(len(self._open))
        elif kind in (["else"], ["elif"], ["elifdef"], ["elifndef"], ["endif"]) and self._open:
            conditional = self._open[-1]
            _close_branch(tokens, conditional, line)
            conditional.branch = _branch(tokens, line, conditional.is_decided or condition == ["0"])
            if kind == ["endif"]:
                self._open.pop()
        if "\n" not in text:
            tokens.more_lines.append((len(tokens.words), line, line))
        else:
            last = line + _PIECE.sub(_without_comment, text).rstrip().count("\n")
            tokens.more_lines.append((len(tokens.words), line, last))


def _without_comment(piece: re.Match[str]) -> str:
    return "\n" * piece[0].count("\n") if piece[0].startswith(("//", "/*")) else piece[0]


def _words_of(tokens: Tokens, text: str, line: int) -> list[str]:
    if "/" not in text:
        return _PIECE.findall(text)
    words, counted = [], 0
    for piece in _PIECE.finditer(text):
        if piece[0].startswith(("//", "/*")):
            line += text.count("\n", counted, piece.start())
            counted = piece.start()
            add_comment(tokens, piece[0], line)
        else:
            words.append(piece[0])
    return words


def _branch(tokens: Tokens, line: int, is_dead: bool) -> _Branch:
    return _Branch(len(tokens.words), len(tokens.more_lines) + 1, line, is_dead, tokens.doubt)


def _close_branch(tokens: Tokens, conditional: _Conditional, line: int) -> None:
    branch = conditional.branch
    if branch.is_dead:
        if line > branch.line + 1:
            tokens.comments.append((branch.line + 1, line - 1, ""))
        # Prose in there may have lone quotes.
        tokens.doubt = branch.doubt
        del tokens.words[branch.start :], tokens.lines[branch.start :]
        del tokens.more_lines[branch.more_lines :]
        return
    words = tokens.words[branch.start :]
    balance = (words.count("{") - words.count("}"), words.count("(") - words.count(")"))
    if conditional.balance is None:
        conditional.balance = balance
        conditional.is_head = words[-1:] == [")"] and _reopens(words)
    elif balance != (0, 0) == conditional.balance and not conditional.is_head:
        conditional.balance = balance
    elif balance != (0, 0) or (conditional.is_head and words[-1:] == [")"]):
        more = [(first, last) for _, first, last in tokens.more_lines[branch.more_lines :]]
        more += [(kept, kept) for kept in set(tokens.lines[branch.start :])]
        tokens.more_lines[branch.more_lines :] = [(branch.start, *lines) for lines in more]
        tokens.more_words.update(words)
        del tokens.words[branch.start :], tokens.lines[branch.start :]


def _reopens(words: list[str]) -> bool:
    """Whether a branch is one spelling of a function's head, and no statement or expression."""
    return (
        len(words) > 3
        and words[0].isidentifier()
        and words[1] != "("
        and not ({";", "if", "&&", "||", "=", "?", "return"} & set(words))
    )
