"""What `train` reports. These records are its JSON."""

from typing import Any, Self

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from defectscan.history.activity import Indices
from defectscan.model.manifest import ModelSummary
from defectscan.model.outcomes import Training, Validation
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.records import is_listed
from defectscan.ranking.risks import assess
from defectscan.ranking.tuning import Joining, LastYearTest, Tuning
from defectscan.records import SCHEMA
from defectscan.storage import MODEL_FILE

TOP = 20


class RankChange(Struct, frozen=True):
    path: str
    name: str
    line: int
    # Its place by risk among the project's functions, from 1.
    before: int
    after: int


def top_changes(before: Evidence, after: Evidence) -> list[RankChange]:
    """The functions that are in the top twenty before or after, and changed their place."""
    old, new = _places(before), _places(after)
    rows = np.flatnonzero((np.minimum(old, new) <= TOP) & (old != new))
    changes = [
        RankChange(
            after.files[after.file_of.item(row)].path,
            after.functions[row].name,
            after.functions[row].start_line,
            int(old[row]),
            int(new[row]),
        )
        for row in rows.tolist()
    ]
    return sorted(changes, key=lambda change: change.after)


def _places(evidence: Evidence) -> Indices:
    """Each function's place by risk. Those that lists leave out come after all the others."""
    is_hidden = np.array([not is_listed(function) for function in evidence.functions])
    order = np.lexsort((-assess(evidence).functions.log_odds, is_hidden))
    places: Indices = np.argsort(order) + 1
    return places


class RankerOnLabels(Struct, frozen=True):
    ranker: str
    auc: float
    # The ends of its 95% interval.
    low: float
    high: float


class JoiningFit(Struct, frozen=True):
    years: int
    fixed_functions: int
    labelled: int
    weights: Joining


class _TrainedDetails:
    """What the table needs besides. JSON leaves it out."""

    method: Training
    notes: list[str]


class Trained(_TrainedDetails, Struct, dict=True, kw_only=True):
    schema: int = SCHEMA
    model: ModelSummary
    rows: dict[str, int]
    labels: dict[str, int]
    settings: dict[str, Any]
    validation: list[RankerOnLabels] | None
    joining: JoiningFit
    backtest: LastYearTest | None
    loss_from_labels: LastYearTest | None
    # Against the model that was in use before.
    top_changes: list[RankChange]
    # Whether it beat the bundled model by more than chance could give, and lost nowhere.
    improved: bool
    stored: str | None
    warnings: list[str]

    @classmethod
    def of(cls, method: Training, tuning: Tuning, changes: list[RankChange]) -> Self:
        summary, validation = method.model.summary(), method.validation
        wins_on_labels = bool(validation and validation.is_clearly_better)
        wins_on_fixes = bool(tuning.last_year and tuning.last_year.gain.low > 0)
        has_lost = bool(tuning.loss_from_labels) or not method.is_accepted
        trained = cls(
            model=replace(summary, origin="project" if method.is_accepted else "this run"),
            rows=summary.rows,
            labels={"defective": method.defective, "clean": method.clean},
            settings=method.model.manifest.settings,
            validation=_on_labels(validation) if validation else None,
            joining=JoiningFit(
                tuning.years, tuning.fixed_functions, tuning.labelled, tuning.joining
            ),
            backtest=tuning.last_year,
            loss_from_labels=tuning.loss_from_labels,
            top_changes=changes,
            improved=(wins_on_labels or wins_on_fixes) and not has_lost,
            stored=MODEL_FILE if method.is_accepted else None,
            warnings=list(method.model.notes),
        )
        trained.method = method
        return trained


def _on_labels(validation: Validation) -> list[RankerOnLabels]:
    intervals = validation.intervals.rankers
    return [RankerOnLabels(name, auc, *intervals[name]) for name, auc in validation.aucs.items()]
