"""What `train` prints."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from defectscan.model.manifest import METHOD_NAMES
from defectscan.model.outcomes import Validation
from defectscan.ranking.gains import TOP, RankChange
from defectscan.report.formats.terminal import Screen, bare_table, plain, render
from defectscan.storage import PROJECT_FOLDER
from defectscan.wording import counted

if TYPE_CHECKING:
    from rich.console import RenderableType

    from defectscan.ranking.training import Trained
    from defectscan.ranking.tuning import LastYearTest, Tuning

_RANKERS = {
    "trained": "This model",
    "bundled": "The bundled model",
    "lines": "Lines of code",
    "tokens": "A count of tokens",
}
# A function that stays in the top is listed if it moved at least this many places.
_NOTABLE = 5


def render_training(trained: "Trained", screen: Screen) -> str:
    training = trained.method
    title = f"Trained {METHOD_NAMES[training.model.manifest.method]}."
    parts: list[RenderableType] = [title, "", _rows(trained), ""]
    if training.validation:
        parts += _validation(training.validation)
    else:
        parts.append(
            "With 5 defective and 5 clean labels, training also measures the model on them. "
            "Get some with 'defectscan label suggest'."
        )
    if not training.is_accepted:
        return render(
            screen, *parts, "", "So the new model is not stored, and the one in use stays."
        )
    if trained.tuning.trusts_the_method:
        parts.append("Your labels say more than size does, so code like them now follows them.")
    if training.clean and not training.defective:
        parts.append("Clean labels alone teach next to nothing. Label some defective code too.")
    backtest = _backtest(trained.tuning, bool(training.clean + training.defective))
    parts += ["", *backtest, "", *_top_changes(trained.top_changes)]
    ending = f"Stored the model in {PROJECT_FOLDER}/. Commit that folder to share it."
    return render(screen, *parts, "", ending)


def _rows(trained: "Trained") -> "RenderableType":
    training, tuning = trained.method, trained.tuning
    rows, tables = training.model.manifest.rows, training.model.manifest.tables
    table = bare_table(">Rows", "Kind", "")
    kind = "NASA's" if tables[0].bundled else "from your tables"
    table.add_row(f"{rows.nasa:,}", kind, plain(", ".join(each.name for each in tables)))
    labels = f"labels: {training.defective:,} defective, {training.clean:,} clean"
    table.add_row(f"{rows.labelled:,}", "labelled", labels if rows.labelled else "")
    table.add_row(f"{rows.unlabelled:,}", "unlabelled", f"{rows.taken_up:,} taken up")
    if tuning.years:
        years = f"in {counted(tuning.years, 'year')} of this project"
        table.add_row(f"{tuning.fixed_functions:,}", "fixed", years)
    return table


def _validation(validation: Validation) -> list["RenderableType"]:
    table = bare_table(
        f"Cross-validated on {counted(validation.labels, 'label')}", ">AUC", ">95% interval"
    )
    verdicts = []
    for name, title in _RANKERS.items():
        low, high = validation.intervals.rankers[name]
        table.add_row(title, f"{validation.aucs[name]:.3f}", f"{low:.3f} to {high:.3f}")
        if name != "trained":
            low, high = validation.intervals.differences["trained", name]
            verdict = "better than" if low > 0 else "worse than" if high < 0 else "level with"
            verdicts.append(f"{verdict} {title.lower()}")
    return [table, "", f"On these labels it is {', '.join(verdicts[:-1])}, and {verdicts[-1]}."]


def _backtest(tuning: "Tuning", has_labels: bool) -> list[str]:
    lines = [_without_labels(tuning.last_year, has_labels)]
    if loss := tuning.loss_from_labels:
        lines.append(
            f"With your labels the backtest got worse: the last year's AUC falls from "
            f"{loss.shipped_auc:.3f} to {loss.own_auc:.3f}. Fixes did not go where the labels "
            "point. Check them with 'defectscan label list' before you commit this model."
        )
    return lines


def _without_labels(test: "LastYearTest | None", has_labels: bool) -> str:
    if test is None:
        return (
            "No backtest, so nothing is learned from past fixes. That takes more than two years "
            "of history, with a fix in the year before last, and 5 functions fixed in the last."
        )
    if test.gain.low > 0:
        verdict = "got better"
    elif test.has_gained:
        verdict = "rose, by no more than chance could give"
    else:
        change = "got worse" if test.is_clearly_worse else "got no better"
        verdict = f"{change}, so this project's past years are not used"
    return (
        f"{'Without your labels, the' if has_labels else 'The'} backtest {verdict}. Fitted to the "
        f"year before, the ranking finds the last year's "
        f"{counted(test.fixed_functions, 'fixed function')} with an AUC of {test.own_auc:.3f}, "
        f"against {test.shipped_auc:.3f} untrained."
    )


def _top_changes(changes: Sequence[RankChange]) -> list["RenderableType"]:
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
