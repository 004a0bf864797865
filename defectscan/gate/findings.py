"""Saying what grew, from what to what, where, and how to pass."""

from defectscan.config import GateLimits
from defectscan.gate.acceptance import acceptance
from defectscan.gate.records import Finding, Pair, Source, Standing
from defectscan.gate.rule import Rule


def describe(pair: Pair, earlier: Source | None, rule: Rule, fixes: int | None) -> Finding:
    """`earlier` is the file as it was. `fixes` is given where they lowered the limit."""
    before = rule.standing(pair.before) if pair.before else None
    after = rule.standing(pair.after)
    limit = rule.limits.limit if fixes is None else rule.lower_limit
    reasons = [*_growth(before, after, rule.limits), _height(after, limit, fixes)]
    accepted = acceptance(pair.after)
    remedy = _remedy(before, after, rule.limits)
    if accepted == "":
        reasons.append("its 'defectscan: accept' comment gives no reason")
        remedy += ", or write a reason after its 'defectscan: accept'"
    return Finding(
        before=before,
        after=after,
        line=_changed_line(pair, earlier),
        start_line=pair.after.function.start_line,
        end_line=pair.after.function.end_line,
        limit=limit,
        fixes=fixes,
        reasons=tuple(reasons),
        remedy=remedy,
        accepted=accepted or None,
    )


def _growth(before: Standing | None, after: Standing, limits: GateLimits) -> list[str]:
    if before is None:
        return [f"new, with {after.branches} branches and {after.operands} operands"]
    measures = (
        ("branches", before.branches, after.branches, limits.branch_margin),
        ("operands", before.operands, after.operands, limits.operand_margin),
    )
    reasons = [
        f"{name} grew from {old} to {new}, and the margin is {margin}"
        for name, old, new, margin in measures
        if new - old > margin
    ]
    if (before.path, before.function) != (after.path, after.function):
        reasons.append(f"compared with {before.function} in {before.path}, where its code was")
    return reasons


def _height(after: Standing, limit: float, fixes: int | None) -> str:
    reason = f"its risk is at percentile {after.shown_percentile}, and the limit is {limit:g}"
    if fixes is None:
        return reason
    return f"{reason} in a file with {fixes} fix{'es' * (fixes != 1)} in the last year"


def _remedy(before: Standing | None, after: Standing, limits: GateLimits) -> str:
    if before is None:
        return "split it into smaller functions"
    excess = after.branches - before.branches - limits.branch_margin
    if excess > 0:
        return f"move at least {excess} branch{'es' * (excess != 1)} into another function"
    return "move the added code into another function"


def _changed_line(pair: Pair, earlier: Source | None) -> int:
    """A line of code that any diff shows as added, since the file did not hold it before."""
    function, source = pair.after.function, pair.after.source
    if earlier is None:
        return function.start_line
    numbered = list(enumerate(pair.after.lines, function.start_line))
    commented = {n for c in source.detail.comments for n in range(c.start_line, c.end_line + 1)}
    held = set(earlier.lines)
    fresh = [n for n, text in numbered if text not in held and text.strip()]
    if fresh:
        return next((n for n in fresh if n not in commented), fresh[0])
    # Every added line repeats an old one, so take the place where the two versions part.
    old = pair.before.lines if pair.before and pair.before.source is earlier else ()
    parting = (n for (n, text), was in zip(numbered, old, strict=False) if text != was)
    return next(parting, function.start_line)
