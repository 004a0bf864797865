"""A backtest as a picture: fixes found against files read, and the calibration curve."""

from pathlib import Path
from typing import TYPE_CHECKING

from defectscan.backtest.figures import FIFTH, FileFigures
from defectscan.backtest.rankers import OURS
from defectscan.backtest.records import Backtest
from defectscan.report.formats.figure import saved_figure
from defectscan.report.formats.text import printable
from defectscan.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DASHES = ("-", "--", "-.", (0, (1, 1)))
_TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1]


def plot_backtest(result: Backtest, path: Path) -> None:
    with saved_figure(path, 10, 5.2) as figure:
        figure.suptitle(
            f"{printable(result.project)} as it was on {result.as_of}, "
            f"against the fixes of the next {counted(result.months, 'month')}"
        )
        found, calibration = figure.subplots(1, 2)
        _draw_found(found, result.of_files)
        _draw_calibration(calibration, result.of_files)


def _draw_found(axes: "Axes", figures: FileFigures) -> None:
    for (name, curve), dashes in zip(figures.curves.items(), _DASHES, strict=False):
        label = f"{name}: {figures.top_fifth[name].value:.0%} in the top fifth"
        width, layer = (2.6, 3) if name == OURS else (1.4, 2)
        axes.plot(*curve, linestyle=dashes, linewidth=width, zorder=layer, label=label)
    if not figures.curves:
        axes.text(0.5, 0.8, "No fix followed", horizontalalignment="center")
    axes.axvline(FIFTH, color="#bbbbbb", linewidth=0.8)
    _frame(axes, "Fixes found", "Files read, riskiest first", "Share of the fixes", "at random")


def _draw_calibration(axes: "Axes", figures: FileFigures) -> None:
    rows, expected, observed = zip(*figures.bins, strict=True)
    axes.plot(expected, observed, linewidth=1)
    areas = [15 + 300 * count / max(rows) for count in rows]
    axes.scatter(
        expected, observed, areas, clip_on=False, label="files of like risk; area is their number"
    )
    title = f"Calibration: off by {100 * figures.calibration_error:.0f} points on average"
    _frame(axes, title, "Stated risk", "Share that got a fix", "perfect")


def _frame(axes: "Axes", title: str, across: str, up: str, diagonal: str) -> None:
    axes.plot([0, 1], [0, 1], color="#999999", linewidth=0.8, label=diagonal)
    axes.set(title=title, xlabel=across, ylabel=up, xlim=(0, 1), ylim=(0, 1.01))
    labels = [f"{tick:.0%}" for tick in _TICKS]
    axes.set_xticks(_TICKS, labels)
    axes.set_yticks(_TICKS, labels)
    axes.legend(loc="lower right", markerscale=0.5)
