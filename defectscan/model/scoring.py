"""A model that is ready to score functions, with numpy alone."""

from typing import Literal, NamedTuple

import numpy as np

from defectscan.features import Floats
from defectscan.model.formula import Formula, probability
from defectscan.model.manifest import Manifest, ModelSummary, summarise

Origin = Literal["bundled", "project", "this run"]


class Model(NamedTuple):
    """Each method takes a `feature_matrix`, and gives one number for each of its rows."""

    manifest: Manifest
    origin: Origin
    formula: Formula
    # The scores of NASA's functions without their layout, ascending.
    reference: Floats
    # What a user should be told whenever this model is used.
    notes: tuple[str, ...] = ()

    @property
    def joining(self) -> dict[str, dict[str, float]]:
        """The weights that take the place of the ranking's shipped ones: stage, then signal."""
        return self.manifest.joining

    def score(self, features: Floats) -> Floats:
        """The log-odds of a defect. Unlike the risk, it never saturates."""
        return self.formula.log_odds(features)

    def risk(self, features: Floats) -> Floats:
        """The probability of a defect."""
        return probability(self.score(features))

    def percentile(self, features: Floats) -> Floats:
        """The share of NASA's functions that score lower, from 0 to 100."""
        levels, sizes = np.unique(self.reference, return_counts=True)
        shares = 100 * (np.cumsum(sizes) - sizes / 2) / len(self.reference)
        percentiles: Floats = np.interp(self.score(features), levels, shares, left=0, right=100)
        return percentiles

    def summary(self) -> ModelSummary:
        return summarise(self.manifest, self.origin)
