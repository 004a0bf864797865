"""`defectscan scan`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.cli import console, options
from defectscan.errors import UserError
from defectscan.pipeline.project import Options
from defectscan.ranking.records import Scan
from defectscan.ranking.scan import ScanOptions
from defectscan.ranking.scan import scan as run_scan
from defectscan.report.formats.gitlab import render_gitlab
from defectscan.report.formats.machine import render_json
from defectscan.report.formats.sarif import render_sarif
from defectscan.report.scan.alerts import scan_alerts
from defectscan.report.scan.csv import scan_csv
from defectscan.report.scan.data import document
from defectscan.report.scan.markdown import scan_markdown
from defectscan.report.scan.words import unmeasured

Format = Literal["table", "json", "csv", "markdown", "sarif", "gitlab", "html"]

_TOP = 20
_HOLD_EVERYTHING = ("json", "csv", "html")
_HOLD_FILES_AND_FUNCTIONS = ("json", "html")
_SHOW_FOLDERS = ("table", "json", "csv", "markdown")

app = typer.Typer()


@app.command(
    epilog=options.examples(
        "scan",
        "scan src --functions --top 10",
        "scan --since v4.3 --coverage coverage.xml --budget 2000",
        "scan --format html --output risk.html",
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
            help="Pick the functions that are most worth reading, up to LINES lines.",
        ),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Keep the functions whose code changed since REF."),
    ] = None,
    coverage: options.CoverageReports = None,
    folders: Annotated[
        bool, typer.Option("--folders", help="Total the risk by folder, in place of files.")
    ] = False,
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
    """Rank files and functions by the chance that they will need a bug fix."""
    functions = functions or budget is not None
    rows_are_functions = functions and form not in _HOLD_FILES_AND_FUNCTIONS
    if folders:
        _refuse_what_hides_folders(form, rows_are_functions)
    if top is None and budget is None and form not in _HOLD_EVERYTHING:
        top = _TOP
    what = ScanOptions(
        revision=revision,
        method=method,
        train=train,
        with_history=not no_history,
        top=top,
        functions=rows_are_functions,
        budget=budget,
        since=since,
        coverage=coverage or (),
        folders=folders,
    )
    how = Options(include_tests, exclude or (), not no_cache, jobs)
    with console.progress() as progress:
        result = run_scan(paths or (), what, how, progress)
    console.write(_render(result, form, functions, output), output)
    console.warn_all(result.notes)
    if form == "csv":
        console.warn_all(unmeasured(result.skipped, result.partly_understood))


def _refuse_what_hides_folders(form: Format, functions: bool) -> None:
    if form not in _SHOW_FOLDERS:
        raise UserError(
            f"--format {form} has no place for the totals of --folders. "
            "Use table, markdown, csv or json."
        )
    if functions:
        raise UserError(
            "--folders lists folders, while --functions and --budget list functions. "
            "Give one of them, or use --format json, which holds both."
        )


def _render(result: Scan, form: Format, functions: bool, output: Path | None) -> str:
    match form:
        case "table":
            from defectscan.report.scan.table import scan_table

            return scan_table(result, console.screen_for(output))
        case "html":
            from defectscan.report.scan.html import scan_html

            return scan_html(result, lists_functions=functions)
        case "json":
            return render_json(document(result))
        case "csv":
            return scan_csv(result)
        case "markdown":
            return scan_markdown(result)
        case "sarif":
            return render_sarif(list(scan_alerts(result)), skipped=result.skipped)
        case "gitlab":
            return render_gitlab(list(scan_alerts(result)), result.skipped)
