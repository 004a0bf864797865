"""`defectscan trend`."""

from typing import Annotated, Literal

import typer

from defectscan.cli import console, options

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
    from defectscan.report.formats.figure import require_plotting
    from defectscan.report.trend.figure import plot_trend
    from defectscan.trend.run import trend as find_trend

    if plot:
        require_plotting(plot)
    with (
        options.analysis((), include_tests, exclude, no_cache, jobs) as analysis,
        analysis.asking() as workspace,
    ):
        result = find_trend(workspace, references or ())
    console.report("trend", form, result, output)
    if plot:
        plot_trend(result, plot)
