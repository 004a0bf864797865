"""The weights that join the signals, and the calibrations that turn their sums into chances."""

from collections.abc import Mapping
from importlib import resources

import msgspec
import numpy as np

from defectscan.features import Floats
from defectscan.ranking.signals.registry import StageName

WEIGHTS_FILE = "ranking.json"


class Stage(msgspec.Struct, frozen=True):
    # The weight of each signal in the score.
    weights: dict[str, float]
    # The mean score in the projects that the weights were fitted to.
    usual_score: float
    # The weight of each term that turns a score into log-odds. `risks.py` makes the terms.
    calibration: dict[str, float]
    # A calibration that also weighs the project's base rate, used as far as that rate is known.
    own_rate: dict[str, float] | None = None


class FitSources(msgspec.Struct, frozen=True):
    """What the weights were fitted to."""

    extractor_version: int
    # The checksum of the bundled model that scored the functions.
    function_model: str
    snapshots: int
    # The commit of each repository, by its name.
    repositories: dict[str, str]


class Weights(msgspec.Struct, frozen=True):
    stages: dict[StageName, Stage]
    manifest: FitSources


def bundled_weights() -> Weights:
    data = (resources.files("defectscan.bundled") / WEIGHTS_FILE).read_bytes()
    return msgspec.json.decode(data, type=Weights)


def weighted_sum(weights: Mapping[str, float], columns: Mapping[str, Floats]) -> Floats:
    total: Floats = np.sum([weight * columns[name] for name, weight in weights.items()], axis=0)
    return total
