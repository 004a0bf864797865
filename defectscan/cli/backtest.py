"""`defectscan backtest`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.backtest.run import BacktestOptions
from defectscan.backtest.run import backtest as run_backtest
from defectscan.cli import console, options
from defectscan.pipeline.project import Options
from defectscan.report.backtest.data import document
from defectscan.report.backtest.plot import plot_backtest
from defectscan.report.backtest.table import backtest_table
from defectscan.report.formats.figure import require_plotting
from defectscan.report.formats.machine import render_json

app = typer.Typer()


@app.command(epilog=options.examples("backtest", "backtest --months 6 --plot backtest.png"))
def backtest(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="[PATH]", help="A folder. Default: the current folder.", show_default=False
        ),
    ] = Path(),
    months: Annotated[
        int,
        typer.Option(min=1, max=1200, metavar="N", help="Go back N months from the last commit."),
    ] = 12,
    form: Annotated[Literal["table", "json"], options.format_option()] = "table",
    output: options.Output = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also draw a figure, as .png, .svg or .pdf."),
    ] = None,
    method: options.Method = None,
    train: Annotated[
        bool, typer.Option("--train", help="Mine labels and train as of then, and store nothing.")
    ] = False,
    include_tests: options.IncludeTests = False,
    exclude: options.Exclude = None,
    no_cache: options.NoCache = False,
    jobs: options.Jobs = None,
) -> None:
    """Score a past ranking on the fixes that followed."""
    if plot:
        require_plotting(plot)
    how = Options(include_tests, exclude or (), not no_cache, jobs)
    with console.progress() as progress:
        result = run_backtest(path, BacktestOptions(months, method, train), how, progress)
    console.warn_all(result.notes)
    screen = console.screen_for(output)
    console.write(
        render_json(document(result)) if form == "json" else backtest_table(result, screen), output
    )
    if plot:
        plot_backtest(result, plot)
