"""Telling comments, imports and the heads of functions in a hunk, which no parser can read."""

import re
from functools import cache
from typing import NamedTuple

from defectscan.metrics.languages import language_of

_SLASHES = rb"//|/\*(?!.*\*/[ \t]*\S)|\*/"
# The stars of a long comment stand one space in. A line that goes on with `* rate` does not.
_STAR = rb"(?:\t|  )*+ \*(?:[ \t]|\r?$)"
_DOCSTRING = rb"r?(?:\"\"\"|\'\'\')(?![ \t]*[.,)%])"
# One that is whole in the hunk, and whose inner lines look like code.
_WHOLE_DOCSTRING = (
    rb"\n([-+])[ \t]*+r?\"\"\"(?=\w)(?!.*\"\"\").*+"
    rb"(?:\n\1(?!.*\"\"\").*+){0,300}+\n\1.*\"\"\"\r?$"
)
_WHOLE_COMMENT = (
    rb"\n([-+])[ \t]*+/\*(?!.*\*/).*+(?!\n.[ \t]*\*)(?:\n\1(?!.*\*/).*+){0,300}+\n\1.*\*/\r?$"
)
_HASH = rb"\#(?![{\[])"
_IMPORT = (
    rb"(?:import|package|use|require(?:_relative|_once)?)[ \t]|from[ \t]+[\w.]+[ \t]+import\b"
    rb"|\#[ \t]*(?:include|import)\b|using[ \t]+(?:static[ \t]+)?[\w.]+;"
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

# Nobody writes a longer one, and some of these patterns would take long over it.
_LONGEST_LINE = 400

_BY_HASH = frozenset(["python", "ruby", "jupyter", "pl", "r", "gd"])
_BY_KEYWORD = frozenset(
    ["go", "rust", "kotlin", "kotlin-script", "php", "scala", "swift", "zig", "lua", *_BY_HASH]
)
_OTHER_COMMENTS = {"lua": rb"--", "pkb": rb"--", "erl": rb"%", "f90": rb"!"}
_SCRIPTS = frozenset(["javascript", "typescript", "tsx", "vue", "svelte"])


class Syntax(NamedTuple):
    # These three match from the line end before a line, and take its first byte as a diff's sign.
    comment: re.Pattern[bytes]
    comment_or_import: re.Pattern[bytes]
    head: re.Pattern[bytes]
    trailing_comment: re.Pattern[bytes]
    long_comment: re.Pattern[bytes]
    indents_matter: bool
    semicolons_matter: bool


def syntax_of(path: str) -> Syntax:
    language = language_of(path)
    # What has no suffix is a script known by its `#!`, and most of those are Python or Ruby.
    return _syntax(language.dialect if language else "python")


@cache
def _syntax(dialect: str) -> Syntax:
    if dialect in _BY_HASH:
        comment, trailing = (
            _HASH + b"|" + (rb'"\#' if dialect == "jupyter" else _DOCSTRING),
            _HASH + rb".*",
        )
    elif dialect in _OTHER_COMMENTS:
        comment, trailing = _OTHER_COMMENTS[dialect], _OTHER_COMMENTS[dialect] + rb".*"
    else:
        comment = _SLASHES + (b"|" + _HASH if dialect == "php" else b"")
        trailing = rb"/(?:/.*|\*.*?(?:\*/|$))"
    if dialect in _BY_KEYWORD:
        head = _KEYWORD_HEAD if dialect != "jupyter" else rb'"[ ]*' + _KEYWORD_HEAD
    else:
        head = b"%b(?:%b)" % (_NO_STATEMENT, _TYPED_HEAD)
        head = b"|".join([_KEYWORD_HEAD, _ARROW_HEAD, head]) if dialect in _SCRIPTS else head
    return Syntax(
        _line_of(comment, _STAR),
        _line_of(comment + b"|" + _IMPORT, _STAR),
        # Most lines have no parenthesis, and are passed over at once.
        _line_of(
            head
            if dialect in _BY_KEYWORD
            else rb"(?!.{%d})(?=[^\n(]*+\()(?:%b)" % (_LONGEST_LINE, head)
        ),
        re.compile(trailing, re.MULTILINE),
        re.compile(_WHOLE_DOCSTRING if dialect in _BY_HASH else _WHOLE_COMMENT, re.MULTILINE),
        indents_matter=dialect in ("python", "gd"),
        semicolons_matter=dialect not in _SCRIPTS | _BY_HASH,
    )


def _line_of(start: bytes, with_its_indent: bytes = b"(?!)") -> re.Pattern[bytes]:
    return re.compile(rb"\n[-+](?:[ \t]*+(?:%b)|%b).*" % (start, with_its_indent), re.MULTILINE)


def without_comments(patch: bytes, syntax: Syntax, keep_imports: bool) -> bytes:
    """Each line keeps its place."""
    patch = syntax.long_comment.sub(lambda found: b"\n " * found[0].count(b"\n"), patch)
    whole_lines = syntax.comment if keep_imports else syntax.comment_or_import
    return syntax.trailing_comment.sub(_unless_in_a_string, whole_lines.sub(b"\n ", patch))


def _unless_in_a_string(found: re.Match[bytes]) -> bytes:
    text, start = found.string, found.start()
    before = text[max(start - _LONGEST_LINE, 0) : start].rpartition(b"\n")[2]
    is_quoted = before.count(b'"') % 2 or before.count(b"'") % 2 or before.count(b"`") % 2
    return found[0] if is_quoted or before.endswith((b":", b"\\", b"$")) else b""
