"""What the gate says. These records are the JSON of `check`, and the API's answer.

What only the reports for people need is declared in a plain base class, which JSON leaves out.
"""

from collections.abc import Sequence

from msgspec import Struct

from defectscan.model.manifest import ModelSummary
from defectscan.records import SCHEMA, Omission


class Figures(Struct, frozen=True):
    """A function on one side of the change."""

    path: str
    function: str
    # By the model, from its code alone.
    percentile: float
    branches: int
    tangle: int
    operands: int


class GrownBlock(Struct, frozen=True):
    """The block that holds most of a function's new tangle, or a row of blocks that do."""

    # Such as 'loop'. A row has the kind 'blocks'.
    kind: str
    start_line: int
    end_line: int
    tangle: int
    # Its tangle before the change, which is 0 if it is new.
    was: int


class _FindingDetails:
    # The branches that one change may add to this function.
    margin: int
    # Its fixes in the last year, if they are why that margin is low.
    fixes: int | None


class Finding(_FindingDetails, Struct, dict=True, kw_only=True):
    path: str
    function: str
    # A line that the change touched, since a pull request shows nothing on any other.
    line: int
    start_line: int
    end_line: int
    # The model's risk from the code alone, which `scan` calls `code_risk`.
    before: float | None
    after: float
    limit: float
    # None for a new function.
    was: Figures | None
    now: Figures
    block: GrownBlock | None
    reasons: list[str]
    remedy: str
    # The reason that the function's `defectscan: accept` comment gives.
    accepted: str | None


class _Judged:
    findings: list[Finding]

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.accepted is None]


class _VerdictDetails(_Judged):
    # The file at fault, for each entry of `broken`.
    broken_paths: Sequence[str] = ()
    # Whether a failure is to be shown as a warning.
    warn_only: bool = False
    # For GitHub's trial merge of a branch, the findings with that branch's paths and lines.
    on_branch: Sequence[Finding] = ()


class Verdict(_VerdictDetails, Struct, dict=True, kw_only=True):
    schema: int = SCHEMA
    passed: bool
    # The change in words, or None if there is none.
    judged: str | None
    # Why `files` is 0, if it is.
    why_not_judged: str | None = None
    files: int
    model: ModelSummary
    # How the change breaks the project's configuration or its model.
    broken: list[str]
    findings: list[Finding]
    skipped: list[Omission]
    left_out: list[Omission]
    notes: list[str]


class ReplayedCommit(_Judged, Struct, dict=True):
    commit: str
    subject: str
    passed: bool
    findings: list[Finding]
    skipped: list[Omission]
    left_out: list[Omission]


class Replay(Struct, kw_only=True):
    schema: int = SCHEMA
    commits: list[ReplayedCommit]
    blocked: int
    notes: list[str]
