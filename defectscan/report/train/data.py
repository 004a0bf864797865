"""What `train --format json` prints."""

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from defectscan.model.outcomes import Validation
from defectscan.model.store import MODEL_FILE
from defectscan.report.formats.machine import render_json

if TYPE_CHECKING:
    from defectscan.ranking.training import Trained
    from defectscan.ranking.tuning import LastYearTest


def render_training_json(trained: "Trained") -> str:
    training, tuning = trained.method, trained.tuning
    summary, validation = training.model.summary(), training.validation
    return render_json(
        {
            "model": replace(summary, origin="project" if training.is_accepted else "this run"),
            "rows": summary.rows,
            "labels": {"defective": training.defective, "clean": training.clean},
            "settings": training.model.manifest.settings,
            "validation": validation and [_result(validation, name) for name in validation.aucs],
            "joining": {
                "years": tuning.years,
                "fixed_functions": tuning.fixed_functions,
                "labelled": tuning.labelled,
                "weights": tuning.joining,
            },
            "backtest": tuning.last_year and _backtest(tuning.last_year),
            "loss_from_labels": tuning.loss_from_labels and _backtest(tuning.loss_from_labels),
            "top_changes": [change._asdict() for change in trained.top_changes],
            "stored": MODEL_FILE if training.is_accepted else None,
            "warnings": training.model.notes,
        }
    )


def _result(validation: Validation, name: str) -> dict[str, Any]:
    low, high = validation.intervals.rankers[name]
    return {"ranker": name, "auc": validation.aucs[name], "low": low, "high": high}


def _backtest(test: "LastYearTest") -> dict[str, Any]:
    return test._asdict() | {"gain": test.gain._asdict()}
