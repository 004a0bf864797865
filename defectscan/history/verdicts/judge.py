"""The verdicts on the fixes that a change touches. Nothing is read for any other fix."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from defectscan.change.tokens import Token
from defectscan.change.versions import ChangedFile, Contents, FileVersion
from defectscan.errors import UnmeasurableError
from defectscan.git.log import Change, Commit, read_changes
from defectscan.git.objects import is_absent
from defectscan.git.repository import Repository
from defectscan.history.verdicts.comparison import TokenDiff, essential, line_in
from defectscan.history.verdicts.excerpts import Excerpt, excerpt
from defectscan.history.verdicts.fate import JudgedHunk
from defectscan.history.verdicts.moves import ChangedCode
from defectscan.history.verdicts.rule import UNDONE, FixVerdict, TouchedFile, verdict_of
from defectscan.metrics.languages import language_of


class FixLines(NamedTuple):
    """Where a fix stands in one file of a change's base, as a `Touch` has it."""

    wrote: Collection[int]
    hit: Collection[int]


class Undoing(NamedTuple):
    """Where a change undoes a fix."""

    # In the base: the lines that lose the fix's code, or the one at which the old code returns.
    path: str
    lines: Sequence[int]
    # After the change: a line that it wrote there, or else the one below what it deleted.
    new_path: str
    new_line: int
    lost: Excerpt
    restored: Excerpt


class Judged(NamedTuple):
    fix: Commit
    verdict: FixVerdict
    # By path, the base's lines that the fix wrote and that the change does not leave as they are.
    rewritten: dict[str, list[int]]
    # For a fix that is undone, wholly or in part: the place that shows it best.
    undoing: Undoing | None = None


def judge_fixes(
    repository: Repository,
    contents: Contents,
    files: Sequence[ChangedFile],
    fixes: Mapping[Commit, Mapping[str, FixLines]],
    is_source: Callable[[str], bool],
) -> list[Judged]:
    """`files` are the change's source files, and `fixes` has each fix's lines by their path."""
    judge = _Judge(contents, files, is_source)
    touched = [fix for fix, lines in fixes.items() if judge.touches(lines)]
    diffs = {commit: own for commit, own, _ in read_changes(repository, touched)}
    found = (judge.judged(fix, diffs.get(fix.id, ()), fixes[fix]) for fix in touched)
    return [each for each in found if each.rewritten or each.undoing]


class _Judge:
    def __init__(
        self, contents: Contents, files: Sequence[ChangedFile], is_source: Callable[[str], bool]
    ) -> None:
        self._contents = contents
        self._is_source = is_source
        # By their path in the base, or by that of a new file.
        self._files = {side.path: file for file in files if (side := file.before or file.after)}
        compare = cache(lambda path: self._compare(*self._files[path][:2]))
        code = ChangedCode(self._files, compare)
        self._touched = cache(lambda path: TouchedFile(compare(path), code))

    def touches(self, lines: Mapping[str, FixLines]) -> bool:
        return any(self._touched(path).touches(*own) for path, own in lines.items())

    def judged(self, fix: Commit, diff: Sequence[Change], lines: Mapping[str, FixLines]) -> Judged:
        parts: list[tuple[str, JudgedHunk]] = []
        rewritten = {}
        others = {c for c in diff if self._is_source(c.path) and c.path not in self._files}
        for path, own in lines.items():
            file = self._touched(path)
            if not file.touches(*own):
                parts.append((path, JudgedHunk("kept", len(own.wrote))))
                continue
            if changed := sorted(file.changed_lines.intersection(own.wrote)):
                rewritten[path] = changed
            found = []
            if origin := self._origin(diff, path, own):
                others.discard(origin)
                before = self._contents.open(origin.old_path, origin.old_blob)
                after = self._contents.open(origin.path, origin.new_blob)
                found = file.parts(self._compare(before, after), own.hit, lines)
            # Of a fix that cannot be read or found again, all that is known is that it is edited.
            parts += [(path, part) for part in found or [JudgedHunk("reworked", len(changed))]]
        verdict = verdict_of([part for _, part in parts])
        if verdict == "undone":
            verdict = verdict_of([*(part for _, part in parts), *map(self._left_alone, others)])
        if verdict not in UNDONE:
            return Judged(fix, verdict, rewritten)
        undone = [(path, part) for path, part in parts if part.fate == "undone"]
        best = max(undone, key=lambda each: (each[1].matters_alone, each[1].size))
        return Judged(fix, verdict, rewritten, self._undoing(*best))

    def _compare(self, before: FileVersion | None, after: FileVersion | None) -> TokenDiff:
        """Where either version cannot be read, nothing is known to differ."""
        with suppress(UnmeasurableError):
            return TokenDiff(essential(self._tokens(before)), essential(self._tokens(after)))
        return TokenDiff([], [])

    def _tokens(self, file: FileVersion | None) -> Sequence[Token]:
        return self._contents.tokens(file.blob, file.language) if file else ()

    def _origin(self, diff: Sequence[Change], path: str, lines: FixLines) -> Change | None:
        """The file in which a fix wrote these lines. They may have moved since."""
        base = self._files[path].before
        assert base
        own = [c for c in diff if c.status != "D" and language_of(c.path) == language_of(path)]
        wanted = {line.strip() for n, line in enumerate(base.lines, 1) if n in lines.hit}
        same = next((change for change in own if change.path == path), None)
        with suppress(UnmeasurableError):
            if same and 2 * len(wanted & self._stripped(same.new_blob)) >= len(wanted):
                return same
            held = {change: len(wanted & self._stripped(change.new_blob)) for change in own}
            return max(own, key=lambda change: (held[change], change is same), default=None)
        return None

    def _left_alone(self, change: Change) -> JudgedHunk:
        """What a fix wrote in a file that the change does not edit is taken to stand."""
        with suppress(UnmeasurableError):
            added = self._stripped(change.new_blob) - self._stripped(change.old_blob)
            return JudgedHunk("kept", sum(line[:1].isalpha() for line in added))
        return JudgedHunk("kept", 0)

    def _stripped(self, blob: str) -> set[str]:
        return set() if is_absent(blob) else set(map(str.strip, self._contents.lines(blob)))

    def _undoing(self, path: str, part: JudgedHunk) -> Undoing:
        before, after, _ = self._files[path]
        assert before and after
        lines = part.lost or [part.base_line]
        return Undoing(
            path=path,
            lines=lines,
            new_path=after.path,
            new_line=min(part.restored, default=0) or line_in(before.lines, after.lines, lines[0]),
            lost=excerpt(before.lines, self._tokens(before), part.lost, before.language),
            restored=excerpt(after.lines, self._tokens(after), part.restored, after.language),
        )
