"""What the gate is given, and what it says."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from defectscan.features import Counts
from defectscan.model.manifest import ModelSummary
from defectscan.records import TOP_LEVEL, Detail, Function, Omission


class Source(Protocol):
    """One version of one file. Most verdicts need little of it, so each part is read on demand."""

    @property
    def path(self) -> str: ...

    @property
    def functions(self) -> Sequence[Function]: ...

    @property
    def detail(self) -> Detail: ...

    @property
    def lines(self) -> Sequence[str]: ...


class ChangedFile(NamedTuple):
    before: Source | None
    after: Source | None
    # A file that is not judged may still be where some code came from.
    judged: bool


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


class Version(NamedTuple):
    """One function, before the change or after it."""

    source: Source
    position: int

    @property
    def function(self) -> Function:
        return self.source.functions[self.position]

    @property
    def counts(self) -> Counts:
        return self.function.counts

    @property
    def size(self) -> Size:
        counts = self.counts
        return Size(counts.cyclomatic_complexity - 1, self.function.tangle, counts.total_operands)

    @property
    def with_closures(self) -> list["Version"]:
        """Itself, and the functions that are written in it."""
        outer = self.function
        if outer.name == TOP_LEVEL:
            return [self]
        return [
            Version(self.source, position)
            for position, function in enumerate(self.source.functions)
            if outer.start_line <= function.start_line and function.end_line <= outer.end_line
            if position >= self.position and function.name != TOP_LEVEL
        ]

    @property
    def tokens(self) -> tuple[str, ...]:
        return self.source.detail.tokens[self.position]

    @property
    def lines(self) -> Sequence[str]:
        return self.source.lines[self.function.start_line - 1 : self.function.end_line]


class Pair(NamedTuple):
    """A function, and what it was. With nothing before it, it is new."""

    before: Version | None
    after: Version


class Bar(NamedTuple):
    """The limit and the margin that hold for one function."""

    limit: float
    branch_margin: int
    # The function's fixes in the last year, if they are why the bar is low.
    fixes: int | None = None


class Figures(NamedTuple):
    """A function on one side of the change."""

    path: str
    function: str
    size: Size
    # By the model, from its code alone.
    risk: float
    percentile: float


class GrownBlock(NamedTuple):
    """The block that holds most of a function's new tangle, or a row of blocks that do."""

    # Such as 'loop'. A row has the kind 'blocks'.
    kind: str
    start_line: int
    end_line: int
    tangle: int
    # Its tangle before the change, which is 0 if it is new.
    was: int
    # The most tangle that one place in the function gained, not counting guards.
    most_logic: int


class Finding(NamedTuple):
    before: Figures | None
    after: Figures
    # A line that the change touched, since a pull request shows nothing on any other.
    line: int
    start_line: int
    end_line: int
    block: GrownBlock | None
    bar: Bar
    reasons: tuple[str, ...]
    remedy: str
    accepted: str | None


class Breakage(NamedTuple):
    """How a change breaks the project's configuration or its model."""

    path: str
    cause: str


class Verdict(NamedTuple):
    # The change in words, or None if there is none.
    scope: str | None
    model: ModelSummary
    files: int
    findings: tuple[Finding, ...]
    skipped: tuple[Omission, ...]
    left_out: tuple[Omission, ...]
    notes: tuple[str, ...]
    # Why no file was judged, if none was.
    why_not_judged: str | None = None
    broken: tuple[Breakage, ...] = ()

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.accepted is None]

    @property
    def passed(self) -> bool:
        return not self.failures and not self.broken


class Replayed(NamedTuple):
    commit: str
    subject: str
    verdict: Verdict


class Replay(NamedTuple):
    commits: tuple[Replayed, ...]
    notes: tuple[str, ...]

    @property
    def blocked(self) -> list[Replayed]:
        return [commit for commit in self.commits if not commit.verdict.passed]
