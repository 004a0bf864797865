"""Which function writes each format of each command. Only the one that is asked for is loaded."""

from importlib import import_module
from typing import Any

from defectscan.report.formats.terminal import Screen

# Each is a module below `report`, and a function in it that turns the command's result into text.
# That of a table also takes the screen. JSON needs no row, since a result is its own JSON.
_WRITERS = {
    "scan": {
        "table": "scan.table:scan_table",
        "csv": "scan.csv:scan_csv",
        "markdown": "scan.markdown:scan_markdown",
        "sarif": "scan.alerts:scan_sarif",
        "gitlab": "scan.alerts:scan_gitlab",
        "html": "scan.html:scan_html",
    },
    "explain": {"table": "explain.table:explanation_table"},
    "check": {
        "table": "check.table:verdict_table",
        "markdown": "check.markdown:verdict_markdown",
        "sarif": "check.alerts:verdict_sarif",
        "gitlab": "check.alerts:verdict_gitlab",
        "github": "check.alerts:verdict_annotations",
    },
    "replay": {"table": "check.replay:replay_table", "markdown": "check.replay:replay_markdown"},
    "review": {
        "table": "review.table:briefing_table",
        "markdown": "review.markdown:briefing_markdown",
        "github": "review.alerts:briefing_annotations",
        "gitlab": "review.alerts:briefing_gitlab",
    },
    "brief": {"table": "explain.brief:brief_text"},
    "train": {"table": "train.table:training_table"},
    "trend": {"table": "trend.table:trend_table"},
    "backtest": {"table": "backtest.table:backtest_table"},
}


def render(command: str, form: str, result: Any, screen: Screen) -> str:
    writer = "formats.machine:render_json" if form == "json" else _WRITERS[command][form]
    module, _, name = writer.partition(":")
    write = getattr(import_module(f"defectscan.report.{module}"), name)
    text: str = write(result, screen) if form == "table" else write(result)
    return text
