"""`defectscan evaluate`: measure the methods and their baselines on labelled tables."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.cli import console
from defectscan.cli.options import Jobs, Output, Seed, examples, format_option
from defectscan.errors import UserError
from defectscan.evaluate import run
from defectscan.evaluate.plan import (
    DIMENSIONS,
    EMBEDDINGS,
    Classifier,
    ModelName,
    Plan,
    Protocol,
    make_plan,
)
from defectscan.report.evaluate import table as report
from defectscan.report.evaluate.figures import FigureKind, plot_evaluation
from defectscan.report.formats.figure import require_plotting

app = typer.Typer()

Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="ARFF or CSV tables of numeric features and a label."),
]
Models = Annotated[
    list[ModelName] | None,
    typer.Option(
        "--model",
        case_sensitive=False,
        metavar="NAME",
        help=f"One of {', '.join(ModelName)}. Repeatable. If the first is svm or ends in -svm, "
        "all get 10-fold cross-validation, and else a 4:1 split. "
        "Default: tri-ssdpm and its quick baselines.",
    ),
]
ProtocolOption = Annotated[
    Protocol,
    typer.Option(
        case_sensitive=False,
        help="strict keeps test rows out of training. paper does as the papers say, which "
        "inflates the scores.",
    ),
]
LabelRates = Annotated[
    list[float] | None,
    typer.Option(
        "--label-rate",
        metavar="R",
        help="The share of training rows that keep their label. Repeatable. "
        "Default: 0.2, 0.3 and 0.4, or 1 in cross-validation.",
    ),
]
Repeats = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Default: 20 splits, or 1 cross-validation."),
]
Dimensions = Annotated[
    list[int] | None,
    typer.Option(
        "--dimension",
        min=DIMENSIONS[0],
        max=DIMENSIONS[-1],
        metavar="D",
        help="The embeddings' dimension. Repeatable. Default: estimated, or 9 under paper.",
    ),
]
ClassifierOption = Annotated[
    Classifier | None,
    typer.Option(
        case_sensitive=False,
        help="What tri-ssdpm tri-trains. Default: logistic, or forest under paper.",
    ),
]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw a figure in this .png, .svg or .pdf file.")
]
FigureOption = Annotated[
    FigureKind | None,
    typer.Option(
        case_sensitive=False,
        help="What --plot draws: the means as bars (the default), the scores on each set, the "
        "scores for d = 1 to 15, or fitting time against rows.",
    ),
]


@app.command(
    epilog=examples(
        "evaluate ours.csv",
        "evaluate cm1.arff pc1.arff kc1.arff kc2.arff --protocol paper --plot means.png",
        "evaluate CM1.arff --model npe-svm --model svm --figure dimension --plot d.png",
    )
)
def evaluate(
    files: Files,
    models: Models = None,
    protocol: ProtocolOption = Protocol.STRICT,
    label_rates: LabelRates = None,
    repeats: Repeats = None,
    dimensions: Dimensions = None,
    classifier: ClassifierOption = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    plot: Plot = None,
    figure: FigureOption = None,
    form: Annotated[Literal["table", "json", "csv"], format_option()] = "table",
    output: Output = None,
) -> None:
    """Measure the methods and their baselines on labelled tables."""
    swept = DIMENSIONS if figure is FigureKind.DIMENSION else ()
    plan = make_plan(
        tuple(models or ()),
        protocol,
        label_rates=tuple(label_rates or ()),
        repeats=repeats,
        dimensions=tuple(dimensions or swept),
        classifier=classifier,
        seed=seed,
    )
    _check_plan(plan, sets_dimension=bool(dimensions or swept), sets_classifier=bool(classifier))
    _check_destinations(files, plot, figure, output)
    datasets = run.read_tables(files)
    with console.progress() as progress:
        evaluation = run.evaluate(
            datasets, plan, jobs=jobs, timed=figure is FigureKind.TIME, progress=progress
        )
    if form == "table":
        console.write(report.render_table(evaluation, console.screen_for(output)), output)
    elif form == "json":
        console.write(report.evaluation_json(evaluation), output)
    else:
        console.warn_all([report.protocol_note(plan), *report.dataset_notes(evaluation)])
        console.write(report.evaluation_csv(evaluation), output)
    if plot:
        plot_evaluation(evaluation, figure or FigureKind.MEANS, plot)


def _check_plan(plan: Plan, *, sets_dimension: bool, sets_classifier: bool) -> None:
    for rate in plan.label_rates:
        if not 0 < rate <= 1:
            raise UserError(
                f"--label-rate {rate:g} is not a share. Give a number above 0 and up to 1, "
                "such as 0.2 for 20%."
            )
    if sets_dimension and not EMBEDDINGS.intersection(plan.models):
        raise UserError(
            "None of these models has a dimension. Add --model npe-svm, lle-svm or plain-npe-svm."
        )
    if sets_classifier and ModelName.TRI_SSDPM not in plan.models:
        raise UserError("--classifier is for tri-ssdpm alone. Add --model tri-ssdpm.")


def _check_destinations(
    files: list[Path], plot: Path | None, figure: FigureKind | None, output: Path | None
) -> None:
    if figure and not plot:
        raise UserError(f"--figure needs a file to draw in. Add --plot {figure}.png.")
    if plot:
        require_plotting(plot)
    if output and output.is_dir():
        raise UserError(f"{output} is a folder. Give --output the name of a file.")
    if output and output.resolve() in {path.resolve() for path in [*files, *filter(None, [plot])]}:
        raise UserError(f"--output would overwrite {output}. Give it another name.")
