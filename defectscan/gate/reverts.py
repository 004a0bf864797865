"""Telling that a change only puts a function back as it was not long ago."""

from contextlib import suppress
from functools import cache, cached_property

from defectscan.change.versions import FileVersion, FunctionVersion
from defectscan.errors import UnmeasurableError
from defectscan.gate.opening import OpenChange
from defectscan.git.changes import read_touches
from defectscan.git.log import Commit, read_changes, read_commits
from defectscan.history.dates import DAY

# How far back a revert may reach. Each version is read, though seldom measured.
_MOST_DAYS = 90
_MOST_VERSIONS = 20


class Reverts:
    def __init__(self, change: OpenChange) -> None:
        self._repository = change.gate.repository
        self._parents, self._files = change.parents, change.files
        self._versions = cache(self._read_versions)
        # One for each function that was found to be restored.
        self.notes: list[str] = []

    def restores(self, version: FunctionVersion) -> bool:
        if not self._parents:
            return False
        path, function = version.file.path, version.function
        # Without its first line, since the function may have been renamed in the meantime.
        text = "\n".join(version.lines[1:] or version.lines)
        counts = function.counts.without_layout()

        def copies(file: FileVersion) -> int:
            return sum(other.counts.without_layout() == counts for other in file.functions)

        for commit, file in self._versions(path):
            with suppress(UnmeasurableError):
                # The text may have stood in a comment then, or be that of a copy's original.
                if text in "\n".join(file.lines) and copies(version.file) <= copies(file):
                    self.notes.append(
                        f"Passed as a revert: {function.name} in {path} "
                        f"is as it was before {commit[:10]}."
                    )
                    return True
        return False

    def _read_versions(self, path: str) -> list[tuple[str, FileVersion]]:
        """What the file was before each of its last commits, under any name that it had."""
        versions: list[tuple[str, FileVersion]] = []
        names = list(dict.fromkeys([self._files.edited[path].old_path, path]))
        for name in names:
            touches = {commit.id: commit for commit in self._last_commits(name)}
            for commit, changes, _ in read_changes(self._repository, [*touches.values()], [name]):
                for change in changes:
                    if file := self._files.open(name, change.old_blob):
                        versions.append((commit, file))
                    elif len(versions) < _MOST_VERSIONS:
                        names += self._earlier_names(touches[commit], name) - set(names)
        return versions

    def _earlier_names(self, commit: Commit, path: str) -> set[str]:
        """git sees a rename only in a commit's whole diff."""
        diffs = read_changes(self._repository, [commit])
        return {c.old_path for _, changes, _ in diffs for c in changes if c.path == path}

    def _last_commits(self, path: str) -> list[Commit]:
        since = f"--max-age={max(self._now - _MOST_DAYS * DAY, 0)}"
        options = (since, "--first-parent", f"--max-count={_MOST_VERSIONS}")
        return read_touches(self._repository, self._parents[0], path, *options)

    @cached_property
    def _now(self) -> int:
        """The time of the commit that the change builds on, so that a verdict can be repeated."""
        return read_commits(self._repository, self._parents[0], "--no-walk")[0].time
