"""When a function is risky, and when it has got worse."""

from functools import cache
from typing import NamedTuple

from defectscan.config import GateLimits
from defectscan.features import Counts, feature_matrix
from defectscan.gate.records import Pair, Standing, Version
from defectscan.model.scoring import Model
from defectscan.records import TOP_LEVEL


class _Weight(NamedTuple):
    score: float
    risk: float
    percentile: float


def branches(counts: Counts) -> int:
    return counts.cyclomatic_complexity - 1


class Rule:
    def __init__(self, model: Model, limits: GateLimits, include_tests: bool) -> None:
        self.limits = limits
        self.lower_limit = min(limits.limit, limits.limit_after_fixes)
        self._model = model
        self._include_tests = include_tests
        self._weigh = cache(self._weigh)  # type: ignore[method-assign]

    def is_risky(self, version: Version) -> bool:
        """Whether it is above the lower limit. The file's fixes say if that one applies."""
        return (
            branches(version.counts) >= self.limits.min_branches
            and (self._include_tests or not version.function.is_test)
            and self._weigh(version.counts).percentile > self.lower_limit
        )

    def is_worse(self, pair: Pair) -> bool:
        """Whether it ends up risky, and is new or has grown by more than a margin."""
        before, after = pair
        if before is None:
            return self.is_risky(after)
        return (
            self.has_grown(after, branches(before.counts), before.counts.total_operands)
            and self.is_risky(after)
            and self._weigh(after.counts).score > self._weigh(before.counts).score
        )

    def has_grown(self, version: Version, from_branches: int, from_operands: int) -> bool:
        """Size is counted in operands, since a formatter may add brackets, braces and commas."""
        if branches(version.counts) - from_branches > self.limits.branch_margin:
            return True
        # A file's top level also holds its imports, declarations and tables.
        if version.function.name == TOP_LEVEL:
            return False
        return version.counts.total_operands - from_operands > self.limits.operand_margin

    def standing(self, version: Version) -> Standing:
        _, risk, percentile = self._weigh(version.counts)
        return Standing(
            path=version.source.path,
            function=version.function.name,
            risk=risk,
            percentile=percentile,
            branches=branches(version.counts),
            operands=version.counts.total_operands,
        )

    def _weigh(self, counts: Counts) -> _Weight:
        features = feature_matrix([counts.without_layout()])
        scales = (self._model.score, self._model.risk, self._model.percentile)
        return _Weight(*(float(scale(features)[0]) for scale in scales))
