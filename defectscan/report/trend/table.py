"""A trend for the terminal."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from defectscan.report.formats.terminal import Screen, bare_table, plain, render
from defectscan.trend.records import Mover, Point, Trend
from defectscan.trend.summary import share_text

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table

# The two columns of numbers, the gaps, and a line's number.
_AROUND = 22
_KEY = (
    "Lines are those in functions. Tangled is the share of them in functions that 'check' would "
    "refuse as new code. Fixes are those that landed since the row above."
)


def trend_table(trend: Trend, screen: Screen) -> str:
    since = trend.points[0].revision
    return render(
        screen,
        _points(trend.points),
        "",
        plain(_KEY, "dim"),
        *_movers(f"Got worse since {since}", trend.worse, screen),
        *_movers(f"Got better since {since}", trend.better, screen),
        "",
        plain(trend.summary),
    )


def _points(points: Sequence[Point]) -> "Table":
    table = bare_table("Revision", "Date", ">Lines", ">Functions", ">Tangled", ">Fixes")
    for point in points:
        table.add_row(
            plain(point.revision),
            point.date,
            f"{point.lines:,}",
            f"{point.functions:,}",
            share_text(point.tangled_share),
            "" if point.fixes is None else f"{point.fixes:,}",
        )
    return table


def _movers(title: str, movers: Sequence[Mover], screen: Screen) -> Iterator["RenderableType"]:
    if not movers:
        return
    table = bare_table(">Tangle", ">Was", "Function")
    width = max(len(mover.name) for mover in movers)
    if width + max(len(mover.path) for mover in movers) + _AROUND > screen.width:
        width = 0
    for mover in movers:
        is_gone = mover.tangle_after is None
        place = mover.path if is_gone else f"{mover.path}:{mover.line}"
        table.add_row(
            "gone" if is_gone else str(mover.tangle_after),
            "new" if mover.tangle_before is None else str(mover.tangle_before),
            # In one cell, a long pair breaks between the two and not inside either.
            plain(f"{mover.name:{width}}  ") + plain(place, "dim"),
        )
    yield from ("", plain(title, "bold"), table)
