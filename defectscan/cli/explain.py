"""`defectscan explain`."""

from typing import Annotated, Literal

import typer

from defectscan.cli import console, options
from defectscan.pipeline.project import Options
from defectscan.ranking.explain import ExplainOptions
from defectscan.ranking.explain import explain as run_explain
from defectscan.report.explain.data import document
from defectscan.report.formats.machine import render_json

app = typer.Typer()


@app.command(epilog=options.examples("explain src/cart.py", "explain src/cart.py:Cart.total"))
def explain(
    target: Annotated[
        str, typer.Argument(metavar="PATH[:FUNCTION]", help="A file, or a function in it.")
    ],
    form: Annotated[Literal["table", "json"], options.format_option()] = "table",
    output: options.Output = None,
    coverage: options.CoverageReports = None,
    method: options.Method = None,
    include_tests: options.IncludeTests = False,
    exclude: options.Exclude = None,
    no_history: options.NoHistory = False,
    no_cache: options.NoCache = False,
    jobs: options.Jobs = None,
) -> None:
    """Say why a file or a function ranks where it does, and what to do about it."""
    how = Options(include_tests, exclude or (), not no_cache, jobs)
    with console.progress() as progress:
        found = run_explain(
            target, ExplainOptions(method, not no_history, coverage or ()), how, progress
        )
    if form == "json":
        console.write(render_json(document(found)), output)
    else:
        from defectscan.report.explain.table import explanation_table

        console.write(explanation_table(found, console.screen_for(output)), output)
    console.warn_all(found.notes)
