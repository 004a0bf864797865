"""From the files that a change touched to the gate's verdict.

Tokens and history are dear to read, so they are read only where the verdict depends on them.
"""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property

from defectscan.change.pairs import Pair, pair_file
from defectscan.change.versions import ChangedFile, FunctionVersion
from defectscan.gate.findings import describe
from defectscan.gate.moved_code import still_worse
from defectscan.gate.opening import OpenChange
from defectscan.gate.records import Verdict
from defectscan.gate.reverts import Reverts
from defectscan.gate.rule import Bar, Rule, size_of
from defectscan.git.changes import added_lines, merge_bases
from defectscan.git.objects import list_revision
from defectscan.records import TOP_LEVEL

_CUT_SHORT = "This clone is shallow, so recent fixes that would lower a margin may be missing."


class Judge:
    """Applies the rule to one change."""

    def __init__(self, change: OpenChange) -> None:
        self._change, self._gate, self._files = change, change.gate, change.files
        self._rule = Rule(self._gate.settings, self._gate.selection.includes_tests)
        self._reverts = Reverts(change)
        self._added_lines = cache(self._read_added_lines)
        self._notes: list[str] = []

    def verdict(self, scope: str | None) -> Verdict:
        files, settings = self._files, self._gate.settings
        worse = self._without_sums(self.worsened())
        # Everything looks new in a file whose earlier version cannot be measured.
        unpaired = files.unpaired
        findings = [
            describe(pair, self._added_lines(pair.after.file.path), self._rule, self._bar(pair))
            for pair in worse
            if pair.after.file.path not in unpaired
        ]
        findings.sort(key=lambda f: (-f.now.tangle, f.path, f.function, f.now.branches))
        verdict = Verdict(
            passed=not settings.broken and all(finding.accepted for finding in findings),
            judged=scope,
            files=sum(not file.failure for file in files.judged.values()),
            model=settings.model_summary(),
            broken=[fault.cause for fault in settings.broken],
            findings=findings,
            skipped=files.skipped,
            left_out=files.left_out,
            notes=[
                *settings.notes,
                *(settings.own_model.notes if settings.own_model else ()),
                *self._gate.selection.notes(files.judged),
                *self._notes,
                *self._reverts.notes,
            ],
        )
        verdict.broken_paths = [fault.path for fault in settings.broken]
        return verdict

    def worsened(self) -> list[Pair]:
        """The functions that fail the rule, whether or not a comment accepts them."""
        first, *others = self._files.by_parent
        worse = self._worse_in(first)
        if others and worse:
            sides = [{pair.after: pair.before for pair in self._worse_in(o)} for o in others]
            worse = [found for pair in worse if (found := self._in_merge(pair, sides))]
        return [pair for pair in worse if not self._reverts.restores(pair.after)]

    def _without_sums(self, worse: list[Pair]) -> list[Pair]:
        """Drop the functions that fail only for the sum of a long-lived branch's pull requests."""
        found = self._change.range
        if not worse or isinstance(found, str) or found.branch is None:
            return worse
        # Imported here, since most changes have nothing that fails, and a hook must start quickly.
        from defectscan.gate.releases import Release

        release = Release(self._change, found.branch, self._rule, lambda c: Judge(c).worsened())
        sums = [pair for pair in worse if release.is_only_a_sum(pair, self._bar(pair))]
        self._notes += [
            f"Passed as a release: {after.function.name} in {after.file.path} grew in several "
            "changes, each of which passes."
            for _, after in sums
        ]
        return [pair for pair in worse if pair not in sums]

    def _read_added_lines(self, path: str) -> set[int]:
        """A pull request shows a finding only on a line that git's own diff takes for added."""
        file = self._files.edited[path]
        if file.status == "A":
            return set()
        if any(map(self._gate.disk.holds, (file.old_blob, file.new_blob))):
            edits = self._change.edits.functions
            return {line for edit in edits if edit.path == path for line in edit.wrote}
        return added_lines(self._gate.repository, file.old_blob, file.new_blob)

    def _worse_in(self, files: Sequence[ChangedFile]) -> list[Pair]:
        # Most changes end here, with no need for tokens, for history, or for files not judged.
        pairs = (pair for file in files if self._holds_risk(file) for pair in pair_file(file).pairs)
        if not any(self._may_be_worse(pair) for pair in pairs):
            return []
        suspects = still_worse(files, self._may_be_worse)
        return [pair for pair in suspects if self._rule.is_worse(pair, self._bar(pair))]

    def _holds_risk(self, file: ChangedFile) -> bool:
        versions = file.after.function_versions if file.judged and file.after else ()
        return any(self._rule.is_risky(version, self._rule.after_fixes) for version in versions)

    def _may_be_worse(self, pair: Pair) -> bool:
        """Whether it would fail if it had often been fixed."""
        is_judged = pair.after.file.path in self._files.judged
        return is_judged and self._rule.is_worse(pair, self._rule.after_fixes)

    def _bar(self, pair: Pair) -> Bar:
        before, usual = pair.before, self._rule.usual
        # A top level is often a row of handlers, and one more does not tangle the others.
        if not before or before.function.name == TOP_LEVEL or self._rule.is_worse(pair, usual):
            return usual
        return self._rule.bar(before.function, self._fixes.get(before, 0))

    @cached_property
    def _fixes(self) -> dict[FunctionVersion, int]:
        """The last year's fixes to each function that the change may have edited or moved."""
        # Imported here, since few verdicts depend on history, and a hook must start quickly.
        from defectscan.history.reading import read_history

        base, earlier = self._change.base, self._files.earlier_versions
        history = base and read_history(base, [file.as_file() for file in earlier])
        if self._gate.repository.shallow_commits():
            self._notes.append(_CUT_SHORT)
        return {
            version: history.of_function(file.path, version.function).fixes_in_a_year
            for file in earlier
            for version in file.function_versions
            if history
        }

    def _in_merge(
        self, pair: Pair, others: Sequence[Mapping[FunctionVersion, FunctionVersion | None]]
    ) -> Pair | None:
        """What a branch brought was judged on that branch, also where both grew one function."""
        before, after = pair
        if not all(after in worse for worse in others):
            return None
        sides = [side for side in (before, *(worse[after] for worse in others)) if side]
        if len(sides) > 1 and (base := self._at_merge_base(after)):
            brought = size_of(base)
            for side in sides:
                brought = brought.plus(size_of(side).minus(size_of(base)))
            if not self._rule.is_too_much(size_of(after).minus(brought), after, self._rule.usual):
                return None
        return Pair(max(sides, key=lambda side: side.counts.tokens, default=None), after)

    def _at_merge_base(self, version: FunctionVersion) -> FunctionVersion | None:
        """What a function in a merge was before its branches parted."""
        repository, file = self._gate.repository, version.file
        base = next(iter(merge_bases(repository, ["--octopus", *self._change.parents])), None)
        paths = [file.path, self._files.edited[file.path].old_path]
        for path, entry in (list_revision(repository, base, paths) if base else {}).items():
            pairs = pair_file(ChangedFile(self._files.open(path, entry.blob), file)).pairs
            return pairs[version.position].before
        return None
