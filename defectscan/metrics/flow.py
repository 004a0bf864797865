"""v(g), ev(g) and iv(g), from where a function decides, calls and jumps.

Each reader notes these as ranges of token positions, so the rules are the same in every language.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple, TypeVar

Ranges = Sequence[tuple[int, int]]
Construct = tuple[int, int, int, int]
_Item = TypeVar("_Item", bound=tuple[Any, ...])
_Range = TypeVar("_Range", bound=tuple[int, ...])


class Jump(IntEnum):
    # A return or a throw.
    EXIT = 1
    BREAK = 2
    CONTINUE = 3
    GOTO = 4


class BlockKind(StrEnum):
    """What users call each kind of block."""

    IF = "if"
    LOOP = "loop"
    CATCH = "catch"
    SWITCH = "switch"
    CASE = "case"
    CONDITIONAL = "conditional expression"
    COMPREHENSION = "comprehension"
    # A case's guard, or a run of `&&` or `||`.
    CONDITION = "condition"


class Complexity(NamedTuple):
    cyclomatic: int
    essential: int
    design: int


STRAIGHT = Complexity(1, 1, 1)


@dataclass(slots=True)
class Flow:
    """Every range holds its start and not its end."""

    # A construct, and the part of it that runs whatever is decided.
    decisions: list[Construct] = field(default_factory=list)
    # Short-circuit operators, each with the end of its right operand.
    shortcuts: list[tuple[int, int]] = field(default_factory=list)
    # A condition, and the construct that tests it.
    conditions: list[Construct] = field(default_factory=list)
    loops: list[tuple[int, int]] = field(default_factory=list)
    # Where a `break` ends a case and leaves no loop: each arm of a switch.
    arms: list[tuple[int, int]] = field(default_factory=list)
    jumps: list[tuple[int, Jump]] = field(default_factory=list)
    calls: list[int] = field(default_factory=list)
    # What tangle is counted from. A decision that is noted with no kind adds to v(g) alone.
    blocks: list[tuple[int, int, BlockKind]] = field(default_factory=list)

    def branch(
        self, start: int, end: int, test: int, test_end: int, kind: BlockKind | None = BlockKind.IF
    ) -> None:
        """An `if` or a conditional expression."""
        self.decisions.append((start, end, test, test_end))
        self.conditions.append((test, test_end, start, end))
        if kind:
            self.blocks.append((start, end, kind))

    def choice(self, start: int, end: int, kind: BlockKind | None = BlockKind.CASE) -> None:
        """One way among several: a case, an arm of a match, or a catch."""
        self.decisions.append((start, end, start, start))
        if kind:
            self.blocks.append((start, end, kind))

    def switch(self, start: int, end: int) -> None:
        """A whole `switch` or `match`. Its cases decide, and each is noted as a choice."""
        self.blocks.append((start, end, BlockKind.SWITCH))

    def loop(self, start: int, end: int, test: int = 0, test_end: int = 0) -> None:
        # A call in a loop's own condition is repeated, so it depends on the loop too.
        self.choice(start, end, BlockKind.LOOP)
        self.loops.append((start, end))
        if test < test_end:
            self.conditions.append((test, test_end, start, end))

    def sort(self) -> None:
        self.decisions.sort()
        self.conditions.sort()
        for ranges in (self.shortcuts, self.loops, self.arms):
            ranges.sort()
        self.jumps.sort()
        self.calls.sort()
        self.blocks.sort()

    def moved(self, to: Callable[[int], int]) -> "Flow":
        """The same flow with each position `p` at `to(p)`."""
        return Flow(
            [(to(a), to(b), to(c), to(d)) for a, b, c, d in self.decisions],
            [(to(a), to(b)) for a, b in self.shortcuts],
            [(to(a), to(b), to(c), to(d)) for a, b, c, d in self.conditions],
            [(to(a), to(b)) for a, b in self.loops],
            [(to(a), to(b)) for a, b in self.arms],
            [(to(a), kind) for a, kind in self.jumps],
            list(map(to, self.calls)),
            [(to(a), to(b), kind) for a, b, kind in self.blocks],
        )

    def constructs(self, own: Ranges) -> list[tuple[int, int]]:
        """The range of each decision that starts in `own`."""
        decisions = [(start, end) for start, end, _, _ in within(self.decisions, own)]
        return decisions + within(self.shortcuts, own)

    def calls_in(self, own: Ranges) -> list[int]:
        calls: list[int] = []
        for start, end in own:
            calls += self.calls[bisect_left(self.calls, start) : bisect_left(self.calls, end)]
        return calls

    def complexity(self, own: Ranges) -> Complexity:
        """Of the function whose own tokens lie in `own`. The flow must be sorted."""
        decisions = within(self.decisions, own)
        shortcuts = within(self.shortcuts, own)
        if not decisions and not shortcuts:
            return STRAIGHT
        calls = self.calls_in(own)

        knots: list[int] = []
        if shortcuts:
            conditions = within(self.conditions, own)
            places = [place for place, _ in shortcuts]
            for (place, end), test in zip(shortcuts, innermost(conditions, places), strict=True):
                if test:
                    knots.append(place)
                    decisions.append((test[2], test[3], test[0], place))
                else:
                    decisions.append((place, end, place, place))
        if jumps := within(self.jumps, own):
            loops, arms = within(self.loops, own), within(self.arms, own)
            knotted, skipping = _follow(jumps, loops, arms, decisions, calls)
            knots = sorted(knots + knotted)
            calls = sorted(calls + skipping)

        cyclomatic = 1 + len(decisions)
        essential = design = 1
        if knots and cyclomatic > 2:
            # A construct cannot be collapsed while it holds one that cannot.
            left = sum([_holds(knots, start, end) for start, end, _, _ in decisions])
            essential = max(3, 1 + left) if left else 1
        if calls:
            for start, end, always, always_end in decisions:
                design += _holds(calls, always_end, end) or _holds(calls, start, always)
        return Complexity(cyclomatic, essential, design)


def _follow(
    jumps: list[tuple[int, Jump]],
    loops: Ranges,
    arms: Ranges,
    decisions: list[Construct],
    calls: list[int],
) -> tuple[list[int], list[int]]:
    """The jumps that are unstructured, and those that decide whether a call is made."""
    places = [place for place, _ in jumps]
    nowhere = [None] * len(places)
    in_loop = innermost(loops, places) if loops else nowhere
    in_arm = innermost(arms, places) if arms else nowhere
    constructs = sorted((start, end) for start, end, _, _ in decisions) if arms else []
    in_construct = innermost(constructs, places) if arms else nowhere
    last_call = calls[-1] if calls else -1
    knotted, skipping = [], []
    for (place, kind), loop, arm, construct in zip(
        jumps, in_loop, in_arm, in_construct, strict=True
    ):
        if kind is Jump.BREAK and arm and not (loop and loop[0] > arm[0]):
            is_knot = construct is not None and construct[0] > arm[0]
            skips = is_knot and _holds(calls, place, arm[1])
        elif kind is Jump.EXIT or kind is Jump.GOTO:
            is_knot = kind is Jump.GOTO or loop is not None
            skips = last_call > (loop[0] if loop else place)
        else:
            is_knot = True
            skips = loop is not None and _holds(
                calls, loop[0] if kind is Jump.BREAK else place, loop[1]
            )
        if is_knot:
            knotted.append(place)
        if skips:
            skipping.append(place)
    return knotted, skipping


def within(items: list[_Item], own: Ranges) -> list[_Item]:
    found: list[_Item] = []
    if items:
        for start, end in own:
            found += items[bisect_left(items, (start,)) : bisect_left(items, (end,))]
    return found


def _holds(places: list[int], start: int, end: int) -> bool:
    index = bisect_left(places, start)
    return index < len(places) and places[index] < end


def innermost(ranges: Sequence[_Range], places: list[int]) -> Sequence[_Range | None]:
    """For each place, the last range to start that holds it. Both come sorted."""
    found: list[_Range | None] = []
    entered: list[_Range] = []
    index, count = 0, len(ranges)
    for place in places:
        while index < count and ranges[index][0] <= place:
            entered.append(ranges[index])
            index += 1
        while entered and entered[-1][1] <= place:
            entered.pop()
        found.append(entered[-1] if entered else None)
    return found
