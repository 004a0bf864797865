"""From evidence to risks: the chance that a fix changes each file and function within a year.

The weighted sum of the signals is a score, which only gives an order. A second weighted sum, the
calibration, turns the score and a few figures of the whole project into the log-odds of a fix.
"""

from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Indices
from defectscan.model.formula import probability
from defectscan.ranking.code import reordered
from defectscan.ranking.evidence import Evidence, Signals
from defectscan.ranking.signals.registry import STAGES, StageName
from defectscan.ranking.signals.signal import Words
from defectscan.ranking.weights import Stage, Weights, bundled_weights, weighted_sum

# A budget charges each function this many lines for opening it. Without that it fills up with the
# smallest functions, and finds no more fixes.
_LINES_TO_OPEN = 2
# A project's mean score is taken as if it also had this many average files, or functions, so that
# the mean of a tiny project stays near that of other projects.
_PRIOR_COUNT = 10


class Forecast:
    """The risks of all files by their index, or of all functions by their row, and their causes."""

    def __init__(
        self,
        evidence: Evidence,
        stage: StageName,
        log_odds: Floats,
        slopes: dict[str, float],
        usual: Indices,
    ) -> None:
        self.log_odds = log_odds
        self.risks = probability(log_odds)
        self.expected_fixes = expected_fixes(log_odds)
        self._facts, self._values = evidence.facts, evidence.signals_for(stage)
        self._signals = {signal.name: signal for signal in STAGES[stage]}
        self._slopes, self._usual = slopes, usual

    @cached_property
    def parts(self) -> dict[str, Floats]:
        """How far each signal lifts each file or function above the average, in log-odds."""
        usual = self._usual
        return {
            name: slope * (values - values[usual].sum() / max(len(usual), 1))
            for name, slope in self._slopes.items()
            for values in [self._values[name]]
        }

    def contributions(self, index: int) -> dict[str, float]:
        return {name: part.item(index) for name, part in self.parts.items()}

    def words(self, index: int, name: str) -> Words | None:
        """What one signal says about one file or function, if it has anything to say."""
        signal = self._signals.get(name)
        return signal.words(self._facts, index) if signal else None


class Risks(NamedTuple):
    files: Forecast
    functions: Forecast
    # For each function, its odds of a fix for each of its lines. A budget goes by it.
    worth: Floats


def assess(evidence: Evidence, weights: Weights | None = None) -> Risks:
    stages = (weights or bundled_weights()).stages
    of_files, name = evidence.stages
    files = assess_files(evidence, stages[of_files])
    stage, own_rows = stages[name], evidence.facts.own_functions
    scores, own_weights = _scores(evidence, name, stage, own_rows)
    terms = function_terms(evidence, scores, stage.usual_score, files.expected_fixes)
    log_odds, slopes = _calibrated(evidence, stage, terms, own_weights)
    capped = _below_their_files(log_odds, evidence.file_of, files.log_odds)
    functions = Forecast(evidence, name, capped, slopes, np.arange(own_rows))
    # The odds go on growing with the number of fixes, where a chance levels off.
    return Risks(files, functions, np.exp(log_odds) / (evidence.function_lines + _LINES_TO_OPEN))


def expected_fixes(log_odds: Floats) -> Floats:
    """If fixes came at a steady rate, the rate at which one comes within a year with these odds."""
    rate: Floats = np.logaddexp(0, log_odds)
    return rate


def assess_files(evidence: Evidence, stage: Stage) -> Forecast:
    name = evidence.stages[0]
    scores, weights = _scores(evidence, name, stage, evidence.own_files)
    terms = file_terms(evidence, scores, stage.usual_score)
    return Forecast(evidence, name, *_calibrated(evidence, stage, terms, weights), evidence.usual)


def _calibrated(
    evidence: Evidence, stage: Stage, terms: Signals, weights: dict[str, float]
) -> tuple[Floats, dict[str, float]]:
    """The log-odds, and how much one unit of each signal adds to them."""
    calibration = calibration_for(evidence, stage)
    slopes = {signal: calibration["score"] * weight for signal, weight in weights.items()}
    return weighted_sum(calibration, terms), slopes


def _below_their_files(log_odds: Floats, file_of: Indices, ceilings: Floats) -> Floats:
    """Where a function would be riskier than its file, lower all that file's functions alike."""
    highest = np.full(len(ceilings), -np.inf)
    np.maximum.at(highest, file_of, log_odds)
    # From the ceiling down, so that rounding cannot leave a function above it.
    lowered: Floats = np.minimum(highest, ceilings)[file_of] - (highest[file_of] - log_odds)
    return lowered


def _scores(
    evidence: Evidence, name: StageName, stage: Stage, own_rows: int
) -> tuple[Floats, dict[str, float]]:
    """The scores, and the weights behind their order: the project's if any, else the shipped."""
    signals = evidence.signals_for(name)
    shipped = weighted_sum(stage.weights, signals)
    if not (own_rows and (own := evidence.joining.get(name))):
        return shipped, stage.weights
    # A model from another version of defectscan may know other signals.
    weights = {signal: own.get(signal, weight) for signal, weight in stage.weights.items()}
    scores = weighted_sum(weights, signals)
    spread = scores[:own_rows].std()
    scale = float(shipped[:own_rows].std() / spread) if spread else 1.0
    return reordered(shipped, scores, own_rows), {key: scale * w for key, w in weights.items()}


def file_terms(evidence: Evidence, scores: Floats, usual_score: float) -> Signals:
    size = len(evidence.usual) + _PRIOR_COUNT
    usual = (scores[evidence.usual].sum() + _PRIOR_COUNT * usual_score) / size
    return _terms(evidence, scores, usual_score=usual, project_size=log(size))


def function_terms(
    evidence: Evidence, scores: Floats, usual_score: float, file_fixes: Floats
) -> Signals:
    """`file_fixes` are the fixes that each file's risk expects. They set the functions' level."""
    own = scores[: evidence.facts.own_functions]
    # Fixes grow as the exponential of a score, so that is what is averaged.
    usual = np.logaddexp.reduce(own, initial=usual_score + log(_PRIOR_COUNT)) - log(
        len(own) + _PRIOR_COUNT
    )
    fixes_each = log(file_fixes[: evidence.own_files].sum() / max(len(own), 1))
    return _terms(evidence, scores, usual_score=usual, fixes_a_function=fixes_each)


def calibration_for(evidence: Evidence, stage: Stage) -> dict[str, float]:
    """The stage's two calibrations, mixed by how far the project's own rate of fixes is known."""
    if not (evidence.base_rate and stage.own_rate):
        return stage.calibration
    trust = evidence.base_rate.trust
    return {
        name: trust * weight + (1 - trust) * stage.calibration.get(name, 0)
        for name, weight in stage.own_rate.items()
    }


def _terms(evidence: Evidence, scores: Floats, **shared: float) -> Signals:
    """The calibration's inputs: the score of each row, and figures that all rows share."""
    if evidence.base_rate:
        shared["base_rate"] = evidence.base_rate.log_odds
    columns = {name: np.full(len(scores), value) for name, value in shared.items()}
    return {"score": scores, "constant": np.ones(len(scores)), **columns}
