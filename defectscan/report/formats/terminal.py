"""Turning Rich's tables and text into a string, for a terminal or a pipe."""

import io
from typing import TYPE_CHECKING, NamedTuple

from defectscan.report.formats.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table
    from rich.text import Text


class Screen(NamedTuple):
    width: int = 100
    colour: bool = False


def plain(text: str, style: str = "") -> "Text":
    """Text that is neither markup nor escapes, whoever wrote it."""
    from rich.text import Text

    return Text(printable(text), style=style)


def bare_table(*headers: str) -> "Table":
    """A table with no rules. A header that starts with `>` is that of a column of numbers."""
    from rich.table import Table

    table = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        if header.startswith(">"):
            table.add_column(header[1:], justify="right", no_wrap=True)
        else:
            table.add_column(header, overflow="fold")
    return table


def grid() -> "Table":
    """Two columns with no header, of which only the second wraps."""
    table = bare_table("", "")
    table.show_header = False
    table.columns[0].no_wrap = True
    return table


def render(screen: Screen, *parts: "RenderableType") -> str:
    """The parts one below the other. An empty string is a blank line."""
    from rich.console import Console

    stream = io.StringIO()
    console = Console(
        file=stream,
        width=screen.width,
        force_terminal=screen.colour,
        color_system="standard" if screen.colour else None,
        markup=False,
        emoji=False,
        highlight=False,
    )
    for part in parts:
        console.print(part)
    text = "".join(line.rstrip(" ") + "\n" for line in stream.getvalue().split("\n")[:-1])
    # Wrapping can bring what a CI runner obeys to the start of a line.
    return printable(text, keep="\n\x1b")
