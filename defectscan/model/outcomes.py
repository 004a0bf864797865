"""What a training run has to report."""

from typing import NamedTuple

from defectscan.model.scoring import Model
from defectscan.quality import AucIntervals


class Validation(NamedTuple):
    """AUC on the project's labels, for the rankers "trained", "bundled", "lines" and "tokens"."""

    labels: int
    aucs: dict[str, float]
    intervals: AucIntervals

    @property
    def is_clearly_worse(self) -> bool:
        return self.intervals.differences["trained", "bundled"].high < 0


class Training(NamedTuple):
    model: Model
    # None without enough labels.
    validation: Validation | None
    # The labels in use. One may cover a whole file.
    defective: int
    clean: int
    # Whether the model was bent towards labels that contradict its trend.
    is_adjusted: bool

    @property
    def is_accepted(self) -> bool:
        return not (self.validation and self.validation.is_clearly_worse)
