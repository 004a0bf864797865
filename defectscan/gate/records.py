"""What the gate is given, and what it says."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from defectscan.features import Counts
from defectscan.records import Detail, Function, Omission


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
    """The limit and the margin that hold in one file."""

    limit: float
    branch_margin: int
    # The file's fixes in the last year, if they are why the bar is low.
    fixes: int | None = None


class Risk(NamedTuple):
    """A function's figures on one side of the change."""

    path: str
    function: str
    risk: float
    percentile: float
    branches: int
    operands: int

    @property
    def shown_percentile(self) -> str:
        """Rounded up, so that it never reads as equal to a limit that it exceeds."""
        return f"{math.ceil(self.percentile * 10) / 10:g}"


class Finding(NamedTuple):
    before: Risk | None
    after: Risk
    # A line that the change touched, since a pull request shows nothing on any other.
    line: int
    start_line: int
    end_line: int
    bar: Bar
    reasons: tuple[str, ...]
    remedy: str
    accepted: str | None


class Verdict(NamedTuple):
    # What was judged, in words, or why nothing was.
    scope: str
    model: Mapping[str, object]
    files: int
    findings: tuple[Finding, ...]
    skipped: tuple[Omission, ...]
    left_out: tuple[Omission, ...]
    notes: tuple[str, ...]
    # False where no change could be found to judge.
    judged: bool = True

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.accepted is None]

    @property
    def passed(self) -> bool:
        return not self.failures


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
