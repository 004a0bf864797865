"""The briefing as typed records, which are also its JSON."""

import msgspec

from defectscan.gate.review.records import BriefedFunction, Briefing, Lines, RewrittenFix
from defectscan.history.dates import day_of
from defectscan.records import SCHEMA, Omission
from defectscan.report.check.data import FindingData, finding_data


class BriefedFunctionData(msgspec.Struct, frozen=True):
    path: str
    name: str
    line: int
    lines_changed: int
    new: bool
    deleted: bool
    # As of the base. A new function has no risk yet.
    risk: float | None
    fixes: int
    coverage: float | None
    # Its changed lines that no test runs.
    untested: list[Lines]
    reasons: list[str]
    rewrites_fixes: list[str]


class RewrittenFixData(msgspec.Struct, frozen=True):
    commit: str
    date: str
    subject: str
    # As the base has them.
    path: str
    function: str | None
    lines: list[Lines]


class ReviewDocument(msgspec.Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    judged: str | None
    why_not_judged: str | None
    lines_changed: int
    larger_than: float | None
    tests_changed: bool
    functions: list[BriefedFunctionData]
    rewritten_fixes: list[RewrittenFixData]
    # The gate's verdict.
    passed: bool
    broken: list[str]
    findings: list[FindingData]
    skipped: list[Omission]
    left_out: list[Omission]
    notes: list[str]


def document(briefing: Briefing) -> ReviewDocument:
    verdict = briefing.verdict
    return ReviewDocument(
        judged=verdict.scope,
        why_not_judged=verdict.why_not_judged,
        lines_changed=briefing.lines_changed,
        larger_than=briefing.larger_than,
        tests_changed=briefing.tests_changed,
        functions=[_function(function) for function in briefing.functions],
        rewritten_fixes=[_fix(fix) for fix in briefing.rewritten],
        passed=verdict.passed,
        broken=[fault.cause for fault in verdict.broken],
        findings=[finding_data(finding) for finding in verdict.findings],
        skipped=list(verdict.skipped),
        left_out=list(verdict.left_out),
        notes=list(briefing.notes),
    )


def _function(function: BriefedFunction) -> BriefedFunctionData:
    return BriefedFunctionData(
        path=function.path,
        name=function.name,
        line=function.line,
        lines_changed=function.lines_changed,
        new=function.is_new,
        deleted=function.is_deleted,
        risk=function.risk,
        fixes=function.fixes,
        coverage=function.coverage,
        untested=list(function.untested),
        reasons=list(function.reasons),
        rewrites_fixes=[fix.commit for fix in function.rewrites],
    )


def _fix(fix: RewrittenFix) -> RewrittenFixData:
    name = fix.function.name if fix.function else None
    return RewrittenFixData(
        fix.commit, day_of(fix.time), fix.subject, fix.path, name, list(fix.lines)
    )
