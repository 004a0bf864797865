"""`defectscan scan`."""

from typing import Annotated, Literal

import typer

from defectscan.cli import console, options
from defectscan.errors import UserError

Format = Literal["table", "json", "csv", "markdown", "sarif", "gitlab", "html"]

_TOP = 20
_HOLD_EVERYTHING = ("json", "csv", "html")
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
    if folders and form != "json":
        _refuse_what_hides_folders(form, functions or budget is not None)
    if top is None and budget is None and form not in _HOLD_EVERYTHING:
        top = _TOP
    with options.analysis(paths or (), include_tests, exclude, no_cache, jobs) as analysis:
        result = analysis.scan(
            paths or (),
            top=top,
            functions=functions,
            budget=budget,
            since=since,
            coverage=coverage or (),
            folders=folders,
            model=method,
            train=train,
            rev=revision,
            no_history=no_history,
            riskiest_only=form in ("table", "markdown"),
        )
    console.report("scan", form, result, output)
    if form == "csv":
        from defectscan.report.scan.words import unmeasured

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
