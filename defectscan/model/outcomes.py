"""What a training run has to report."""

from collections.abc import Mapping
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

    @property
    def is_clearly_better(self) -> bool:
        return self.intervals.differences["trained", "bundled"].low > 0

    @property
    def is_clearly_best(self) -> bool:
        rivals = self.aucs.keys() - {"trained"}
        return all(self.intervals.differences["trained", name].low > 0 for name in rivals)


class Training(NamedTuple):
    model: Model
    # None without enough labels.
    validation: Validation | None
    # The labels in use. One may cover a whole file.
    defective: int
    clean: int
    # Whether the model was bent towards labels that contradict its trend.
    is_adjusted: bool
    # Whether users' labels weigh more than mined ones.
    is_led_by_users: bool
    # The users' verdicts on present code, by each function's place among all the project's.
    judged: Mapping[int, bool] = {}

    @property
    def knows_more_than_size(self) -> bool:
        """Whether users taught the method something that held on labels which it had not seen.

        Mined labels can show that too, and still foretell later fixes worse than size does.
        """
        has_shown = self.is_adjusted or bool(self.validation and self.validation.is_clearly_best)
        return self.is_led_by_users and has_shown

    @property
    def is_accepted(self) -> bool:
        return not (self.validation and self.validation.is_clearly_worse)
