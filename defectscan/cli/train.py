"""`defectscan train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.cli.console import progress, report
from defectscan.cli.options import (
    Exclude,
    Folder,
    IncludeTests,
    Jobs,
    NoCache,
    Output,
    Seed,
    examples,
    format_option,
)
from defectscan.learn.train import TrainOptions
from defectscan.model.manifest import DEFAULT_METHOD, Method
from defectscan.pipeline.project import Options, open_project

app = typer.Typer()


@app.command("train", epilog=examples("train", "train --model npe-svm", "train --dataset KC2.arff"))
def train_command(
    path: Folder = Path(),
    model: Annotated[
        Method, typer.Option(case_sensitive=False, help="The method.")
    ] = DEFAULT_METHOD,
    labels: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Use these labels in place of .defectscan/labels.csv."),
    ] = None,
    dataset: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Use this ARFF or CSV in place of NASA's. Repeatable."),
    ] = None,
    seed: Seed = 0,
    format: Annotated[Literal["table", "json"], format_option()] = "table",
    output: Output = None,
    include_tests: IncludeTests = False,
    exclude: Exclude = None,
    no_cache: NoCache = False,
    jobs: Jobs = None,
) -> None:
    """Fit a model to this project, and store it.

    It learns from NASA's data, the project's labels, its other functions, and its past fixes.
    """
    # It loads SciPy, which no other command should wait for.
    from defectscan.ranking.training import train

    options = TrainOptions(model, labels, dataset or (), seed)
    how = Options(include_tests, exclude or (), not no_cache, jobs)
    with open_project(path, options=how) as project, progress() as show:
        trained = train(project, options, show)
    report("train", format, trained, output)
