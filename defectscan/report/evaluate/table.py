"""An evaluation as a table, JSON or CSV."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from defectscan.datasets import Dataset
from defectscan.evaluate.outcomes import Evaluation, Result, Scores
from defectscan.evaluate.plan import (
    EMBEDDINGS,
    SVM_FAMILY,
    TREES,
    Classifier,
    ModelName,
    Plan,
    Protocol,
)
from defectscan.report.formats.machine import render_csv, render_json
from defectscan.report.formats.terminal import Screen, bare_table, plain, render
from defectscan.wording import counted

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table

SCORE_TITLES = ("Accuracy", "Precision", "Recall", "F1", "AUC")

_CLASSIFIERS = {
    Classifier.LOGISTIC: "logistic regression, as the product does",
    Classifier.FOREST: f"random forests of {TREES} trees, by the paper's rule",
    Classifier.TREE: "decision trees, by the paper's rule",
}
_SVM_TUNING = {
    Protocol.STRICT: "The SVMs weigh the classes evenly and are tuned for AUC. Those on NPE add "
    "the product's linear trend.",
    Protocol.PAPER: "The SVMs are tuned for accuracy, with no class weights.",
}


def candidate_name(model: ModelName, dimension: int | None) -> str:
    return f"{model} d={dimension}" if dimension else str(model)


def protocol_note(plan: Plan) -> str:
    if plan.protocol is Protocol.STRICT:
        return (
            "Protocol: strict. The split comes first, equal rows stay on one side, "
            "and every step is fitted on training rows alone."
        )
    oversampled = (
        " For tri-ssdpm the whole set is oversampled before the split, so most of its defective "
        "test rows are made from its training rows."
    )
    return (
        "Protocol: paper. These scores are inflated. Equal rows fall on both sides of a split."
        f"{oversampled if ModelName.TRI_SSDPM in plan.models else ''}"
        " Use --protocol strict for what a model is worth."
    )


def _method_notes(plan: Plan) -> Iterator[str]:
    split = "10-fold cross-validation" if plan.cross_validates else "A 4:1 split"
    yield (
        f"{split}, {counted(plan.repeats, 'repeat')}, seed {plan.seed}. "
        "Precision, recall and F1 are those of the defective class."
    )
    if ModelName.TRI_SSDPM in plan.models:
        yield f"tri-ssdpm tri-trains {_CLASSIFIERS[plan.classifier]}."
    if ModelName.S4VM_PLUS in plan.models:
        yield "s4vm-plus is a reconstruction: it labels the rows nearest to k-means centres."
    if SVM_FAMILY.intersection(plan.models):
        yield _SVM_TUNING[plan.protocol]
    if EMBEDDINGS.intersection(plan.models):
        yield (
            "An embedding's dimension is estimated from the training rows of each split."
            if plan.dimensions == (None,)
            else "Where the training rows span fewer than d dimensions, an embedding has fewer."
        )


def render_table(evaluation: Evaluation, screen: Screen) -> str:
    plan = evaluation.plan
    parts: list[RenderableType] = [plain(protocol_note(plan)), *map(plain, _method_notes(plan))]
    if plan.splits > 1:
        parts.append(f"After ± is the standard deviation over the {plan.splits} splits.")
    for dataset in evaluation.datasets:
        results = [result for result in evaluation.results if result.dataset == dataset.name]
        parts += ["", plain(_heading(dataset), "bold"), *map(plain, dataset.notes)]
        parts += [_results_table(results, plan), *map(plain, _failures(results, plan))]
    if len(evaluation.results) > len(evaluation.means):
        parts += ["", plain(_means_heading(evaluation), "bold"), _means_table(evaluation)]
    if evaluation.timings:
        parts += ["", plain("Processor time of one fit", "bold"), _timings_table(evaluation)]
    return render(screen, *parts)


def _heading(dataset: Dataset) -> str:
    return (
        f"{dataset.name}: {counted(len(dataset.labels), 'row')}, {dataset.labels.sum():,} "
        f"defective, {counted(len(dataset.feature_names), 'feature')}"
    )


def _results_table(results: Sequence[Result], plan: Plan) -> "Table":
    partly_labelled = plan.label_rates != (1.0,)
    table = bare_table("Model", *[">R"] * partly_labelled, *(f">{t}" for t in SCORE_TITLES))
    for result in results:
        rate = [f"{result.label_rate:g}"] * partly_labelled
        name = candidate_name(result.model, result.dimension)
        table.add_row(name, *rate, *_cells(result.scores, result.spread))
    return table


def _cells(scores: Scores | None, spread: Scores | None = None) -> list[str]:
    if scores is None:
        return ["failed"] * len(SCORE_TITLES)
    if spread is None:
        return [f"{value:.3f}" for value in scores]
    return [f"{value:.3f}±{off:.2f}" for value, off in zip(scores, spread, strict=True)]


def _failures(results: Sequence[Result], plan: Plan) -> Iterator[str]:
    for result in results:
        if result.failure:
            rate = f" at R = {result.label_rate:g}" if len(plan.label_rates) > 1 else ""
            rest = " Its scores are those of the other splits." if result.scores else ""
            yield (
                f"{candidate_name(result.model, result.dimension)}{rate} failed in "
                f"{result.failed_splits} of {counted(plan.splits, 'split')}: "
                f"{result.failure}.{rest}"
            )


def _means_heading(evaluation: Evaluation) -> str:
    counts = (len(evaluation.datasets), "set"), (len(evaluation.plan.label_rates), "label rate")
    return "Mean over " + " and ".join(counted(*count) for count in counts if count[0] > 1)


def _means_table(evaluation: Evaluation) -> "Table":
    table = bare_table("Model", *(f">{title}" for title in SCORE_TITLES))
    for mean in evaluation.means:
        table.add_row(candidate_name(mean.model, mean.dimension), *_cells(mean.scores))
    return table


def _timings_table(evaluation: Evaluation) -> "Table":
    table = bare_table("Set", ">Rows", "Model", ">Seconds")
    for timing in evaluation.timings:
        seconds = "failed" if timing.seconds is None else f"{timing.seconds:.3f}"
        table.add_row(plain(timing.dataset), f"{timing.rows:,}", timing.model, seconds)
    return table


def evaluation_json(evaluation: Evaluation) -> str:
    plan = evaluation.plan
    return render_json(
        {
            **_settings(plan),
            "notes": [protocol_note(plan), *_method_notes(plan)],
            "datasets": [
                {
                    "dataset": dataset.name,
                    "path": dataset.path,
                    "rows": len(dataset.labels),
                    "defective": int(dataset.labels.sum()),
                    "features": dataset.feature_names,
                    "notes": dataset.notes,
                }
                for dataset in evaluation.datasets
            ],
            "results": [_record(result) for result in evaluation.results],
            "means": [
                {"model": mean.model, "dimension": mean.dimension, **_named(mean.scores)}
                for mean in evaluation.means
            ],
            "timings": [timing._asdict() for timing in evaluation.timings],
        }
    )


def evaluation_csv(evaluation: Evaluation) -> str:
    """A row for each result. Each says its protocol, so that a copied row cannot lose it."""
    records = [_record(result) | _settings(evaluation.plan) for result in evaluation.results]
    return render_csv(list(records[0]), (list(record.values()) for record in records))


def dataset_notes(evaluation: Evaluation) -> list[str]:
    """What CSV has no place for."""
    return [f"{one.path}: {note}" for one in evaluation.datasets for note in one.notes]


def _settings(plan: Plan) -> dict[str, object]:
    return {
        "protocol": plan.protocol,
        "inflated": plan.protocol is Protocol.PAPER,
        "classifier": plan.classifier if ModelName.TRI_SSDPM in plan.models else None,
        "splits": plan.splits,
        "seed": plan.seed,
    }


def _record(result: Result) -> dict[str, object]:
    return {
        "dataset": result.dataset,
        "model": result.model,
        "label_rate": result.label_rate,
        "dimension": result.dimension,
        **_named(result.scores),
        **_named(result.spread, "_sd"),
        "failed_splits": result.failed_splits,
        "failure": result.failure,
    }


def _named(scores: Scores | None, suffix: str = "") -> dict[str, float | None]:
    return {name + suffix: getattr(scores, name, None) for name in Scores._fields}
