"""When a function is tangled, and when a change has made it worse."""

from collections.abc import Callable
from functools import cache, reduce
from itertools import pairwise
from typing import NamedTuple

from defectscan.change.pairs import Pair
from defectscan.change.versions import FunctionVersion
from defectscan.features import Counts, feature_matrix
from defectscan.gate.blocks import find_growth
from defectscan.gate.records import Figures
from defectscan.gate.settings import Settings
from defectscan.metrics.tangle import is_tangled, is_tangled_at
from defectscan.records import TOP_LEVEL, Function

_JOINS = frozenset(("&&", "||", "and", "or", "??", "?:"))
_EXITS = frozenset(("return", "raise", "throw", "continue", "break", "goto"))
_OPERANDS_OF_A_GUARD = 20
_STEPS_BESIDE_DATA = 10
# Growth by this share of a function's branches is too much, however it is spread.
_LARGE_SHARE = 0.25


class Size(NamedTuple):
    """What the gate counts of a function, or how much of it a change added."""

    branches: int
    tangle: int
    # Names and literals. Other tokens do not count, since a formatter adds brackets and commas.
    operands: int

    def plus(self, other: "Size") -> "Size":
        return Size(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))

    def minus(self, other: "Size") -> "Size":
        return self.plus(Size(*(-count for count in other)))


def size_of(version: FunctionVersion) -> Size:
    counts = version.counts
    return Size(counts.cyclomatic_complexity - 1, version.function.tangle, counts.total_operands)


class Bar(NamedTuple):
    """The limit and the margin that hold for one function."""

    limit: float
    branch_margin: int
    # The function's fixes in the last year, if they are why the bar is low.
    fixes: int | None = None


class _Scores(NamedTuple):
    score: float
    risk: float
    percentile: float


class Rule:
    def __init__(self, settings: Settings, includes_tests: Callable[[str], bool]) -> None:
        limits = self.limits = settings.config.gate
        self.usual = Bar(limits.limit, limits.branch_margin)
        self.after_fixes = Bar(
            min(limits.limit, limits.limit_after_fixes),
            min(limits.branch_margin, limits.branch_margin_after_fixes),
        )
        if not limits.branches_per_fix:
            self.after_fixes = self.usual
        self._settings = settings
        self._includes_tests = includes_tests
        self._score = cache(self._scores_of)

    def bar(self, function: Function, fixes: int) -> Bar:
        """One fix says much of a small function, and little of a vast one."""
        branches = function.counts.cyclomatic_complexity - 1
        is_troubled = fixes * self.limits.branches_per_fix >= max(branches, 1)
        return self.after_fixes._replace(fixes=fixes) if is_troubled else self.usual

    def room(self, function: Function, fixes: int) -> int:
        """How much tangle one change may add to the function, however it does so, and pass."""
        bar = self.bar(function, fixes)
        until_tangled = self.limits.risky_branches - 1 - function.tangle
        return bar.branch_margin if bar.limit < 100 else max(bar.branch_margin, until_tangled)

    def is_risky(self, version: FunctionVersion, bar: Bar) -> bool:
        """Whether it is tangled, or above a limit that the project has set on the model."""
        if version.function.is_test and not self._includes_tests(version.file.path):
            return False
        return is_tangled(version.function, self.limits) or (
            bar.limit < 100
            and min(size_of(version).branches, size_of(version).tangle) >= self.limits.min_branches
            and self._score(version.counts).percentile > bar.limit
        )

    def is_tangled(self, size: Size) -> bool:
        """Whether a new function of this size would fail."""
        return is_tangled_at(size.branches, size.tangle, self.limits)

    def is_worse(self, pair: Pair, bar: Bar) -> bool:
        """Whether it ends up risky, and is new or has grown by more than a margin."""
        before, after = pair
        if before is None:
            return self.is_risky(after, self.usual)
        return (
            self._has_grown(before, after, bar)
            and self.is_risky(after, bar)
            and not self._is_simpler(after.counts, before.counts)
            # A function with many fixes will need more, so its low margin must let a guard through.
            and (self._has_grown(before, after, self.usual) or not _is_guard(before, after, bar))
            and not self._is_spread_thin(before, after, bar)
        )

    def is_too_much(self, growth: Size, version: FunctionVersion, bar: Bar) -> bool:
        """Flat cases add branches and no tangle. One `if` around a body adds tangle alone."""
        if min(growth.branches, growth.tangle) > bar.branch_margin:
            return True
        # A file's top level also holds its imports, declarations and tables.
        is_table = version.function.name == TOP_LEVEL or growth.branches > bar.branch_margin
        return not is_table and growth.operands > self.limits.operand_margin

    def figures(self, version: FunctionVersion) -> Figures:
        percentile = self._score(version.counts).percentile
        return Figures(version.file.path, version.function.name, percentile, *size_of(version))

    def risk(self, version: FunctionVersion) -> float:
        return self._score(version.counts).risk

    def _has_grown(self, before: FunctionVersion, after: FunctionVersion, bar: Bar) -> bool:
        """What its own callbacks held, before they became `await` or loops, is no growth."""
        own = size_of(after).minus(size_of(before))
        if not self.is_too_much(own, after, bar):
            return False
        # Rows of data bring names and literals, and no steps.
        is_data = _steps(after) - _steps(before) <= _STEPS_BESIDE_DATA
        if is_data and min(own.branches, own.tangle) <= bar.branch_margin:
            return False
        # A loop has one branch more than the callback that it replaces.
        replaced = max(len(before.with_closures) - len(after.with_closures), 0)
        whole = _whole_size(after).minus(_whole_size(before)).minus(Size(replaced, 0, 0))
        return self.is_too_much(whole, after, bar)

    def _is_spread_thin(self, before: FunctionVersion, after: FunctionVersion, bar: Bar) -> bool:
        """In a function far larger, guards and a branch here and there are no block to move out."""
        growth = size_of(after).minus(size_of(before))
        least = min(growth.branches, growth.tangle)
        is_large = (
            least > self.usual.branch_margin and least >= _LARGE_SHARE * size_of(before).branches
        )
        if is_large or growth.operands > self.limits.operand_margin:
            return False
        found = find_growth(Pair(before, after))
        return found is None or found.most_logic <= bar.branch_margin

    def _is_simpler(self, after: Counts, before: Counts) -> bool:
        """A lower score is not enough, since a label raises the score of code like its own."""
        return (
            after.total_operands <= before.total_operands
            and self._score(after).score <= self._score(before).score
        )

    def _scores_of(self, counts: Counts) -> _Scores:
        features = feature_matrix([counts.without_layout()])
        model = self._settings.model
        scales = (model.score, model.risk, model.percentile)
        return _Scores(*(float(scale(features)[0]) for scale in scales))


def _whole_size(version: FunctionVersion) -> Size:
    return reduce(Size.plus, (size_of(part) for part in version.with_closures))


def _steps(version: FunctionVersion) -> int:
    """Roughly, its calls and assignments."""
    pairs = pairwise(version.words)
    return sum(token == "=" or (token == "(" and last.isidentifier()) for last, token in pairs)


def _is_guard(before: FunctionVersion, after: FunctionVersion, bar: Bar) -> bool:
    """Whether it gained a few `if`s of any length, or a short way out such as a check of input."""
    joins, exits = (
        sum(token in words for token in after.words) - sum(t in words for t in before.words)
        for words in (_JOINS, _EXITS)
    )
    growth = size_of(after).minus(size_of(before))
    is_way_out = growth.operands <= _OPERANDS_OF_A_GUARD and exits > 0
    return is_way_out or growth.branches - joins <= max(bar.branch_margin, 1)
