"""From evidence to risks: the chance that a fix changes each file and function within a year."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Indices
from defectscan.model.formula import probability
from defectscan.ranking.calibration import calibration_for, file_terms, function_terms
from defectscan.ranking.evidence import Evidence, Signals
from defectscan.ranking.reorder import reordered
from defectscan.ranking.signals.registry import STAGES, StageName
from defectscan.ranking.signals.signal import Words
from defectscan.ranking.weights import Stage, Weights, bundled_weights, weighted_sum

# A budget's choice counts this many lines for finding a function at all. Without that it fills up
# with the smallest ones, and finds no more fixes.
_LINES_TO_OPEN = 2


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
        """How far each signal puts each one above the project's usual one, in log-odds."""
        usual = self._usual
        return {
            name: slope * (values - values[usual].sum() / max(len(usual), 1))
            for name, slope in self._slopes.items()
            for values in [self._values[name]]
        }

    def contributions(self, index: int) -> dict[str, float]:
        return {name: part.item(index) for name, part in self.parts.items()}

    def words(self, index: int, name: str) -> Words | None:
        """What one signal says of one of them, if there is something true and plain to say."""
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
    stage, members = stages[name], evidence.facts.member_rows
    scores, own_weights = _scores(evidence, name, stage, members)
    terms = function_terms(evidence, scores, stage.usual_score, files.expected_fixes)
    log_odds, slopes = _calibrated(evidence, stage, terms, own_weights)
    capped = _below_their_files(log_odds, evidence.file_of, files.log_odds)
    functions = Forecast(evidence, name, capped, slopes, np.arange(members))
    # The odds go on growing with the number of fixes, where a chance levels off.
    return Risks(files, functions, np.exp(log_odds) / (evidence.function_lines + _LINES_TO_OPEN))


def expected_fixes(log_odds: Floats) -> Floats:
    """If fixes came at a steady rate, the rate at which one comes within a year with these odds."""
    rate: Floats = np.logaddexp(0, log_odds)
    return rate


def assess_files(evidence: Evidence, stage: Stage) -> Forecast:
    name = evidence.stages[0]
    scores, weights = _scores(evidence, name, stage, evidence.members)
    terms = file_terms(evidence, scores, stage.usual_score)
    return Forecast(evidence, name, *_calibrated(evidence, stage, terms, weights), evidence.usual)


def _calibrated(
    evidence: Evidence, stage: Stage, terms: Signals, weights: dict[str, float]
) -> tuple[Floats, dict[str, float]]:
    """The log-odds, and each signal's effect on them for each unit."""
    calibration = calibration_for(evidence, stage)
    slopes = {signal: calibration["score"] * weight for signal, weight in weights.items()}
    return weighted_sum(calibration, terms), slopes


def _below_their_files(log_odds: Floats, file_of: Indices, ceilings: Floats) -> Floats:
    """Where a function would pass its file, all of that file's come down by as much."""
    highest = np.full(len(ceilings), -np.inf)
    np.maximum.at(highest, file_of, log_odds)
    # From the ceiling down, so that rounding cannot leave a function above it.
    lowered: Floats = np.minimum(highest, ceilings)[file_of] - (highest[file_of] - log_odds)
    return lowered


def _scores(
    evidence: Evidence, name: StageName, stage: Stage, members: int
) -> tuple[Floats, dict[str, float]]:
    """The scores at the shipped weights' level, and the weights that put them in order."""
    signals = evidence.signals_for(name)
    shipped = weighted_sum(stage.weights, signals)
    if not (members and (own := evidence.joining.get(name))):
        return shipped, stage.weights
    # A model from another version of defectscan may know other signals.
    weights = {signal: own.get(signal, weight) for signal, weight in stage.weights.items()}
    scores = weighted_sum(weights, signals)
    spread = scores[:members].std()
    scale = float(shipped[:members].std() / spread) if spread else 1.0
    return reordered(shipped, scores, members), {key: scale * w for key, w in weights.items()}
