"""The gate's verdict as typed records, which are also its JSON."""

import msgspec

from defectscan.gate.records import Figures, Finding, Replay, Verdict
from defectscan.model.manifest import ModelSummary
from defectscan.records import SCHEMA, Omission


class FiguresData(msgspec.Struct, frozen=True):
    path: str
    function: str
    percentile: float
    branches: int
    tangle: int
    operands: int


class BlockData(msgspec.Struct, frozen=True):
    kind: str
    start_line: int
    end_line: int
    tangle: int
    was: int


class FindingData(msgspec.Struct, frozen=True):
    path: str
    function: str
    line: int
    start_line: int
    end_line: int
    # The model's risk from the code alone, which `scan` calls `code_risk`.
    before: float | None
    after: float
    limit: float
    was: FiguresData | None
    now: FiguresData
    block: BlockData | None
    reasons: list[str]
    remedy: str
    accepted: str | None


class CheckDocument(msgspec.Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    passed: bool
    # The change in words, or None if there is none.
    judged: str | None
    # Why `files` is 0, if it is.
    why_not_judged: str | None
    files: int
    model: ModelSummary
    broken: list[str]
    findings: list[FindingData]
    skipped: list[Omission]
    left_out: list[Omission]
    notes: list[str]


class ReplayedData(msgspec.Struct, frozen=True):
    commit: str
    subject: str
    passed: bool
    findings: list[FindingData]
    skipped: list[Omission]
    left_out: list[Omission]


class ReplayDocument(msgspec.Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    commits: list[ReplayedData]
    blocked: int
    notes: list[str]


def replay_document(replay: Replay) -> ReplayDocument:
    commits = [
        ReplayedData(
            commit=commit,
            subject=subject,
            passed=verdict.passed,
            findings=[finding_data(finding) for finding in verdict.findings],
            skipped=list(verdict.skipped),
            left_out=list(verdict.left_out),
        )
        for commit, subject, verdict in replay.commits
    ]
    return ReplayDocument(commits=commits, blocked=len(replay.blocked), notes=list(replay.notes))


def document(verdict: Verdict) -> CheckDocument:
    return CheckDocument(
        passed=verdict.passed,
        judged=verdict.scope,
        why_not_judged=verdict.why_not_judged,
        files=verdict.files,
        model=verdict.model,
        broken=[fault.cause for fault in verdict.broken],
        findings=[finding_data(finding) for finding in verdict.findings],
        skipped=list(verdict.skipped),
        left_out=list(verdict.left_out),
        notes=list(verdict.notes),
    )


def finding_data(finding: Finding) -> FindingData:
    before, after = finding.before, finding.after
    return FindingData(
        path=after.path,
        function=after.function,
        line=finding.line,
        start_line=finding.start_line,
        end_line=finding.end_line,
        before=before.risk if before else None,
        after=after.risk,
        limit=finding.bar.limit,
        was=_figures(before) if before else None,
        now=_figures(after),
        block=BlockData(*finding.block[:-1]) if finding.block else None,
        reasons=list(finding.reasons),
        remedy=finding.remedy,
        accepted=finding.accepted,
    )


def _figures(figures: Figures) -> FiguresData:
    return FiguresData(figures.path, figures.function, figures.percentile, *figures.size)
