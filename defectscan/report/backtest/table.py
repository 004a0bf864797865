"""A backtest as a table and as JSON."""

from collections.abc import Iterator
from math import isnan
from typing import Any

from defectscan.backtest.figures import FEWEST_FILES, Backtest, Estimate, Figures
from defectscan.backtest.rankers import OURS, SMALLEST_FIRST
from defectscan.report.formats.machine import omission_objects, render_json
from defectscan.report.formats.terminal import Screen, bare_table, plain, render
from defectscan.report.scan.table import fact_table
from defectscan.report.scan.words import history_words, model_words
from defectscan.wording import counted

_BASELINES = {"lines": "sorting by lines", "hotspot": "the hotspot rule"}
_COLOURS = {"better": "green", "worse": "red", "unclear": "yellow", "too-small": "yellow"}


def backtest_table(result: Backtest, screen: Screen) -> str:
    figures = result.figures
    table = bare_table(
        "\nRanker", "\nAUC", "Fixes in a fifth\nof the files", "Fixes in a fifth\nof the lines"
    )
    for name, by_lines in figures.fifth_of_lines.items():
        cells = _cell(figures.auc.get(name), ".3f"), _cell(figures.top_fifth.get(name), ".0%")
        table.add_row(name, *cells, _cell(by_lines, ".0%"), style="bold" if name == OURS else "")
    opening = (
        f"Ranked {counted(figures.files, 'file')} as they were on {result.as_of}. In the "
        f"{counted(result.months, 'month')} that followed, a fix touched {figures.fixed_files:,}."
    )
    parts = (table, "") if figures.fixed_files else ()
    ending = plain(verdict_words(result), f"bold {_COLOURS[figures.outcome]}")
    return render(screen, plain(opening), "", *parts, fact_table(_facts(result)), "", ending)


def backtest_json(result: Backtest) -> str:
    figures = result.figures
    return render_json(
        {
            "as_of": result.as_of,
            "until": result.until,
            "months": result.months,
            "commit": result.commit,
            "model": result.model,
            "history": result.history and result.history._asdict(),
            "files": figures.files,
            "fixed_files": figures.fixed_files,
            "commits": result.commits,
            "fixes": result.fixes,
            "results": [
                {"ranker": name}
                | _keys("auc", figures.auc[name])
                | _keys("top_fifth", figures.top_fifth[name])
                | _keys("fifth_of_lines", figures.fifth_of_lines[name])
                for name in figures.auc
            ],
            "smallest_first": _keys("fifth_of_lines", figures.fifth_of_lines[SMALLEST_FIRST]),
            "leads": [{"over": name} | _keys("auc", lead) for name, lead in figures.leads.items()],
            "calibration": {
                "expected_files": figures.expected_files,
                "error": figures.calibration_error,
                "bins": [each._asdict() for each in figures.bins],
            },
            "outcome": figures.outcome,
            "verdict": verdict_words(result),
            "skipped": omission_objects(result.skipped),
            "notes": result.notes,
        }
    )


def verdict_words(result: Backtest) -> str:
    figures = result.figures
    if not result.commits:
        return "The sample is too small: no commit to source followed. Try more --months."
    if not result.fixes:
        return (
            "The sample is too small: no commit that followed matches the fix pattern. "
            "Set 'fix-pattern' to the words that your fixes use, or try more --months."
        )
    if figures.outcome == "too-small":
        more = "more" if figures.fixed_files < FEWEST_FILES else "fewer"
        advice = f" Try {more} --months." if figures.files >= 2 * FEWEST_FILES else ""
        return (
            f"The sample is too small for a verdict: it takes {FEWEST_FILES} files with a fix and "
            f"{FEWEST_FILES} without, and there are {figures.fixed_files:,} and "
            f"{figures.files - figures.fixed_files:,}.{advice}"
        )
    if figures.outcome == "better":
        return "Here defectscan beat both sorting by lines and the hotspot rule."
    words = f"Here defectscan {' and '.join(_comparisons(figures))}."
    unsure = [name for name, (_, (low, high)) in figures.leads.items() if low <= 0 <= high]
    if len(unsure) == 1:
        return f"{words} Chance alone could give the gap to {_BASELINES[unsure[0]]}."
    return f"{words} Chance alone could give both gaps." if unsure else words


def _comparisons(figures: Figures) -> Iterator[str]:
    for name, (lead, interval) in figures.leads.items():
        if interval.low > 0 or interval.high < 0:
            yield f"{'beat' if lead > 0 else 'lost to'} {_BASELINES[name]}"
        elif round(lead, 3) == 0:
            yield f"tied with {_BASELINES[name]}"
        else:
            yield f"was {'ahead of' if lead > 0 else 'behind'} {_BASELINES[name]}"


def _facts(result: Backtest) -> Iterator[tuple[str, str]]:
    figures = result.figures
    for name, lead in figures.leads.items():
        if not isnan(lead.value):
            yield f"Over {name}", f"{_cell(lead, '+.3f')} in AUC"
    yield (
        "Calibration",
        f"the risks expected {counted(round(figures.expected_files), 'fixed file')}, and were "
        f"off by {100 * figures.calibration_error:.0f} points on average",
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
    if figures.fixed_files:
        yield (
            "To read it",
            "AUC is the chance that a fixed file outranks another; 0.5 is guessing. Hotspot is a "
            "year's commits times summed v(g). In brackets are 95% intervals.",
        )


def _cell(estimate: Estimate | None, layout: str) -> str:
    if estimate is None or isnan(estimate.value):
        return "-"
    low, high = estimate.interval
    return f"{estimate.value:{layout}} ({low:{layout}} to {high:{layout}})"


def _keys(name: str, estimate: Estimate) -> dict[str, Any]:
    known = not isnan(estimate.value)
    return {
        name: estimate.value if known else None,
        f"{name}_interval": list(estimate.interval) if known else None,
    }
