"""The preprocessor of C and C++, as far as it bears on where functions are.

Every branch of an `#if` is read, as each is some build's code. But where branches open or close
a bracket for each other, only one is, and what `#if 0` holds is a comment.
"""

import re
from dataclasses import dataclass, field

from defectscan.metrics.braces.lexing import COMMENT, STRING, add_comment
from defectscan.metrics.limits import check_nesting
from defectscan.metrics.reading import Tokens

# A backslash continues the comment, unless it is the second byte of a letter, as in Shift JIS.
LINE_COMMENT = r"//(?:[^\n\\]++|(?<=\ufffd)\\|\\\n?)*+"
DIRECTIVE = (
    rf"""\#(?:[^\n\\/"']++|\\\n?|{LINE_COMMENT}|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|/"""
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
    # What the branch takes to be true or false.
    test: tuple[str, ...]
    holds: bool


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
    # Whether to keep no bracket from a branch whose condition belies that of one kept before.
    is_one_build: bool = False
    _open: list[_Conditional] = field(default_factory=list)
    _assumed: dict[tuple[str, ...], bool] = field(default_factory=dict)

    def __call__(self, tokens: Tokens, text: str, line: int) -> None:
        if text.startswith("#include") and "/*" not in text and "//" not in text:
            tokens.more_lines.append((len(tokens.words), line, line))
            return
        words = _words_of(tokens, text, line)
        kind, condition = words[1:2], words[2:]
        if kind == ["define"]:
            tokens.more_words.update(condition)
        elif kind in (["if"], ["ifdef"], ["ifndef"]):
            self._open.append(_Conditional(_branch(tokens, line, words)))
            self._open[-1].is_decided = condition in (["1"], ["(", "1", ")"], ["true"])
            check_nesting(len(self._open))
        elif kind in (["else"], ["elif"], ["elifdef"], ["elifndef"], ["endif"]) and self._open:
            conditional = self._open[-1]
            before = conditional.branch
            _close_branch(tokens, conditional, line, self._assumed if self.is_one_build else {})
            conditional.branch = branch = _branch(tokens, line, words)
            branch.is_dead |= conditional.is_decided
            if kind == ["else"]:
                branch.test, branch.holds = before.test, not before.holds
            if kind == ["endif"]:
                self._open.pop()
        if "\n" not in text:
            tokens.more_lines.append((len(tokens.words), line, line))
        else:
            last = line + _PIECE.sub(_without_comment, text).rstrip().count("\n")
            tokens.more_lines.append((len(tokens.words), line, last))

    def finish(self, tokens: Tokens) -> None:
        if self._open:
            tokens.question(self._open[0].branch.line, "'#endif' is missing")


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


def _branch(tokens: Tokens, line: int, directive: list[str]) -> _Branch:
    test = [word for word in directive[2:] if word not in ("(", ")", "defined")]
    is_dead = test[:1] in (["0"], ["false"]) and test[1:3] in ([], ["&", "&"]) and "|" not in test
    is_negated = test[:1] == ["!"]
    holds = is_negated == directive[1].endswith("ndef")
    start, more_lines = len(tokens.words), len(tokens.more_lines) + 1
    return _Branch(start, more_lines, line, is_dead, tokens.doubt, tuple(test[is_negated:]), holds)


def _close_branch(
    tokens: Tokens, conditional: _Conditional, line: int, assumed: dict[tuple[str, ...], bool]
) -> None:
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
    may_stay = conditional.balance in (None, (0, 0)) and not conditional.is_head
    if balance != (0, 0) and not (
        may_stay and assumed.setdefault(branch.test, branch.holds) == branch.holds
    ):
        _set_aside(tokens, branch)
    elif conditional.balance is None:
        conditional.balance = balance
        conditional.is_head = words[-1:] == [")"] and _reopens(words)
    elif balance != (0, 0):
        conditional.balance = balance
    elif conditional.is_head and words[-1:] == [")"]:
        _set_aside(tokens, branch)


def _set_aside(tokens: Tokens, branch: _Branch) -> None:
    """Keep the lines and the vocabulary of a branch, and none of its tokens."""
    more = [(first, last) for _, first, last in tokens.more_lines[branch.more_lines :]]
    more += [(kept, kept) for kept in set(tokens.lines[branch.start :])]
    tokens.more_lines[branch.more_lines :] = [(branch.start, *lines) for lines in more]
    tokens.more_words.update(tokens.words[branch.start :])
    del tokens.words[branch.start :], tokens.lines[branch.start :]


def _reopens(words: list[str]) -> bool:
    """Whether a branch is one spelling of a function's head, and no statement or expression."""
    return (
        len(words) > 3
        and words[0].isidentifier()
        and words[1] != "("
        and not ({";", "if", "&&", "||", "=", "?", "return"} & set(words))
    )
