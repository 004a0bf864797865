"""`defectscan explain`."""

from typing import Annotated, Literal

import typer

from defectscan.cli import console, options
from defectscan.pipeline.project import Options
from defectscan.ranking.explain import explain as run_explain
from defectscan.report.explain.table import explanation_json, explanation_table

app = typer.Typer()


@app.command(epilog=options.examples("explain src/cart.py", "explain src/cart.py:Cart.total"))
def explain(
    target: Annotated[
        str, typer.Argument(metavar="PATH[:FUNCTION]", help="A file, or a function in it.")
    ],
    form: Annotated[Literal["table", "json"], options.format_option()] = "table",
    output: options.Output = None,
    method: options.Method = None,
    include_tests: options.IncludeTests = False,
    exclude: options.Exclude = None,
    no_history: options.NoHistory = False,
    no_cache: options.NoCache = False,
    jobs: options.Jobs = None,
) -> None:
    """Say why a file or a function ranks where it does."""
    how = Options(include_tests, exclude or (), not no_cache, jobs)
    with console.progress() as progress:
        found = run_explain(target, method, not no_history, how, progress)
    screen = console.screen_for(output)
    text = explanation_json(found) if form == "json" else explanation_table(found, screen)
    console.write(text, output)
    console.warn_all(found.notes)
