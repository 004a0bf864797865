"""What `train` prints."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from defectscan.model.manifest import METHOD_NAMES
from defectscan.model.outcomes import Validation
from defectscan.ranking.training_result import TOP, RankChange, Trained
from defectscan.report.formats.terminal import Screen, bare_table, plain, render
from defectscan.storage import PROJECT_FOLDER
from defectscan.wording import counted

_RANKERS = {
    "trained": "This model",
    "bundled": "The bundled model",
    "lines": "Lines of code",
    "tokens": "A count of tokens",
}
# A function that stays in the top is listed if it moved at least this many places.
_NOTABLE = 5


def training_table(trained: Trained, screen: Screen) -> str:
    title = f"Trained {METHOD_NAMES[trained.model.method]}."
    parts: list[RenderableType] = [title, "", _rows(trained), ""]
    if validation := trained.method.validation:
        parts += [_validation(validation), ""]
    if trained.stored:
        parts += [*_backtest(trained), *_top_changes(trained.top_changes), ""]
    return render(screen, *parts, plain(_verdict(trained), "bold"))


def _verdict(trained: Trained) -> str:
    if not trained.stored:
        return "It is worse than the bundled model on your labels, so it is not stored."
    if trained.loss_from_labels:
        return "It ranks worse, and is now in use. Check 'defectscan label list', and train again."
    if trained.improved:
        return f"It ranks better than the bundled model. Commit {PROJECT_FOLDER}/ to share it."
    if trained.method.knows_more_than_size:
        return "It now follows your labels, but that made nothing measurably better."
    return f"It made nothing measurably better. Its {PROJECT_FOLDER}/model.* need not be shared."


def _rows(trained: Trained) -> RenderableType:
    training, tuning = trained.method, trained.joining
    rows, tables = training.model.manifest.rows, training.model.manifest.tables
    table = bare_table(">Rows", "Kind", "")
    kind = "NASA's" if tables[0].bundled else "from your tables"
    table.add_row(f"{rows.nasa:,}", kind, plain(", ".join(each.name for each in tables)))
    labels = f"labels: {training.defective:,} defective, {training.clean:,} clean"
    table.add_row(f"{rows.labelled:,}", "labelled", labels if rows.labelled else "")
    table.add_row(f"{rows.unlabelled:,}", "unlabelled", f"{rows.taken_up:,} of them used")
    if tuning.years:
        years = f"in {counted(tuning.years, 'year')} of this project"
        table.add_row(f"{tuning.fixed_functions:,}", "fixed", years)
    return table


def _validation(validation: Validation) -> RenderableType:
    table = bare_table(
        f"Cross-validated on {counted(validation.labels, 'label')}", ">AUC", ">95% interval"
    )
    for name, title in _RANKERS.items():
        low, high = validation.intervals.rankers[name]
        table.add_row(title, f"{validation.aucs[name]:.3f}", f"{low:.3f} to {high:.3f}")
    return table


def _backtest(trained: Trained) -> Iterator[str]:
    if test := trained.backtest:
        unused = "" if test.has_gained else " So this project's past years are not used."
        yield (
            f"Fitted to the year before, it finds the last year's fixes with an AUC of "
            f"{test.own_auc:.3f}, against {test.shipped_auc:.3f} untrained.{unused}"
        )
    else:
        yield "Nothing is learned from past fixes, which takes over two years of them."
    if loss := trained.loss_from_labels:
        yield (
            f"With your labels the last year's AUC falls from {loss.shipped_auc:.3f} to "
            f"{loss.own_auc:.3f}. Fixes did not go where the labels point."
        )


def _top_changes(changes: Sequence[RankChange]) -> list[RenderableType]:
    if not changes:
        return [f"The top {TOP} functions are as they were."]
    new = sum(change.before > TOP for change in changes)
    shown = [
        change
        for change in changes
        if max(change.before, change.after) > TOP or abs(change.before - change.after) >= _NOTABLE
    ]
    if not shown:
        return [f"The same functions are in the top {TOP}, and none moved {_NOTABLE} places."]
    table = bare_table(">Now", ">Was", "Function")
    for change in shown:
        table.add_row(
            f"{change.after:,}", f"{change.before:,}", plain(f"{change.path}:{change.name}")
        )
    entered = f"{counted(new, 'function')} entered" if new else "The same functions are in"
    return [f"{entered} the top {TOP}.", "", table]
