"""Python's text as a flat list of pieces: tokens, comments, and line breaks with their indent.

The standard tokenizer knows only its own version's f-strings, and is ten times slower.
"""

import re
from functools import cache

from defectscan.metrics.limits import check_nesting
from defectscan.metrics.reading import simplified

_WORD = (
    r"[(),\[\]{}]|[^\W\d]\w*+|\.?\d(?:[eE][-+]|[\w.])*+"
    r"|->|:=|\.\.\.|\*\*=?|//=?|<<=?|>>=?|<>|[-+*/%&|^@!=<>]=|\\\n|\S"
)
_CODE = re.compile(rf"[^\S\n]*+({_WORD}|\n[^\S\n]*+|\Z)")
_FIELD_PIECE = re.compile(rf"[^\S\n]*+(#[^\n]*+|{_WORD}|\n)")
_COMMENT_OR_STRING = re.compile(r"""[#'"]""")
# On a line of its own, it leaves the indentation to the next line.
_LONE_BACKSLASH = re.compile(r"(?<!\\)\n\\(?=\n)")
_PREFIXES = frozenset("r u b f t br rb ur fr rf tr rt".split())

# A string's piece starts with a double quote, whatever its own quotes are, and then says whether
# it is plain, has fields, or is never closed.
PLAIN, FORMATTED, UNCLOSED = '"', '"f', '"?'


def pieces_of(text: str) -> list[str]:
    if "\n\\\n" in text:
        text = _LONE_BACKSLASH.sub("\n", text)
    pieces: list[str] = []
    at = 0
    while found := _COMMENT_OR_STRING.search(text, at):
        start = found.start()
        pieces += filter(None, _CODE.findall(text, at, start))
        if text[start] == "#":
            at = text.find("\n", start) % (len(text) + 1)
            pieces.append(text[start:at])
        else:
            at = _read_string(text, start, pieces, 0)
    pieces += filter(None, _CODE.findall(text, at))
    return pieces


@cache
def _literal_text(quote: str, is_formatted: bool, is_raw: bool) -> re.Pattern[str]:
    mark = quote[0]
    stops = mark + ("{" if is_formatted else "") + ("\\n" if len(quote) == 1 else "")
    escapes = r"\\."
    if is_formatted:
        escapes = ("" if is_raw else r"\\N\{|") + r"\{\{|\\[^{]?"
    inner_quote = f"|{mark}(?!{mark}{mark})" if len(quote) == 3 else ""
    return re.compile(rf"(?:[^\\{stops}]++|{escapes}{inner_quote})*+", re.DOTALL)


def _read_string(text: str, start: int, pieces: list[str], depth: int) -> int:
    """Add the string whose quote is at `start`, then the code in its fields. Give its end."""
    prefix = ""
    if pieces and text[start - 1].isalpha() and pieces[-1].lower() in _PREFIXES:
        prefix = pieces.pop().lower()
    quote = text[start] * 3 if text.startswith(text[start] * 3, start) else text[start]
    is_formatted = "f" in prefix or "t" in prefix
    literal_text = _literal_text(quote, is_formatted, "r" in prefix)

    place = len(pieces)
    pieces.append("")
    parts = []
    at = start + len(quote)
    while part := literal_text.match(text, at):
        parts.append(part[0])
        at = part.end()
        if not text.startswith("{", at):
            break
        at = _read_field(text, at + 1, quote, pieces, depth + 1)
    is_closed = text.startswith(quote, at)
    kind = UNCLOSED if not is_closed else FORMATTED if is_formatted else PLAIN
    body = "{}".join(parts)
    pieces[place] = f'{kind}"{body}'
    if prefix:
        pieces[place] = simplified(pieces[place], f'{"".join(sorted(prefix))}"{body}"')
    return at + len(quote) if is_closed else at


def _read_field(text: str, at: int, quote: str, pieces: list[str], depth: int) -> int:
    check_nesting(depth)
    pieces.append("{")
    brackets, options = 0, ""
    while found := _FIELD_PIECE.match(text, at):
        piece, at = found[1], found.end()
        if piece in "'\"":
            at = _read_string(text, at - 1, pieces, depth)
        elif not brackets and piece in ("}", ":", ":="):
            if piece != "}":
                at = _read_format(text, at, quote, pieces, depth)
                options += text[found.start(1) : at - 1]
            break
        elif piece == "!" and text[at : at + 1].isalpha():
            # A conversion, such as `!r`.
            options += text[at - 1 : at + 1]
            at += 1
        else:
            brackets += (piece in "([{") - (piece in ")]}")
            pieces.append(piece)
    pieces.append(simplified("}", options + "}") if options else "}")
    return at


def _read_format(text: str, at: int, quote: str, pieces: list[str], depth: int) -> int:
    """Pass over the format of a field, which may have fields of its own."""
    while at < len(text) and text[at] != "\n" and not text.startswith(quote, at):
        at += 1
        if text[at - 1] == "}":
            break
        if text[at - 1] == "{":
            at = _read_field(text, at, quote, pieces, depth + 1)
    return at
