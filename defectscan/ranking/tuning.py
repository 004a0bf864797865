"""A project's own weights for the signals, fitted to its last years and to its labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from defectscan.model.outcomes import Training
from defectscan.quality import auc, grouped_auc_intervals
from defectscan.ranking.evidence import Evidence, Signals
from defectscan.ranking.fit import FEWEST_FIXED, Examples, Year, examples_of, fit_from_shipped
from defectscan.ranking.risks import assess
from defectscan.ranking.signals.registry import StageName
from defectscan.ranking.weights import Weights

# The weights that join the signals into one score, by stage and by signal.
Joining = dict[str, dict[str, float]]

YEARS = 2
# The shipped weights count as much as this many fixed files or functions of the project's own.
SHIPPED_WORTH = 300
# The signals that say how much code there is. A well-trained model's score can take their place.
_SIZES = ("size", "vocabulary")
_CODE = "code"


class Gain(Struct, frozen=True):
    """The ends of a 95% interval."""

    low: float
    high: float


class LastYearTest(Struct, frozen=True):
    """The last year's functions, ranked by the project's own weights and by the shipped ones."""

    fixed_functions: int
    shipped_auc: float
    own_auc: float
    # How far `own_auc` lies above `shipped_auc`.
    gain: Gain

    @property
    def has_gained(self) -> bool:
        return self.own_auc > self.shipped_auc

    @property
    def is_clearly_worse(self) -> bool:
        return self.gain.high < 0


class Tuning(NamedTuple):
    # Empty where there was nothing to learn from.
    joining: Joining
    # What the weights were fitted to: years, the functions fixed in them, and labelled functions.
    years: int
    fixed_functions: int
    labelled: int
    last_year: LastYearTest | None
    # The last year under the whole trained model, if its labels clearly make that worse.
    loss_from_labels: LastYearTest | None = None


def tune(shipped: Weights, years: Sequence[Year], now: Evidence, training: Training) -> Tuning:
    """`years` are newest first. `now` is the project's present, under the trained method."""
    last_year = _try_on_last_year(shipped, years)
    if not (last_year and last_year.has_gained):
        years = ()
    years = [year for year in years if year.outcome.function_fixes.any()]
    joining = _fit_joining(shipped, years, now, training.judged)
    labelled = len(training.judged) if any(training.judged.values()) else 0
    if training.knows_more_than_size:
        joining = _trusting_the_method(joining, shipped, now)
    fixed = sum(int(np.count_nonzero(year.outcome.function_fixes)) for year in years)
    return Tuning(joining, len(years), fixed, labelled, last_year)


def _fit_joining(
    shipped: Weights, years: Sequence[Year], now: Evidence, judged: Mapping[int, bool]
) -> Joining:
    joining: Joining = {}
    for stage in now.stages:
        examples = [examples_of(stage, year.evidence, year.outcome) for year in years]
        if stage == now.stages[1]:
            examples.append(_labelled_examples(_of_the_code(now), judged))
        if any(each.has_both for each in examples):
            start = shipped.stages[stage].weights
            joining[stage] = fit_from_shipped(start, examples, SHIPPED_WORTH)
    return joining


def _try_on_last_year(shipped: Weights, years: Sequence[Year]) -> LastYearTest | None:
    """Fit to the earlier years, and judge on the last. Labels may know that year: none is used."""
    if len(years) < 2:
        return None
    joining = _fit_joining(shipped, years[1:], years[0].evidence, {})
    own = years[0].evidence._replace(joining=joining)
    return compare_on(years[0], own, shipped) if joining else None


def compare_on(year: Year, own: Evidence, shipped: Weights) -> LastYearTest | None:
    """`own` is that year's evidence under what the project has learned."""
    fixed = year.outcome.function_fixes > 0
    if min(fixed.sum(), (~fixed).sum()) < FEWEST_FIXED:
        return None
    scores = {
        name: assess(evidence, shipped).functions.log_odds
        for name, evidence in (("shipped", year.evidence), ("own", own))
    }
    gain = grouped_auc_intervals(fixed, scores, own.file_of).differences["own", "shipped"]
    return LastYearTest(
        int(fixed.sum()), auc(fixed, scores["shipped"]), auc(fixed, scores["own"]), Gain(*gain)
    )


def _trusting_the_method(joining: Joining, shipped: Weights, now: Evidence) -> Joining:
    """The same weights, but the method's score takes over all that size had.

    Otherwise size would go on lifting the large functions that the labels call clean.
    """
    trusting = dict(joining)
    stages: list[StageName] = [*now.stages, *now.without_history().stages]
    for stage in dict.fromkeys(stages):
        weights, signals = joining.get(stage, shipped.stages[stage].weights), now.signals_for(stage)
        sizes = [name for name in _SIZES if name in weights]
        if spread := signals[_CODE].std():
            taken_over = np.sum([weights[name] * signals[name] for name in sizes], axis=0).std()
            code = round(weights[_CODE] + float(taken_over / spread), 4)
            trusting[stage] = weights | dict.fromkeys(sizes, 0.0) | {_CODE: code}
    return trusting


def _of_the_code(now: Evidence) -> Signals:
    """The signals, with history's set to zero. People label what they remember being fixed."""
    by_code = now.without_history().function_signals
    return {name: by_code.get(name, 0 * values) for name, values in now.function_signals.items()}


def _labelled_examples(signals: Signals, judged: Mapping[int, bool]) -> Examples:
    """If every label says defective, all the unlabelled functions stand in as the clean ones."""
    rows = sorted(judged)
    if judged and all(judged.values()):
        return Examples(signals, np.isin(np.arange(len(signals[_CODE])), rows))
    defective = np.array([judged[row] for row in rows], dtype=np.bool_)
    return Examples({name: values[rows] for name, values in signals.items()}, defective)
