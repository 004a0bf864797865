"""Saying what grew, from what to what, where, and how to pass."""

from collections.abc import Container

from defectscan.config import GateLimits
from defectscan.gate.acceptance import acceptance
from defectscan.gate.records import Bar, Finding, Pair, Risk, Version
from defectscan.gate.rule import Rule
from defectscan.wording import counted


def describe(pair: Pair, added: Container[int], rule: Rule, bar: Bar) -> Finding:
    """`added` are the lines that the change added to the function's file."""
    before = rule.standing(pair.before) if pair.before else None
    after = rule.standing(pair.after)
    reasons = [*_growth(before, after, rule.limits, bar), _height(after, rule.limits, bar)]
    if bar.fixes:
        fixes = counted(bar.fixes, "fix", "fixes")
        reasons.append(f"the gate is stricter in this file, which had {fixes} in the last year")
    accepted = acceptance(pair.after)
    remedy = _remedy(before, after, bar)
    if accepted == "":
        reasons.append("its 'defectscan: accept' comment gives no reason")
        remedy += ", or write a reason after its 'defectscan: accept'"
    return Finding(
        before=before,
        after=after,
        line=_changed_line(pair.after, added),
        start_line=pair.after.function.start_line,
        end_line=pair.after.function.end_line,
        bar=bar,
        reasons=tuple(reasons),
        remedy=remedy,
        accepted=accepted or None,
    )


def _growth(before: Risk | None, after: Risk, limits: GateLimits, bar: Bar) -> list[str]:
    if before is None:
        return [f"new, with {after.branches} branches and {after.operands} operands"]
    measures = (
        ("branches", before.branches, after.branches, bar.branch_margin),
        ("operands", before.operands, after.operands, limits.operand_margin),
    )
    reasons = [
        f"{name} grew from {old} to {new}, where one change may add {margin}"
        for name, old, new, margin in measures
        if new - old > margin
    ]
    if (before.path, before.function) != (after.path, after.function):
        reasons.append(f"compared with {before.function} in {before.path}, where its code was")
    return reasons


def _height(after: Risk, limits: GateLimits, bar: Bar) -> str:
    if after.percentile <= bar.limit:
        return f"any function of {limits.risky_branches} branches or more counts as risky"
    return f"its risk is at percentile {after.shown_percentile}, and the limit is {bar.limit:g}"


def _remedy(before: Risk | None, after: Risk, bar: Bar) -> str:
    if before is None:
        return "split it into smaller functions"
    excess = after.branches - before.branches - bar.branch_margin
    if excess > 0:
        return f"move at least {counted(excess, 'branch', 'branches')} into another function"
    return "move the added code into another function"


def _changed_line(version: Version, added: Container[int]) -> int:
    """The first line of code that the change added to the function."""
    comments = version.source.detail.comments
    commented = {n for c in comments for n in range(c.start_line, c.end_line + 1)}
    start = version.function.start_line
    lines = [n for n, text in enumerate(version.lines, start) if n in added and text.strip()]
    return min(lines, key=lambda line: (line in commented, line), default=start)
