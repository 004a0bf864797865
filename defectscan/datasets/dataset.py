"""The record of a labelled table."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from defectscan.features import Floats

Labels = NDArray[np.int64]
Export = Literal["PROMISE", "MDP"]


class Dataset(NamedTuple):
    # The file's name without its suffix, and its path as the user gave it.
    name: str
    path: str
    feature_names: tuple[str, ...]
    # A missing value is NaN, so that an experiment can fill it from its training rows alone.
    features: Floats
    # 1 for defective, 0 for clean.
    labels: Labels
    # Sentences that count everything left out, filled or repaired.
    notes: tuple[str, ...] = ()
    # Which of NASA's two exports this is, where that shows.
    export: Export | None = None
