"""`defectscan metrics`."""

from typing import Annotated, Literal

import typer

from defectscan.cli import console, options
from defectscan.pipeline.project import Options
from defectscan.pipeline.scope import survey_paths
from defectscan.report.metrics.arff import render_arff
from defectscan.report.metrics.table import metrics_csv, metrics_json, metrics_table
from defectscan.report.scan.words import unmeasured

app = typer.Typer()


@app.command(epilog=options.examples("metrics src/cart.py", "metrics --format csv -o features.csv"))
def metrics(
    paths: options.Paths = None,
    form: Annotated[Literal["table", "csv", "json", "arff"], options.format_option()] = "table",
    output: options.Output = None,
    revision: options.Revision = None,
    include_tests: options.IncludeTests = False,
    exclude: options.Exclude = None,
    no_cache: options.NoCache = False,
    jobs: options.Jobs = None,
) -> None:
    """Print the 21 features of each function.

    The table and JSON add radon's maintainability index (MI), its grade, and the tangle.
    """
    how = Options(include_tests, exclude or (), not no_cache, jobs)
    with console.progress() as progress:
        found = survey_paths(paths or (), revision, how, progress)
    renderers = {
        "table": lambda: metrics_table(found, console.screen_for(output)),
        "csv": lambda: metrics_csv(found),
        "json": lambda: metrics_json(found),
        "arff": lambda: render_arff(found.files),
    }
    console.write(renderers[form](), output)
    console.warn_all(unmeasured(found.skipped, found.partly_understood))
