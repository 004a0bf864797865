"""From the files that a change touched to its findings."""

from collections.abc import Container, Sequence
from typing import Protocol

from defectscan.gate.findings import describe
from defectscan.gate.origins import trace
from defectscan.gate.pairing import pair_file
from defectscan.gate.records import ChangedFile, Finding, Pair, Version
from defectscan.gate.rule import Rule, branches


class Past(Protocol):
    """What git knows. It is dear to read, so it is asked only when the verdict hangs on it."""

    def fixes(self, path: str) -> int:
        """How many fixes the file had in the last year."""

    def added_lines(self, path: str) -> Container[int]:
        """The lines that the change's diff shows as added."""

    def restores(self, version: Version) -> bool:
        """Whether the file held this very function not long ago."""

    def at_merge_base(self, version: Version) -> Version | None:
        """What a function in a merge was before its branches parted."""


def judge(parents: Sequence[Sequence[ChangedFile]], rule: Rule, past: Past) -> list[Finding]:
    """`parents` holds the change as seen from each parent. The riskiest finding comes first."""
    worse = _worsened(parents[0], rule)
    if len(parents) > 1 and worse:
        worse = _worsened_by_merging(worse, parents[1:], rule, past)
    findings = []
    for pair in worse:
        fixes = None
        if rule.standing(pair.after).percentile <= rule.limits.limit:
            fixes = past.fixes(pair.after.source.path)
            if fixes < rule.limits.recent_fixes:
                continue
        if not past.restores(pair.after):
            findings.append(describe(pair, past.added_lines(pair.after.source.path), rule, fixes))
    return sorted(findings, key=lambda finding: (-finding.after.risk, finding.after, finding.line))


def _worsened(files: Sequence[ChangedFile], rule: Rule) -> list[Pair]:
    judged = {file.after for file in files if file.judged}

    def is_worse(pair: Pair) -> bool:
        return pair.after.source in judged and rule.is_worse(pair)

    # Most changes end here, with no need for tokens, for the other files, or even for the old ones.
    if not any(
        is_worse(pair) for file in files if _holds_risk(file, rule) for pair in pair_file(file)[0]
    ):
        return []
    return trace(files, is_worse)


def _holds_risk(file: ChangedFile, rule: Rule) -> bool:
    if not file.judged or file.after is None:
        return False
    return any(rule.is_risky(Version(file.after, i)) for i in range(len(file.after.functions)))


def _worsened_by_merging(
    worse: list[Pair], others: Sequence[Sequence[ChangedFile]], rule: Rule, past: Past
) -> list[Pair]:
    """What either branch brought was judged on that branch, also where both grew one function."""
    views = [{pair.after: pair.before for pair in _worsened(files, rule)} for files in others]
    left = []
    for before, after in worse:
        if not all(after in view for view in views):
            continue
        sides = [side for side in (before, *(view[after] for view in views)) if side]
        if len(sides) > 1 and (base := past.at_merge_base(after)):
            repeats = len(sides) - 1
            brought = (
                sum(branches(side.counts) for side in sides) - repeats * branches(base.counts),
                sum(side.counts.total_operands for side in sides)
                - repeats * base.counts.total_operands,
            )
            if not rule.has_grown(after, *brought):
                continue
        left.append(Pair(max(sides, key=lambda side: side.counts.tokens, default=None), after))
    return left
