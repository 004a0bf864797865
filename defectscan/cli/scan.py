"""`defectscan scan`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.cli import console, options
from defectscan.pipeline.project import Options
from defectscan.ranking.records import Scan
from defectscan.ranking.scan import ScanOptions
from defectscan.ranking.scan import scan as run_scan
from defectscan.report.formats.gitlab import render_gitlab
from defectscan.report.formats.sarif import render_sarif
from defectscan.report.scan.alerts import scan_alerts
from defectscan.report.scan.data import scan_csv, scan_json
from defectscan.report.scan.markdown import scan_markdown
from defectscan.report.scan.words import unmeasured

Format = Literal["table", "json", "csv", "markdown", "sarif", "gitlab", "html"]

_TOP = 20
_HOLD_EVERYTHING = ("json", "csv", "html")
_ALWAYS_LIST_FUNCTIONS = ("json", "html")

app = typer.Typer()


@app.command(
    epilog=options.examples(
        "scan", "scan src --functions --top 10", "scan --format html --output risk.html"
    )
)
def scan(
    paths: options.Paths = None,
    form: Annotated[Format, options.format_option()] = "table",
    output: options.Output = None,
    top: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help=f"Show N rows. Default: {_TOP}, or all in JSON, CSV and HTML."
        ),
    ] = None,
    functions: Annotated[
        bool, typer.Option("--functions", help="List functions, in place of files.")
    ] = False,
    budget: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="LINES",
            help="List what to review to find the most fixes in LINES lines.",
        ),
    ] = None,
    method: options.Method = None,
    train: Annotated[
        bool, typer.Option("--train", help="Train a model for this run, and store nothing.")
    ] = False,
    revision: options.Revision = None,
    include_tests: options.IncludeTests = False,
    exclude: options.Exclude = None,
    no_history: options.NoHistory = False,
    no_cache: options.NoCache = False,
    jobs: options.Jobs = None,
) -> None:
    """Rank files by the risk that they will need a bug fix."""
    if top is None and budget is None and form not in _HOLD_EVERYTHING:
        top = _TOP
    functions = functions and form not in _ALWAYS_LIST_FUNCTIONS
    what = ScanOptions(revision, method, train, not no_history, top, functions, budget)
    how = Options(include_tests, exclude or (), not no_cache, jobs)
    with console.progress() as progress:
        result = run_scan(paths or (), what, how, progress)
    console.write(_render(result, form, output), output)
    console.warn_all(result.notes)
    if form == "csv":
        console.warn_all(unmeasured(result.skipped, result.partly_understood))


def _render(result: Scan, form: Format, output: Path | None) -> str:
    match form:
        case "table":
            from defectscan.report.scan.table import scan_table

            return scan_table(result, console.screen_for(output))
        case "html":
            from defectscan.report.scan.html import scan_html

            return scan_html(result)
        case "json":
            return scan_json(result)
        case "csv":
            return scan_csv(result)
        case "markdown":
            return scan_markdown(result)
        case "sarif":
            return render_sarif(list(scan_alerts(result)), skipped=result.skipped)
        case "gitlab":
            return render_gitlab(list(scan_alerts(result)), result.skipped)
