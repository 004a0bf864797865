"""The little history that a verdict may need."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property

from defectscan.errors import UnmeasurableError
from defectscan.gate.changed_files import ChangedFiles
from defectscan.gate.pairing import pair_file
from defectscan.gate.records import ChangedFile, Source, Version
from defectscan.git.changes import merge_bases, read_touches
from defectscan.git.log import Commit, read_changes, read_commits
from defectscan.git.objects import list_revision
from defectscan.history.dates import DAY
from defectscan.pipeline.project import Project, at_revision, require_repository

# How far back a revert may reach. Each version is read, though seldom measured.
_REVERT_DAYS = 90
_REVERT_VERSIONS = 20
_CUT_SHORT = "This clone is shallow, so recent fixes that would lower a margin may be missing."


class GitPast:
    def __init__(
        self,
        project: Project,
        parents: Sequence[str],
        files: ChangedFiles,
        added_lines: Callable[[str], set[int]],
    ) -> None:
        self._project = project
        self._repository = require_repository(project, "The gate")
        self._parents = parents
        self._files = files
        self._open = files.open
        self.added_lines = cache(added_lines)
        self._versions = cache(self._read_versions)
        self.notes: list[str] = []

    def fixes(self, version: Version) -> int:
        return self._fixes.get(version, 0)

    def restores(self, version: Version) -> bool:
        if not self._parents:
            return False
        path, function = version.source.path, version.function
        # Without its first line, since the function may have been renamed in the meantime.
        text = "\n".join(version.lines[1:] or version.lines)
        counts = function.counts.without_layout()

        def copies(source: Source) -> int:
            return sum(other.counts.without_layout() == counts for other in source.functions)

        for commit, source in self._versions(path):
            with suppress(UnmeasurableError):
                # The text may have stood in a comment then, or be that of a copy's original.
                if text in "\n".join(source.lines) and copies(version.source) <= copies(source):
                    self.notes.append(
                        f"Passed as a revert: {function.name} in {path} "
                        f"is as it was before {commit[:10]}."
                    )
                    return True
        return False

    def at_merge_base(self, version: Version) -> Version | None:
        base = next(iter(merge_bases(self._repository, ["--octopus", *self._parents])), None)
        paths = [version.source.path, self._old_path(version.source.path)]
        for path, entry in (list_revision(self._repository, base, paths) if base else {}).items():
            pairs, _ = pair_file(ChangedFile(self._open(path, entry.blob), version.source, True))
            return pairs[version.position].before
        return None

    @cached_property
    def _fixes(self) -> dict[Version, int]:
        """Of each function that the change may have edited or moved, as its first parent has it."""
        # Imported here, since few verdicts depend on history, and a hook must start quickly.
        from defectscan.history.reading import read_history

        sources = self._files.earlier_versions
        files = [source.as_file() for source in sources]
        with at_revision(self._project, self._parents[0]) as base:
            history = read_history(base, files, years=1)
        if self._repository.shallow_commits():
            self.notes.append(_CUT_SHORT)
        versions = [Version(s, position) for s in sources for position in range(len(s.functions))]
        counts = history.function_activity.fixes_in_a_year if history else []
        return dict(zip(versions, counts, strict=False))

    def _read_versions(self, path: str) -> list[tuple[str, Source]]:
        """What the file was before each of its last commits, under any name that it had."""
        options = ("--first-parent", f"--max-count={_REVERT_VERSIONS}")
        versions: list[tuple[str, Source]] = []
        names = list(dict.fromkeys([self._old_path(path), path]))
        for name in names:
            touches = {commit.id: commit for commit in self._touches(name, _REVERT_DAYS, *options)}
            for commit, changes, _ in read_changes(self._repository, [*touches.values()], [name]):
                for change in changes:
                    if source := self._open(name, change.old_blob):
                        versions.append((commit, source))
                    elif len(versions) < _REVERT_VERSIONS:
                        names += self._earlier_names(touches[commit], name) - set(names)
        return versions

    def _earlier_names(self, commit: Commit, path: str) -> set[str]:
        """git sees a rename only in a commit's whole diff."""
        diffs = read_changes(self._repository, [commit])
        return {c.old_path for _, changes, _ in diffs for c in changes if c.path == path}

    def _touches(self, path: str, days: int, *options: str) -> list[Commit]:
        since = f"--max-age={max(self._now - days * DAY, 0)}"
        return read_touches(self._repository, self._parents[0], path, since, *options)

    def _old_path(self, path: str) -> str:
        return self._files.edits[path].old_path

    @cached_property
    def _now(self) -> int:
        """The time of the commit that the change builds on, so that a verdict can be repeated."""
        return read_commits(self._repository, self._parents[0], "--no-walk")[0].time
