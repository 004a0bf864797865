"""A backtest as tables for a terminal."""

from collections.abc import Iterator
from math import isnan
from typing import TYPE_CHECKING

from defectscan.backtest.figures import Estimate, FileFigures, FunctionFigures, Tally
from defectscan.backtest.rankers import OURS
from defectscan.backtest.records import Backtest
from defectscan.report.formats.terminal import Screen, bare_table, plain, render
from defectscan.report.scan.table import fact_table
from defectscan.report.scan.words import history_words, model_words
from defectscan.wording import counted

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table

_COLOURS = {"better": "green", "worse": "red", "unclear": "yellow", "too-small": "yellow"}


def backtest_table(result: Backtest, screen: Screen) -> str:
    opening = (
        f"The project as it was on {result.as_of}, against the fixes of the "
        f"{counted(result.months, 'month')} that followed."
    )
    parts: list[RenderableType] = [plain(opening), "", plain(_tally(result.of_files.tally, "file"))]
    if result.of_files.tally.fixed:
        parts.append(_file_table(result.of_files))
    parts += ["", plain(_tally(result.of_functions.tally, "function"))]
    if result.of_functions.tally.fixed:
        parts.append(_function_table(result.of_functions))
    ending = [plain(text, f"bold {_COLOURS[kind]}") for text, kind in result.sentences]
    return render(screen, *parts, "", fact_table(_facts(result)), "", *ending)


def _tally(tally: Tally, noun: str) -> str:
    return (
        f"Of {counted(tally.judged, noun)}, a fix changed {tally.fixed:,}. "
        f"The risks expected {round(tally.expected):,}."
    )


def _file_table(figures: FileFigures) -> "Table":
    table = bare_table(
        "\nRanker", "\nAUC", "Fixes in a fifth\nof the files", "Fixes in a fifth\nof the lines"
    )
    for name, by_lines in figures.fifth_of_lines.items():
        cells = _cell(figures.auc.get(name), ".3f"), _cell(figures.top_fifth.get(name), ".0%")
        table.add_row(name, *cells, _cell(by_lines, ".0%"), style="bold" if name == OURS else "")
    for name, lead in figures.leads.items():
        table.add_row(f"ours less {name}", _cell(lead, "+.3f"))
    return table


def _function_table(figures: FunctionFigures) -> "Table":
    table = bare_table("\nRanker", "\nAUC", "Fixes in a tenth\nof the lines")
    for name, found in figures.tenth_of_lines.items():
        cells = _cell(figures.auc[name], ".3f"), _cell(found, ".0%")
        table.add_row(name, *cells, style="bold" if name == OURS else "")
    for name, lead in figures.leads.items():
        found = figures.tenth_leads[name]
        table.add_row(f"ours less {name}", _cell(lead, "+.3f"), _cell(found, "+.0%"))
    return table


def _facts(result: Backtest) -> Iterator[tuple[str, str]]:
    yield (
        "Calibration",
        f"file risks were off by {100 * result.of_files.calibration_error:.0f} points on average",
    )
    yield "Model", model_words(result.model)
    yield "Ranked on", f"{result.commit[:10]}; history: {history_words(result.history)}"
    yield (
        "Judged on",
        f"{counted(result.commits, 'commit')} to source until {result.until}, with "
        f"{counted(result.fixes, 'fix', 'fixes')}",
    )
    if result.skipped:
        yield "Skipped", f"{counted(len(result.skipped), 'file')}, listed by --format json"
    if result.of_files.tally.fixed:
        yield (
            "To read it",
            "AUC is the chance that a fixed file or function outranks one with no fix; 0.5 is "
            "guessing. Hotspot is a year's commits times v(g). In brackets are 95% intervals.",
        )


def _cell(estimate: Estimate | None, layout: str) -> str:
    if estimate is None or isnan(estimate.value):
        return "-"
    low, high = estimate.interval
    ends = "" if isnan(low) else f" ({low:{layout}} to {high:{layout}})"
    return f"{estimate.value:{layout}}{ends}"
