"""From the files that a change touched to its findings."""

from collections.abc import Container, Mapping, Sequence
from typing import Protocol

from defectscan.gate.findings import describe
from defectscan.gate.origins import trace
from defectscan.gate.pairing import pair_file
from defectscan.gate.records import Bar, ChangedFile, Finding, Pair, Version
from defectscan.gate.rule import Rule
from defectscan.records import TOP_LEVEL


class PastReader(Protocol):
    """What git knows. It is dear to read, so it is asked only when the verdict hangs on it."""

    def fixes(self, version: Version) -> int:
        """How many fixes a function had in the year before the change."""

    def added_lines(self, path: str) -> Container[int]:
        """The lines that the change's diff shows as added."""

    def restores(self, version: Version) -> bool:
        """Whether the file held this very function not long ago."""

    def at_merge_base(self, version: Version) -> Version | None:
        """What a function in a merge was before its branches parted."""


def judge(parents: Sequence[Sequence[ChangedFile]], rule: Rule, past: PastReader) -> list[Finding]:
    """`parents` holds the change as seen from each parent. The most tangled finding comes first."""
    bench = _Bench(parents[0], rule, past)
    worse = bench.worsened(parents[0])
    if len(parents) > 1 and worse:
        views = [{pair.after: pair.before for pair in bench.worsened(view)} for view in parents[1:]]
        worse = [found for pair in worse if (found := bench.in_merge(pair, views))]
    findings = [
        describe(pair, past.added_lines(pair.after.source.path), rule, bench.bar(pair))
        for pair in worse
        if not past.restores(pair.after)
    ]
    return sorted(findings, key=lambda finding: (-finding.after.size.tangle, finding.after))


class _Bench:
    def __init__(self, files: Sequence[ChangedFile], rule: Rule, past: PastReader) -> None:
        self._judged = {file.after for file in files if file.judged}
        self._rule = rule
        self._past = past

    def bar(self, pair: Pair) -> Bar:
        """The function's past is read only where the verdict depends on it."""
        before, usual = pair.before, self._rule.usual
        # A top level is often a row of handlers, and one more does not tangle the others.
        if not before or before.function.name == TOP_LEVEL or self._rule.is_worse(pair, usual):
            return usual
        return self._rule.bar(before, self._past.fixes(before))

    def worsened(self, files: Sequence[ChangedFile]) -> list[Pair]:
        # Most changes end here, with no need for tokens, for history, or for files not judged.
        pairs = (pair for file in files if self._holds_risk(file) for pair in pair_file(file)[0])
        if not any(self._may_be_worse(pair) for pair in pairs):
            return []
        return [pair for pair in trace(files, self._may_be_worse) if self._is_worse(pair)]

    def in_merge(
        self, pair: Pair, others: Sequence[Mapping[Version, Version | None]]
    ) -> Pair | None:
        """What a branch brought was judged on that branch, also where both grew one function."""
        before, after = pair
        if not all(after in view for view in others):
            return None
        sides = [side for side in (before, *(view[after] for view in others)) if side]
        if len(sides) > 1 and (base := self._past.at_merge_base(after)):
            brought = base.size
            for side in sides:
                brought = brought.plus(side.size.minus(base.size))
            if not self._rule.is_too_much(after.size.minus(brought), after, self._rule.usual):
                return None
        return Pair(max(sides, key=lambda side: side.counts.tokens, default=None), after)

    def _holds_risk(self, file: ChangedFile) -> bool:
        if not file.judged or file.after is None:
            return False
        versions = (Version(file.after, position) for position in range(len(file.after.functions)))
        return any(self._rule.is_risky(version, self._rule.after_fixes) for version in versions)

    def _may_be_worse(self, pair: Pair) -> bool:
        is_judged = pair.after.source in self._judged
        return is_judged and self._rule.is_worse(pair, self._rule.after_fixes)

    def _is_worse(self, pair: Pair) -> bool:
        return self._rule.is_worse(pair, self.bar(pair))
