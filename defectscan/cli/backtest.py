"""`defectscan backtest`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.cli import console, options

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
    plot: options.Plot = None,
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
    from defectscan.report.backtest.plot import plot_backtest
    from defectscan.report.formats.figure import require_plotting

    if plot:
        require_plotting(plot)
    with options.analysis([path], include_tests, exclude, no_cache, jobs) as analysis:
        result = analysis.backtest(path, months=months, model=method, train=train)
    console.report("backtest", form, result, output)
    if plot:
        plot_backtest(result, plot)
