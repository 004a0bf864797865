"""A trend as a picture: size, tangle and fixes, one above the other."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from defectscan.report.formats.figure import COLOURS, saved_figure
from defectscan.report.formats.text import printable
from defectscan.trend.records import Trend
from defectscan.trend.summary import share_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LONGEST_UPRIGHT_NAME = 12


def plot_trend(trend: Trend, path: Path) -> None:
    points = trend.points
    with saved_figure(path, min(max(9, 1.1 * len(points)), 40), 7.5) as figure:
        title = printable(f"{trend.project}. {trend.summary}")
        figure.suptitle(textwrap.fill(title, 85))
        size, tangle, fixes = figure.subplots(3, 1, sharex=True)
        lines, shares = [p.lines for p in points], [p.tangled_share for p in points]
        _draw_line(size, lines, [f"{count:,}" for count in lines], COLOURS[0])
        _draw_line(tangle, shares, list(map(share_text, shares)), COLOURS[1])
        counts = [point.fixes or 0 for point in points]
        fixes.bar_label(fixes.bar(range(1, len(points)), counts[1:], 0.5, color=COLOURS[2]))
        _frame(size, "Lines in functions", lines)
        _frame(tangle, "Share of them in tangled functions", shares)
        _frame(fixes, "Fixes that landed since the point before", counts)
        names = [f"{printable(p.revision)[-40:]}\n{p.date}" for p in points]
        is_long = max(len(point.revision) for point in points) > _LONGEST_UPRIGHT_NAME
        slant = {"rotation": 25, "ha": "right"} if is_long else {}
        fixes.set_xticks(range(len(points)), names, **slant)
        fixes.set_xlim(-0.5, len(points) - 0.5)


def _draw_line(axes: "Axes", values: Sequence[float], labels: Sequence[str], colour: str) -> None:
    axes.plot(values, marker="o", color=colour, clip_on=False)
    for place, label in zip(enumerate(values), labels, strict=True):
        axes.annotate(label, place, (0, 7), textcoords="offset points", ha="center")


def _frame(axes: "Axes", title: str, values: Sequence[float]) -> None:
    """From zero, so that a small change looks small. Each point bears its value, so no scale."""
    axes.set_title(title, loc="left")
    axes.set_ylim(0, 1.25 * max(values) or 1)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
