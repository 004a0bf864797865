"""Editing JSON as text, so that a file keeps its comments, its order and its layout.

Comments and trailing commas are allowed, as they are in VS Code's files.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

# The keys and list positions that lead from the top of a document to a value.
Place = Sequence[str | int]

_STRING = r'("(?:[^"\\\n]|\\.)*")'
_COMMENT = re.compile(rf"{_STRING}|\A\ufeff|//[^\r\n]*|/\*[\s\S]*?\*/")
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")
_SEPARATORS = re.compile(r"[\s,:]*")
_NEXT_COMMA = re.compile(r"\s*,")
_INDENT = re.compile(r'(?m)^([ \t]+)"')
_DECODER = json.JSONDecoder()


class _Span(NamedTuple):
    """Where an item lies in the text. A member of an object starts at its key."""

    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    """Raises JSONDecodeError, with the line as it is in `text`."""
    return json.loads(_strict(text))


def insert(text: str, container: Place, key: str | None, value: object) -> str:
    """Add a last member to an object or, with no key, a last item to a list."""
    strict = _strict(text)
    outer = _find(strict, container)
    last = max(_items(strict, outer).values(), default=None)
    label = "" if key is None else f"{json.dumps(key)}: "
    closing = outer.end - 1
    if last and "\n" not in text[last.end : closing]:
        return f"{text[: last.end]}, {label}{json.dumps(value)}{text[last.end :]}"

    newline = "\r\n" if "\r\n" in text else "\n"
    step = found[1] if (found := _INDENT.search(strict)) else "  "
    margin = newline + _margin(text, outer.start)
    inner_margin = newline + _margin(text, last.start) if last else margin + step
    item = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", inner_margin)
    # The item goes after any comment that ends the container.
    at = len(text[:closing].rstrip())
    if last is None:
        return text[:at] + item + margin + text[closing:]
    if _NEXT_COMMA.match(_blank(_COMMENT, text), last.end):
        return f"{text[:at]}{item},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{item}{text[at:]}"


def delete(text: str, place: Place) -> str:
    """Take out a member or an item, and then each container that is left with nothing in it."""
    item = _find(_strict(text), place)
    code = _blank(_COMMENT, text)
    before, after = text[: item.start], text[item.end :]
    if comma := _NEXT_COMMA.match(code, item.end):
        after = text[item.end : comma.end() - 1] + text[comma.end() :]
    elif (ahead := code[: item.start].rstrip()).endswith(","):
        before = text[: len(ahead) - 1] + text[len(ahead) : item.start]
    # The line break before the item may end a comment, so it goes only if another one follows.
    ends_its_line = after.lstrip(" \t").startswith(("\r", "\n"))
    text = before.rstrip(None if ends_its_line else " ") + after

    outer = _find(_strict(text), place[:-1])
    is_empty = not text[outer.value_start + 1 : outer.end - 1].strip()
    return delete(text, place[:-1]) if is_empty and len(place) > 1 else text


def _strict(text: str) -> str:
    """Plain JSON, in which everything stands where it stands in `text`."""
    return _blank(_TRAILING_COMMA, _blank(_COMMENT, text))


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Put spaces in place of each match that is not a string."""
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _find(strict: str, place: Place) -> _Span:
    start = _skip_separators(strict, 0)
    span = _Span(start, start, len(strict.rstrip()))
    for step in place:
        span = _items(strict, span)[step]
    return span


def _items(strict: str, container: _Span) -> dict[str | int, _Span]:
    items: dict[str | int, _Span] = {}
    end = container.value_start + 1
    while (start := _skip_separators(strict, end)) < container.end - 1:
        name, value_start = len(items), start
        if strict[container.value_start] == "{":
            name, key_end = _DECODER.raw_decode(strict, start)
            value_start = _skip_separators(strict, key_end)
        _, end = _DECODER.raw_decode(strict, value_start)
        items[name] = _Span(start, value_start, end)
    return items


def _skip_separators(strict: str, at: int) -> int:
    found = _SEPARATORS.match(strict, at)
    return found.end() if found else at


def _margin(text: str, at: int) -> str:
    """The indentation of the line that holds `at`."""
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
