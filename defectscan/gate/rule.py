"""When a function is risky, and when it has got worse."""

from functools import cache
from typing import NamedTuple

from defectscan.config import GateLimits
from defectscan.features import Counts, feature_matrix
from defectscan.gate.records import Bar, Pair, Risk, Source, Version
from defectscan.model.scoring import Model
from defectscan.records import TOP_LEVEL

_JOINS = frozenset(("&&", "||", "and", "or", "??", "?:"))
_EXITS = frozenset(("return", "raise", "throw", "continue", "break", "goto"))
_OPERANDS_OF_A_GUARD = 20


class _Weight(NamedTuple):
    score: float
    risk: float
    percentile: float


def branches(counts: Counts) -> int:
    return counts.cyclomatic_complexity - 1


def operands(counts: Counts) -> int:
    return counts.total_operands


def _decisions(version: Version) -> int:
    """Its branches, with each `if` counted once however many conditions it joins."""
    return branches(version.counts) - sum(token in _JOINS for token in version.tokens)


def _is_guard(before: Version, after: Version) -> bool:
    """Whether it gained one `if` of any length, or a short way out such as a check of its input."""
    exits = [sum(token in _EXITS for token in version.tokens) for version in (before, after)]
    is_short = operands(after.counts) - operands(before.counts) <= _OPERANDS_OF_A_GUARD
    return _decisions(after) - _decisions(before) <= 1 or (is_short and exits[1] > exits[0])


class Rule:
    def __init__(self, model: Model, limits: GateLimits, include_tests: bool) -> None:
        self.limits = limits
        self.usual = Bar(limits.limit, limits.branch_margin)
        self.after_fixes = Bar(
            min(limits.limit, limits.limit_after_fixes),
            min(limits.branch_margin, limits.branch_margin_after_fixes),
        )
        self._model = model
        self._include_tests = include_tests
        self._weigh = cache(self._weight)

    def bar(self, fixes: int, earlier: Source | None) -> Bar:
        """One fix says much of a small file, and little of any function in a vast one."""
        size = sum(branches(function.counts) for function in earlier.functions) if earlier else 0
        is_troubled = fixes * self.limits.branches_per_fix >= max(size, 1)
        return self.after_fixes._replace(fixes=fixes) if is_troubled else self.usual

    def is_risky(self, version: Version, bar: Bar) -> bool:
        count = branches(version.counts)
        if count < self.limits.min_branches or (
            version.function.is_test and not self._include_tests
        ):
            return False
        return (
            count >= self.limits.risky_branches
            or self._weigh(version.counts).percentile > bar.limit
        )

    def is_worse(self, pair: Pair, bar: Bar) -> bool:
        """Whether it ends up risky, and is new or has grown by more than a margin."""
        before, after = pair
        if before is None:
            return self.is_risky(after, bar)
        was = branches(before.counts), operands(before.counts)
        return (
            self.has_grown(after, *was, bar)
            and self.is_risky(after, bar)
            and not self._is_lighter(after.counts, before.counts)
            # A file with many fixes will need more, so its low margin must let a guard through.
            and (self.has_grown(after, *was, self.usual) or not _is_guard(before, after))
        )

    def has_grown(self, version: Version, from_branches: int, from_operands: int, bar: Bar) -> bool:
        """Size is counted in operands, since a formatter may add brackets, braces and commas."""
        if branches(version.counts) - from_branches > bar.branch_margin:
            return True
        # A file's top level also holds its imports, declarations and tables.
        if version.function.name == TOP_LEVEL:
            return False
        return operands(version.counts) - from_operands > self.limits.operand_margin

    def standing(self, version: Version) -> Risk:
        _, risk, percentile = self._weigh(version.counts)
        return Risk(
            path=version.source.path,
            function=version.function.name,
            risk=risk,
            percentile=percentile,
            branches=branches(version.counts),
            operands=operands(version.counts),
        )

    def _is_lighter(self, after: Counts, before: Counts) -> bool:
        """A lower score is not enough: a label raises it near one function, and growth leaves."""
        return (
            operands(after) <= operands(before)
            and self._weigh(after).score <= self._weigh(before).score
        )

    def _weight(self, counts: Counts) -> _Weight:
        features = feature_matrix([counts.without_layout()])
        scales = (self._model.score, self._model.risk, self._model.percentile)
        return _Weight(*(float(scale(features)[0]) for scale in scales))
