"""Kotlin's tokens. Its comments nest and its strings hold code, which no one pattern can follow."""

import re
from functools import cache

from defectscan.metrics.braces import lexing
from defectscan.metrics.limits import check_nesting

_CODE = lexing.pattern(
    r"[(),;{}\[\]]", lexing.NAME, lexing.NUMBER, r"\?:|\?\.|!!|[=!]==|\.\.<?", lexing.SYMBOL
)
_SPECIAL = re.compile(r"""/[/*]|["'`]""")
_SPECIAL_IN_TEMPLATE = re.compile(r"""/[/*]|["'`{}]""")
_SIMPLE = re.compile(r"//[^\n]*+|'(?:[^'\\\n]++|\\.)*+'?|`[^`\n]*+`?")
_COMMENT_EDGE = re.compile(r"/\*|\*/")


def pieces_of(text: str) -> list[str]:
    pieces: list[str] = []
    _read_code(text, 0, pieces, 0)
    return pieces


def _read_code(text: str, at: int, pieces: list[str], depth: int) -> int:
    """Read to the end of the text, or within a string to the brace that ends its template."""
    check_nesting(depth)
    special = _SPECIAL_IN_TEMPLATE if depth else _SPECIAL
    braces = 1
    while braces and (found := special.search(text, at)):
        start = found.start()
        pieces += filter(None, _CODE.findall(text, at, start))
        if found[0] == '"':
            at = _read_string(text, start, pieces, depth)
            continue
        if found[0] == "/*":
            at = _end_of_comment(text, start)
        elif simple := _SIMPLE.match(text, start):
            at = simple.end()
        else:
            at, braces = start + 1, braces + (1 if found[0] == "{" else -1)
        pieces.append(text[start:at])
    if braces:
        pieces += _CODE.findall(text, at)
        return len(text)
    return at


def _end_of_comment(text: str, start: int) -> int:
    depth = 0
    for edge in _COMMENT_EDGE.finditer(text, start):
        depth += 1 if edge[0] == "/*" else -1
        if not depth:
            return edge.end()
    return len(text)


@cache
def _literal_text(is_raw: bool) -> re.Pattern[str]:
    plain = r'[^"$]++|"(?!"")|"(?=""")' if is_raw else r'[^"$\\\n]++|\\.'
    return re.compile(rf"(?:{plain}|\$++(?!\{{))*+(\$++\{{)?")


def _read_string(text: str, start: int, pieces: list[str], depth: int) -> int:
    quote = '"""' if text.startswith('"""', start) else '"'
    # In `$$"..."`, it takes two dollars to start a template.
    dollars = len(pieces.pop()) if pieces and not pieces[-1].strip("$") else 1
    place, parts = len(pieces), []
    pieces.append("")
    at = start + len(quote)
    while part := _literal_text(len(quote) > 1).match(text, at):
        parts.append(part[0])
        at = part.end()
        if not part[1]:
            break
        if len(part[1]) > dollars:
            pieces.append("{")
            at = _read_code(text, at, pieces, depth + 1)
    is_closed = text.startswith(quote, at)
    pieces[place] = '"' + "".join(parts) + ('"' if is_closed else "?")
    return at + len(quote) if is_closed else at
