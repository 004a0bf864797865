"""Stage two: from a file's signals to the probability that a fix touches it within a year."""

from importlib import resources
from math import log
from typing import NamedTuple

import msgspec
import numpy as np

from defectscan.features import Floats
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.signals import Signals

WEIGHTS_FILE = "ranking.json"
# What is usual in a project is taken as if it also had this many files that are usual anywhere.
_DOUBT = 10


class Calibration(msgspec.Struct, frozen=True):
    """The log-odds: `slope` times a file's score, plus terms that a project's files all share."""

    slope: float
    # For the values of `project_terms`.
    terms: tuple[float, ...]


class Stage(msgspec.Struct, frozen=True):
    weights: dict[str, float]
    usual_score: float
    calibration: Calibration
    # Used as far as the repository's own base rate can be trusted.
    own_rate: Calibration | None = None

    def scores(self, signals: Signals) -> Floats:
        scores: Floats = np.sum([w * signals[name] for name, w in self.weights.items()], axis=0)
        return scores


class FitSources(msgspec.Struct, frozen=True):
    """What the weights were fitted to."""

    extractor_version: int
    # The checksum of the bundled model that scored the functions.
    function_model: str
    snapshots: int
    # Each one's commit.
    repositories: dict[str, str]


class Weights(msgspec.Struct, frozen=True):
    code_only: Stage
    history: Stage
    manifest: FitSources


class Odds(NamedTuple):
    log_odds: Floats
    # Each signal's effect on the log-odds, for each unit, and its mean over the usual files.
    slopes: dict[str, float]
    means: dict[str, float]

    def contributions(self, signals: Signals, index: int) -> dict[str, float]:
        """How far each signal puts one file above the project's usual file, in log-odds."""
        return {
            name: slope * (float(signals[name][index]) - self.means[name])
            for name, slope in self.slopes.items()
        }


def bundled_weights() -> Weights:
    data = (resources.files("defectscan.bundled") / WEIGHTS_FILE).read_bytes()
    return msgspec.json.decode(data, type=Weights)


def project_terms(evidence: Evidence, scores: Floats, usual_score: float) -> list[float]:
    """1, the usual score, the project's size, and its base rate where that is known."""
    size = len(evidence.usual) + _DOUBT
    usual = (float(scores[evidence.usual].sum()) + _DOUBT * usual_score) / size
    return [1, usual, log(size), *([evidence.base_rate.log_odds] if evidence.base_rate else [])]


def weigh(evidence: Evidence, weights: Weights) -> Odds:
    stage = weights.code_only if evidence.activities is None else weights.history
    scores = stage.scores(evidence.signals)
    terms = project_terms(evidence, scores, stage.usual_score)
    trust = evidence.base_rate.trust if evidence.base_rate else 0
    slope = offset = 0.0
    for calibration, share in ((stage.calibration, 1 - trust), (stage.own_rate, trust)):
        if calibration and share:
            slope += share * calibration.slope
            offset += share * sum(a * b for a, b in zip(calibration.terms, terms, strict=False))
    return Odds(
        slope * scores + offset,
        {name: slope * weight for name, weight in stage.weights.items()},
        {name: float(evidence.signals[name][evidence.usual].mean()) for name in stage.weights},
    )
