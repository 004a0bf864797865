"""`defectscan trend`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.cli import console, options
from defectscan.pipeline.project import Options
from defectscan.report.formats.figure import require_plotting
from defectscan.report.trend.data import trend_json
from defectscan.report.trend.figure import plot_trend
from defectscan.report.trend.table import trend_table
from defectscan.trend.run import trend as run_trend

app = typer.Typer()


@app.command(epilog=options.examples("trend", "trend v4.0 v4.3", "trend --plot trend.png"))
def trend(
    references: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[REF]...",
            help="Tags or commits. One alone is compared with HEAD. "
            "Default: the last releases, or else quarters.",
        ),
    ] = None,
    form: Annotated[Literal["table", "json"], options.format_option()] = "table",
    output: options.Output = None,
    plot: options.Plot = None,
    include_tests: options.IncludeTests = False,
    exclude: options.Exclude = None,
    no_cache: options.NoCache = False,
    jobs: options.Jobs = None,
) -> None:
    """Show whether the project is getting better or worse."""
    if plot:
        require_plotting(plot)
    how = Options(include_tests, exclude or (), not no_cache, jobs)
    with console.progress() as progress:
        result = run_trend(Path(), references or (), how, progress)
    console.warn_all(result.notes)
    screen = console.screen_for(output)
    console.write(trend_json(result) if form == "json" else trend_table(result, screen), output)
    if plot:
        plot_trend(result, plot)
