"""Telling comments, imports and the heads of functions in a hunk, which no parser can read.

These patterns are cautious: a line that they cannot be sure of counts as code.
"""

import re
from functools import cache
from typing import NamedTuple

from defectscan.metrics.languages import language_of
from defectscan.metrics.registry import LANGUAGES, NOTEBOOK, Notation

_BLOCK_COMMENT = rb"/\*(?!.*\*/[ \t]*\S)|\*/"
# The stars of a long comment stand one space in. A line that goes on with `* rate` does not.
_STAR = rb"(?:\t|  )*+ \*(?:[ \t]|\r?$)"
# A docstring of one line. With anything after it, the string is a value.
_DOCSTRING = rb"r?(?:\"\"\"[^\"\n]+\"\"\"|\'\'\'[^\'\n]+\'\'\')[ \t]*\r?$"
# A docstring of several lines that starts and ends within the hunk.
_WHOLE_DOCSTRING = (
    rb"\n([-+])[ \t]*+r?\"\"\"(?=\w)(?!.*\"\"\").*+"
    rb"(?:\n\1(?!.*\"\"\").*+){0,300}+\n\1.*\"\"\"\r?$"
)
_WHOLE_COMMENT = (
    rb"\n([-+])[ \t]*+/\*(?!.*\*/).*+(?!\n.[ \t]*\*)(?:\n\1(?!.*\*/).*+){0,300}+\n\1.*\*/\r?$"
)
_KEYWORD_HEAD = (
    rb"(?:[\w()]++[ \t]++)*?(?:def|function|func|fn|fun|sub)\b[ \t*&]*+"
    rb"(?:\([^)\n]*+\)[ \t]*+|<[^>\n]*+>[ \t]*+)?([\w.]++)"
)
_NO_STATEMENT = (
    rb"(?!(?:if|else|for|foreach|while|do|switch|case|catch|try|return|new|throw|await|yield"
    rb"|using|lock|synchronized(?=[ \t]*\()|assert)\b)"
)
# A type and a name before the parenthesis, or a name alone where the body opens on that line.
_TYPED_HEAD = (
    rb"(?:[\w:<>,\[\]?.]++[ \t*&]++)++([\w:~]++)[ \t]*+\((?![^{\n]*;)"
    rb"|([\w:~#]++)[ \t]*+\([^()\n]*+\)[^()\n;=]*?(?:\{|\r?\n.[ \t]*\{)"
)
_ARROW_HEAD = rb"(?:\w++[ \t]++)*?([\w.]++)[^=\n(]*+=[ \t]*+(?:async[ \t]*)?(?:function|\(.*=>)"

# Nobody writes a longer line by hand, and some of these patterns would be slow on one.
_LONGEST_LINE = 400

# A backtick that opens no string, since it is escaped or stands alone in a comment.
_LONE_BACKTICK = re.compile(rb"\\`|// [^\n`]*`[^\n`]*\n")

_NOTATIONS = {known.dialect: known.notation for known in LANGUAGES}
_NOTHING = b"(?!)"


class Syntax(NamedTuple):
    # These three match from the line end before a line, and take its first byte as a diff's sign.
    comment: re.Pattern[bytes]
    comment_or_import: re.Pattern[bytes]
    head: re.Pattern[bytes]
    trailing_comment: re.Pattern[bytes]
    long_comment: re.Pattern[bytes]
    # From anything that could start a comment or a docstring, to the end of its line.
    possible_comment: re.Pattern[bytes]
    notation: Notation

    def may_end_in_a_string(self, text: bytes) -> bool:
        """Whether a string of several lines could still be open at the end of `text`."""
        quotes, opener = self.notation.long_quotes, self.notation.long_string
        if b"`" in quotes:
            text = _LONE_BACKTICK.sub(b"", text)
        return any(text.count(each) % 2 for each in quotes) or bool(
            opener and re.search(opener, text)
        )


def syntax_of(path: str) -> Syntax:
    language = language_of(path)
    # What has no suffix is a script known by its `#!`, and most of those are Python or Ruby.
    return _syntax(language.dialect if language else "python")


@cache
def _syntax(dialect: str) -> Syntax:
    notation = _NOTATIONS[dialect]
    comment, trailing = notation.comment, rb"(?:%b)[ \t].*" % notation.comment
    possible, long_comment, star = notation.comment, _NOTHING, _NOTHING
    if notation.has_block_comments:
        comment, possible = comment + b"|" + _BLOCK_COMMENT, possible + rb"|/\*|\*/|^[ \t]*\*"
        trailing += rb"|/\*(?:.*?\*/|[ \t].*)"
        long_comment, star = _WHOLE_COMMENT, _STAR
    if notation.has_docstrings:
        comment, long_comment = comment + b"|" + _DOCSTRING, _WHOLE_DOCSTRING
        possible += rb"|r?(?:\"\"\"|\'\'\')"
    head = _KEYWORD_HEAD
    if dialect == NOTEBOOK:
        # Each line of a notebook's code is a string of JSON.
        comment, head = comment + rb'|"\#', rb'"[ ]*' + head
    elif notation.heads != "keyword":
        typed = b"%b(?:%b)" % (_NO_STATEMENT, _TYPED_HEAD)
        head = b"|".join([head, _ARROW_HEAD, typed]) if notation.heads == "script" else typed
        # Most lines have no parenthesis, and are passed over at once.
        head = rb"(?!.{%d})(?=[^\n(]*+\()(?:%b)" % (_LONGEST_LINE, head)
    return Syntax(
        _line_of(comment, star),
        _line_of(comment, b"%b|(?:%b)(?![ \t]*[=.,])" % (star, notation.imports)),
        _line_of(head),
        re.compile(trailing, re.MULTILINE),
        re.compile(long_comment, re.MULTILINE),
        re.compile(b"(?:%b).*" % possible, re.MULTILINE),
        notation,
    )


def _line_of(start: bytes, at_margin: bytes = _NOTHING) -> re.Pattern[bytes]:
    """A line that has `start` after its indent, or that has `at_margin` at its very beginning."""
    return re.compile(rb"\n[-+](?:[ \t]*+(?:%b)|%b).*" % (start, at_margin), re.MULTILINE)


def without_comments(patch: bytes, syntax: Syntax, keep_imports: bool) -> bytes:
    """The patch with its comments blanked out. Each line keeps its number."""
    patch = syntax.long_comment.sub(lambda found: b"\n " * found[0].count(b"\n"), patch)
    whole_lines = syntax.comment if keep_imports else syntax.comment_or_import
    return syntax.trailing_comment.sub(_unless_in_a_string, whole_lines.sub(b"\n ", patch))


def _unless_in_a_string(found: re.Match[bytes]) -> bytes:
    text, start = found.string, found.start()
    before = text[max(start - _LONGEST_LINE, 0) : start].rpartition(b"\n")[2]
    is_quoted = before.count(b'"') % 2 or before.count(b"'") % 2 or before.count(b"`") % 2
    # A comment after code has white space round its sign, unlike a colour's `#` or a path's `//`.
    stands_apart = before.endswith((b" ", b"\t", b";")) or found[0].endswith(b"*/")
    return b"" if stands_apart and not is_quoted else found[0]
