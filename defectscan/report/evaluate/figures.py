"""The papers' four figures, drawn from an evaluation."""

from collections.abc import Sequence
from enum import StrEnum
from math import ceil, nan
from pathlib import Path
from typing import TYPE_CHECKING, Any

from defectscan.evaluate.outcomes import Evaluation, Mean, Scores
from defectscan.evaluate.plan import EMBEDDINGS, ModelName, Protocol
from defectscan.report.evaluate.table import SCORE_TITLES, candidate_name
from defectscan.report.formats.figure import COLOURS, saved_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARKERS = "osD^vP*Xh."
_PANELS_IN_A_ROW = 3


class FigureKind(StrEnum):
    MEANS = "means"
    SETS = "sets"
    DIMENSION = "dimension"
    TIME = "time"


def plot_evaluation(evaluation: Evaluation, kind: FigureKind, path: Path) -> None:
    draw, panels, title = {
        FigureKind.MEANS: (_means, 1, f"Means over {_sets(evaluation)}"),
        FigureKind.SETS: (_each_set, len(SCORE_TITLES), "Scores on each set"),
        FigureKind.DIMENSION: (_dimensions, len(SCORE_TITLES), f"Means over {_sets(evaluation)}"),
        FigureKind.TIME: (_times, len(evaluation.datasets), "Time of one fit"),
    }[kind]
    inflated = evaluation.plan.protocol is Protocol.PAPER and kind is not FigureKind.TIME
    rows, columns = ceil(panels / _PANELS_IN_A_ROW), min(panels, _PANELS_IN_A_ROW)
    with saved_figure(path, width=10, height=1.6 + 2.6 * rows) as figure:
        axes = [figure.add_subplot(rows, columns, index + 1) for index in range(panels)]
        draw(evaluation, axes)
        figure.suptitle(
            f"{title}, {evaluation.plan.protocol} protocol{' (inflated)' if inflated else ''}"
        )
        _add_legend(figure, axes[0])


def _means(evaluation: Evaluation, panels: Sequence["Axes"]) -> None:
    (axes,) = panels
    width = 0.86 / len(evaluation.means)
    for place, mean in enumerate(evaluation.means):
        heights = _values(mean)
        offset = (place - (len(evaluation.means) - 1) / 2) * width
        bars = axes.bar(
            [index + offset for index in range(len(heights))],
            heights,
            width,
            color=_look(evaluation, mean)["color"],
            label=_label(mean.model, mean.dimension, [mean.scores]),
        )
        if mean.scores:
            turn = 90 if width < 0.16 else 0
            axes.bar_label(bars, fmt="%.2f", fontsize=8, padding=2, rotation=turn)
    axes.set_xticks(range(len(SCORE_TITLES)), SCORE_TITLES)
    axes.set(xlim=(-0.5, len(SCORE_TITLES) - 0.5), ylim=(0, 1.08))


def _each_set(evaluation: Evaluation, panels: Sequence["Axes"]) -> None:
    names = [dataset.name for dataset in evaluation.datasets]
    crowded = sum(map(len, names)) > 24
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if crowded else {}
    for index, axes in enumerate(panels):
        for mean in evaluation.means:
            line = [
                one
                for one in evaluation.dataset_means
                if (one.model, one.dimension) == (mean.model, mean.dimension)
            ]
            values = [_values(one)[index] for one in line]
            label = _label(mean.model, mean.dimension, [one.scores for one in line])
            axes.plot(values, label=label, **_look(evaluation, mean))
        axes.set_xticks(range(len(names)), names, **slant)
        axes.set(title=SCORE_TITLES[index], xlim=(-0.4, len(names) - 0.6))


def _dimensions(evaluation: Evaluation, panels: Sequence["Axes"]) -> None:
    for index, axes in enumerate(panels):
        for model in evaluation.plan.models:
            line = [mean for mean in evaluation.means if mean.model is model]
            values = [_values(mean)[index] for mean in line]
            label = _label(model, None, [mean.scores for mean in line])
            look = _style(_place(model))
            if model in EMBEDDINGS:
                dimensions = [mean.dimension or nan for mean in line]
                axes.plot(dimensions, values, label=label, **look)
            else:
                axes.axhline(values[0], label=label, color=look["color"], linestyle="--")
        axes.set(title=SCORE_TITLES[index], xlabel="Dimension d")
        axes.set_xticks([d for d in evaluation.plan.dimensions if d])
        axes.tick_params("x", labelsize=7.5)


def _times(evaluation: Evaluation, panels: Sequence["Axes"]) -> None:
    for dataset, axes in zip(evaluation.datasets, panels, strict=True):
        for model in evaluation.plan.models:
            line = [t for t in evaluation.timings if (t.dataset, t.model) == (dataset.name, model)]
            rows = [timing.rows for timing in line]
            seconds = [nan if timing.seconds is None else timing.seconds for timing in line]
            everywhere = [t.seconds for t in evaluation.timings if t.model is model]
            axes.plot(rows, seconds, label=_label(model, None, everywhere), **_style(_place(model)))
        axes.set(title=dataset.name, xlabel="Training rows", ylabel="Processor seconds")
        axes.set(xlim=(0, None), ylim=(0, None))
        axes.xaxis.set_major_formatter("{x:,.0f}")


def _add_legend(figure: "Figure", axes: "Axes") -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=min(len(labels), 6))


def _sets(evaluation: Evaluation) -> str:
    names = ", ".join(dataset.name for dataset in evaluation.datasets)
    return names if len(names) <= 50 else f"{len(evaluation.datasets)} sets"


def _values(mean: Mean) -> Scores:
    """A failure is a gap in the figure. A zero would pass for a score."""
    return mean.scores or Scores(*[nan] * len(Scores._fields))


def _label(model: ModelName, dimension: int | None, line: Sequence[object]) -> str:
    name, failed = candidate_name(model, dimension), line.count(None)
    if not failed:
        return name
    return f"{name} (failed)" if failed == len(line) else f"{name} (failed at the gaps)"


def _place(model: ModelName) -> int:
    """A model has one colour in every figure."""
    return list(ModelName).index(model)


def _look(evaluation: Evaluation, mean: Mean) -> dict[str, Any]:
    several = len(evaluation.plan.dimensions) > 1
    return _style(evaluation.means.index(mean) if several else _place(mean.model))


def _style(place: int) -> dict[str, Any]:
    return {"color": COLOURS[place % len(COLOURS)], "marker": _MARKERS[place % len(_MARKERS)]}
