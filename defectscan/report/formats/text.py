"""Other people's text, made safe to show."""

import re

# Controls, separators of lines, overrides of direction, and bytes that were not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_BACKTICKS = re.compile("`+")


def printable(text: str, keep: str = "") -> str:
    """Spell out what a terminal would obey or could not show, but for the characters to `keep`."""
    return _UNPRINTABLE.sub(
        lambda found: found[0] if found[0] in keep else _spelled(found[0]), text
    )


def _spelled(character: str) -> str:
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:02x}"
    return ascii(character)[1:-1]


def markdown_code(text: str) -> str:
    """A code span, fit for a table's cell. Only there do mentions, links and HTML all stay text."""
    text = printable(text).replace("|", "\\|")
    fence = "`" * (max(map(len, _BACKTICKS.findall(text)), default=0) + 1)
    padding = " " if len(fence) > 1 or not text else ""
    return f"{fence}{padding}{text}{padding}{fence}"
