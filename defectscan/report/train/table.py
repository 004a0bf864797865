"""What `train` prints."""

from typing import TYPE_CHECKING, Any

from defectscan.model.manifest import METHOD_NAMES
from defectscan.model.outcomes import Training, Validation
from defectscan.model.store import MODEL_FILE
from defectscan.report.formats.machine import render_json
from defectscan.report.formats.terminal import Screen, bare_table, plain, render
from defectscan.storage import PROJECT_FOLDER
from defectscan.wording import counted

if TYPE_CHECKING:
    from rich.console import RenderableType

_RANKERS = {
    "trained": "This model",
    "bundled": "The bundled model",
    "lines": "Lines of code",
    "tokens": "A count of tokens",
}


def render_training_json(training: Training) -> str:
    summary, validation = training.model.summary(), training.validation
    return render_json(
        {
            "model": summary | {"origin": "project" if training.is_accepted else "this run"},
            "rows": summary["rows"],
            "labels": {"defective": training.defective, "clean": training.clean},
            "settings": training.model.manifest.settings,
            "validation": validation and [_result(validation, name) for name in _RANKERS],
            "stored": MODEL_FILE if training.is_accepted else None,
            "warnings": training.model.notes,
        }
    )


def render_training(training: Training, screen: Screen) -> str:
    manifest = training.model.manifest
    rows, tables = manifest.rows, manifest.tables
    table = bare_table(">Rows", "Kind", "")
    kind = "NASA's" if tables[0].bundled else "from your tables"
    table.add_row(f"{rows.nasa:,}", kind, plain(", ".join(each.name for each in tables)))
    labels = f"labels: {training.defective:,} defective, {training.clean:,} clean"
    table.add_row(f"{rows.labelled:,}", "labelled", labels if rows.labelled else "")
    table.add_row(f"{rows.unlabelled:,}", "unlabelled", f"{rows.taken_up:,} taken up")
    parts: list[RenderableType] = [f"Trained {METHOD_NAMES[manifest.method]}.", "", table, ""]
    if training.validation:
        parts += _validation(training.validation)
    else:
        parts.append(
            "With 5 defective and 5 clean labels, training also measures the model. "
            "Get some with 'defectscan label suggest' or 'defectscan label mine'."
        )
    if not training.is_accepted:
        ending = "So the new model is not stored, and the one in use stays."
    else:
        ending = f"Stored the model in {PROJECT_FOLDER}/. Commit that folder to share it."
        if training.is_adjusted:
            parts.append(
                "Your labels depart from the usual trend, and code like them follows them."
            )
    return render(screen, *parts, "", ending)


def _result(validation: Validation, name: str) -> dict[str, Any]:
    low, high = validation.intervals.rankers[name]
    return {"ranker": name, "auc": validation.aucs[name], "low": low, "high": high}


def _validation(validation: Validation) -> list["RenderableType"]:
    table = bare_table(
        f"Cross-validated on {counted(validation.labels, 'label')}", ">AUC", ">95% interval"
    )
    for name, title in _RANKERS.items():
        low, high = validation.intervals.rankers[name]
        table.add_row(title, f"{validation.aucs[name]:.3f}", f"{low:.3f} to {high:.3f}")
    verdicts = []
    for name in ("bundled", "lines", "tokens"):
        low, high = validation.intervals.differences["trained", name]
        verdict = "better than" if low > 0 else "worse than" if high < 0 else "level with"
        verdicts.append(f"{verdict} {_RANKERS[name].lower()}")
    return [table, "", f"On these labels it is {', '.join(verdicts[:-1])}, and {verdicts[-1]}."]
