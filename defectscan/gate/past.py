"""The little history that a verdict may need."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property

from defectscan.errors import UnmeasurableError
from defectscan.gate.pairing import pair_file
from defectscan.gate.records import ChangedFile, Source, Version
from defectscan.git.changes import added_lines, merge_base, read_touches
from defectscan.git.log import Change, Commit, read_changes, read_commits
from defectscan.git.objects import list_revision
from defectscan.git.repository import GitError, Repository
from defectscan.history.dates import DAY
from defectscan.history.fixes.rule import FixRule

_FIX_DAYS = 365
# How far back a revert may reach. Each version is read, though seldom measured.
_REVERT_DAYS = 90
_REVERT_VERSIONS = 20
_CUT_SHORT = "This clone is shallow, so recent fixes that would lower a limit may be missing."


class GitPast:
    def __init__(
        self,
        repository: Repository,
        parents: Sequence[str],
        changes: Mapping[str, Change],
        fix_rule: FixRule,
        open_source: Callable[[str, str], Source | None],
    ) -> None:
        self._repository = repository
        self._parents = parents
        self._changes = changes
        self._fix_rule = fix_rule
        self._open = open_source
        self.fixes: Callable[[str], int] = cache(self._fixes)
        self.added_lines: Callable[[str], set[int]] = cache(self._added_lines)
        self._versions = cache(self._read_versions)
        self.notes: list[str] = []

    def restores(self, version: Version) -> bool:
        if not self._parents:
            return False
        path, function = version.source.path, version.function
        text = "\n".join(version.lines)
        copies = sum(other.digest == function.digest for other in version.source.functions)
        for commit, source in self._versions(path):
            with suppress(UnmeasurableError):
                # The text may have stood in a comment then, or be that of a copy's original.
                if text in "\n".join(source.lines) and copies <= sum(
                    old.digest == function.digest for old in source.functions
                ):
                    self.notes.append(
                        f"Passed as a revert: {function.name} in {path} "
                        f"is as it was before {commit[:10]}."
                    )
                    return True
        return False

    def at_merge_base(self, version: Version) -> Version | None:
        base = merge_base(self._repository, ["--octopus", *self._parents])
        paths = [version.source.path, self._old_path(version.source.path)]
        for path, entry in (list_revision(self._repository, base, paths) if base else {}).items():
            pairs, _ = pair_file(ChangedFile(self._open(path, entry.blob), version.source, True))
            return pairs[version.position].before
        return None

    def _fixes(self, path: str) -> int:
        if not self._parents:
            return 0
        touches = self._touches(self._old_path(path), _FIX_DAYS, "--no-merges")
        likely = {c.id: c for c in touches if self._fix_rule.matches(c.subject)}
        if self._is_cut_short and _CUT_SHORT not in self.notes:
            self.notes.append(_CUT_SHORT)
        return sum(
            self._fix_rule.is_fix(likely[commit], (change.path for change in changes))
            for commit, changes, _ in read_changes(self._repository, list(likely.values()))
        )

    def _added_lines(self, path: str) -> set[int]:
        change = self._changes[path]
        # A partial clone may lack the earlier version, which is reported where it is measured.
        with suppress(GitError):
            if change.status != "A":
                return added_lines(self._repository, change.old_blob, change.new_blob)
        return set()

    def _read_versions(self, path: str) -> list[tuple[str, Source]]:
        """What the file was before each of its last commits."""
        options = ("--first-parent", f"--max-count={_REVERT_VERSIONS}")
        touches = self._touches(path, _REVERT_DAYS, *options)
        return [
            (commit, source)
            for commit, changes, _ in read_changes(self._repository, touches, [path])
            for change in changes
            if (source := self._open(path, change.old_blob))
        ]

    def _touches(self, path: str, days: int, *options: str) -> list[Commit]:
        since = f"--max-age={max(self._now - days * DAY, 0)}"
        return read_touches(self._repository, self._parents[0], path, since, *options)

    def _old_path(self, path: str) -> str:
        return self._changes[path].old_path

    @cached_property
    def _now(self) -> int:
        """The time of the commit that the change builds on, so that a verdict can be repeated."""
        return read_commits(self._repository, self._parents[0], "--no-walk")[0].time

    @cached_property
    def _is_cut_short(self) -> bool:
        return bool(self._repository.shallow_commits())
