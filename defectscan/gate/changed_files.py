"""Sorting the files of a change: judged, left out, or not to be measured."""

from collections.abc import Sequence
from contextlib import suppress

from defectscan.discovery.conventions import TEST, sure_kind
from defectscan.discovery.selection import Selection
from defectscan.errors import UnmeasurableError
from defectscan.gate.records import ChangedFile, Source
from defectscan.gate.sources import Sources, StoredSource
from defectscan.git.log import Change
from defectscan.metrics.languages import Language
from defectscan.records import Omission


class ChangedFiles:
    """One change, as each of its parents sees it. All the views share a file's new version."""

    def __init__(
        self,
        diffs: Sequence[Sequence[Change]],
        before: Selection,
        after: Selection,
        sources: Sources,
    ) -> None:
        """The two selections have the same rules, and each looks at its own side's files."""
        self._before, self._after = before, after
        self._sources = sources
        self._opened: dict[tuple[str, str], StoredSource] = {}
        self.judged: dict[str, StoredSource] = {}
        self.left_out: list[Omission] = []
        self._unsupported: list[Omission] = []

        edits = [{c.path: c for c in diff if self._is_edit(c)} for diff in diffs]
        self.is_empty = not all(diffs)
        self.edits = edits[0]
        for path, change in sorted(self.edits.items()):
            if all(path in others for others in edits[1:]):
                self._sort(change)
        self.changes_a_test = any(reason == TEST for _, reason in self.left_out) or any(
            sure_kind(change.path) == TEST
            for change in diffs[0]
            if change.old_blob != change.new_blob and change.status != "D"
        )
        self.views = [[file for change in diff if (file := self._view(change))] for diff in diffs]

    @property
    def skipped(self) -> list[Omission]:
        """Complete only after the verdict, since files are measured as it needs them."""
        reasons = {
            path: source.failure or f"only in part: {source.doubt}"
            for path, source in self.judged.items()
            if source.failure or source.doubt
        }
        reasons |= {path: f"its earlier version: {why}" for path, why in self.unpaired.items()}
        return sorted([*self._unsupported, *(Omission(*each) for each in reasons.items())])

    @property
    def unpaired(self) -> dict[str, str]:
        """The files whose earlier version cannot be measured, so that all in them looks new."""
        return {
            file.after.path: file.before.failure
            for view in self.views
            for file in view
            if file.judged and file.after and isinstance(file.before, StoredSource)
            if file.before.failure
        }

    @property
    def earlier_versions(self) -> list[StoredSource]:
        """The first parent's versions of the files, where they can be measured."""
        sides = (file.before for file in self.views[0])
        return [side for side in sides if isinstance(side, StoredSource) and side.functions]

    @property
    def failed(self) -> list[StoredSource]:
        """The versions in the change that were asked for, and could not be measured."""
        sides = (side for view in self.views for file in view for side in file[:2])
        return [side for side in sides if isinstance(side, StoredSource) and side.failure]

    def with_conflict_markers(self) -> list[str]:
        """`git add` takes a conflict for resolved, whatever the file still holds."""
        return [
            file.after.path
            for file in self.views[0]
            if file.judged and _has_markers(file.after) and not _has_markers(file.before)
            if file.after
        ]

    def open(self, path: str, blob: str, language: Language | None = None) -> StoredSource | None:
        language = language or self._sources.language(path, blob)
        if language is None or not language.readable:
            return None
        source = StoredSource(path, blob, language, self._sources)
        return self._opened.setdefault((path, blob), source)

    def _sort(self, change: Change) -> None:
        language = self._sources.language(change.path, change.new_blob)
        if language is None:
            return
        if reason := self._by_name(change) or self._by_content(change):
            self.left_out.append(Omission(change.path, reason))
        elif source := self.open(change.path, change.new_blob):
            self.judged[change.path] = source
        else:
            self._unsupported.append(Omission(change.path, f"{language.name} is not supported"))

    def _by_name(self, change: Change) -> str | None:
        """A change cannot take a file out of the gate by moving it among the tests."""
        was_judged = self._was_code(change) and not self._before.by_name(change.old_path)
        return None if was_judged else self._after.by_name(change.path)

    def _by_content(self, change: Change) -> str | None:
        """A change cannot take a file out of the gate by calling it generated."""
        with suppress(UnmeasurableError):
            reason = self._after.by_content(change.path, self._sources.read(change.new_blob))
            if reason and change.status != "A":
                return self._before.by_content(change.old_path, self._sources.read(change.old_blob))
            return reason
        return None

    def _view(self, change: Change) -> ChangedFile | None:
        """Besides the judged files, those that code may have been moved out of."""
        if change.old_blob == change.new_blob and not self._is_edit(change):
            return None
        is_judged = change.path in self.judged and change.status != "D"
        after = self.open(change.path, change.new_blob)
        before = self.open(change.old_path, change.old_blob)
        # A template that becomes plain source, as `app.js.erb` does `app.js`, brings no new code.
        if after and not before and self._was_code(change):
            before = self.open(change.old_path, change.old_blob, after.language)
        is_ours = change.status == "D" or not self._before.by_name(change.old_path)
        if not is_judged and not (before and is_ours):
            return None
        return ChangedFile(before, after, is_judged)

    def _is_edit(self, change: Change) -> bool:
        """A new name or a new mode is no edit, unless it makes a file source."""
        if change.status == "D":
            return False
        return change.old_blob != change.new_blob or not self._was_code(change)

    def _was_code(self, change: Change) -> bool:
        return self._sources.language(change.old_path, change.old_blob) is not None


def _has_markers(source: Source | None) -> bool:
    with suppress(UnmeasurableError):
        starts = {line[:8] for line in source.lines} if source else set()
        return {"<<<<<<< ", ">>>>>>> "} <= starts
    return False
