"""Tokens of the languages that are spelled like C.

Every pattern that can run long also matches when its end is missing, so no text is read twice.
"""

import re
from collections.abc import Callable

from defectscan.metrics.reading import Tokens, squeezed

# A name is bounded, since a class's is copied into that of each of its methods.
# Most letters are ASCII, and a range finds those sooner than `\w` does.
NAME = r"[^\W\d][a-zA-Z\w$]{0,500}+|\$[\w$]{0,500}+"
NUMBER = r"\.?\d(?:[eEpP][-+]|'(?=\w)|\.(?!\.)|\w)*+"
COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
# `>>` stays two tokens, since it may close two lists of type arguments.
SYMBOL = r"->|::|&&|\|\||\+\+|--|\.\.\.|<=>|>>>?=|<<=?|[-+*/%&|^!=<>]=|\S"

PUNCTUATION = frozenset(
    "( [ { , ; : :: . ... ? -> + - * / % ++ -- & | ^ ~ ! && || < > <= >= == != <=> << @ # "
    "= += -= *= /= %= &= |= ^= <<= >>= >>>=".split()
)


def pattern(*alternatives: str) -> re.Pattern[str]:
    """A pattern whose `findall` gives tokens and line breaks."""
    return re.compile(rf"[^\S\n]*+(\n|{'|'.join(alternatives)}|\Z)", re.DOTALL)


def gather(
    raw: list[str],
    directive: Callable[[Tokens, str, int], None] | None = None,
) -> Tokens:
    """Put tokens on their lines, and take out comments, and directives, which start with `#`."""
    tokens = Tokens()
    add_word, add_line = tokens.words.append, tokens.lines.append
    # Few tokens are distinct, so it pays to sort them out once.
    unusual = {word for word in set(raw) if word[:1] in "/#\"'`" or "\n" in word}
    unusual -= PUNCTUATION
    line = 1
    for word in raw:
        if word not in unusual:
            add_word(word)
            add_line(line)
        elif word == "\n":
            line += 1
        elif word:
            breaks = word.count("\n")
            if word.startswith(("//", "/*")):
                add_comment(tokens, word, line)
            elif word[0] == "#" and directive:
                directive(tokens, word, line)
            elif word != "\\\n":
                _add_literal(tokens, word, line, breaks)
            line += breaks
    return tokens


def add_comment(tokens: Tokens, text: str, line: int) -> None:
    if text[1] == "*" and (len(text) < 4 or not text.endswith("*/")):
        tokens.question(line, "a comment is never closed")
    tokens.comments.append((line, line + text.count("\n"), text))


def _add_literal(tokens: Tokens, word: str, line: int, breaks: int) -> None:
    is_open = word[0] in "\"'`" and (len(word) == 1 or word[-1] != word[0])
    if is_open or (breaks and word[-1] not in "\"'`"):
        tokens.question(line, "a string is never closed")
    if breaks:
        tokens.more_lines.append((len(tokens.words), line, line + breaks))
        word = squeezed(word)
    tokens.words.append(word)
    tokens.lines.append(line)
