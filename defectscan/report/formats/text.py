"""Other people's text, made safe to show."""

import re
from collections.abc import Sequence

# Controls, separators of lines, overrides of direction, and bytes that were not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# A CI runner obeys `##[error]` and `##vso[` anywhere in a line of its log, and `::error::` at the
# start of one. What is matched is the character that is spelled out to disarm each.
_LOG_COMMAND = re.compile(r"#(?=#(vso)?\[)")
_LEADING_COMMAND = re.compile(r"(?m)^(\s*):(?=:[a-z][a-z-]*( .*)?::)")
_BACKTICKS = re.compile("`+")


def printable(text: str, keep: str = "") -> str:
    """Spell out what a terminal or a log would obey or could not show, but for `keep`."""
    text = _UNPRINTABLE.sub(
        lambda found: found[0] if found[0] in keep else _spelled(found[0]), text
    )
    if "##" in text:
        text = _LOG_COMMAND.sub(r"\\x23", text)
    return _LEADING_COMMAND.sub(r"\1\\x3a", text) if "::" in text else text


def inert_json(text: str) -> str:
    """The same value, written so that no CI runner takes a part of it for a command."""
    return _LOG_COMMAND.sub(r"\\u0023", text)


def _spelled(character: str) -> str:
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:02x}"
    return ascii(character)[1:-1]


def markdown_code(text: str, in_table: bool = True) -> str:
    """A code span, fit for a table's cell. Only there do mentions, links and HTML all stay text."""
    text = printable(text).replace("|", "\\|") if in_table else printable(text)
    fence = "`" * (max(map(len, _BACKTICKS.findall(text)), default=0) + 1)
    # Markdown takes a space off each end of a span that has one at both, unless it is all spaces.
    is_spaced = text.startswith(" ") and text.endswith(" ") and bool(text.strip(" "))
    padding = " " if len(fence) > 1 or not text or is_spaced else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def markdown_block(lines: Sequence[str]) -> str:
    """A fenced block of code. No line of it can close the fence."""
    text = "\n".join(map(printable, lines))
    fence = "`" * (max([2, *map(len, _BACKTICKS.findall(text))]) + 1)
    return f"{fence}\n{text}\n{fence}"
