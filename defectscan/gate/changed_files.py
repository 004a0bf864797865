"""Sorting the files of a change: judged, left out, or not to be measured."""

from collections.abc import Sequence
from contextlib import suppress

from defectscan.change.versions import ChangedFile, Contents, FileVersion
from defectscan.discovery.conventions import TEST, sure_kind
from defectscan.discovery.selection import Selection
from defectscan.errors import UnmeasurableError
from defectscan.git.log import Change
from defectscan.metrics.languages import Language
from defectscan.records import Omission


class ChangedFiles:
    """One change, as each of its parents sees it. They all share a file's new version."""

    def __init__(
        self,
        diffs: Sequence[Sequence[Change]],
        before: Selection,
        after: Selection,
        contents: Contents,
    ) -> None:
        """The two selections have the same rules, and each looks at its own side's files."""
        self._before, self._after = before, after
        self._contents = contents
        self._opened: dict[tuple[str, str], FileVersion] = {}
        self.judged: dict[str, FileVersion] = {}
        self.left_out: list[Omission] = []
        self._unsupported: list[Omission] = []

        edits = [{c.path: c for c in diff if self._is_edit(c)} for diff in diffs]
        self.is_empty = not all(diffs)
        # By path, as the first parent sees them.
        self.edited = edits[0]
        for path, change in sorted(self.edited.items()):
            if all(path in others for others in edits[1:]):
                self._sort(change)
        self.changes_a_test = any(reason == TEST for _, reason in self.left_out) or any(
            sure_kind(change.path) == TEST
            for change in diffs[0]
            if change.old_blob != change.new_blob and change.status != "D"
        )
        # For each parent, both versions of the judged files and of those that code may have left.
        self.by_parent = [
            [file for change in diff if (file := self._open_both(change))] for diff in diffs
        ]
        # Those of the first parent that are judged, or that would be if they were not deleted.
        self.own_files = [
            file
            for file in self.by_parent[0]
            if file.judged or (file.before and not (file.after or before.by_name(file.before.path)))
        ]

    @property
    def skipped(self) -> list[Omission]:
        """Complete only after the verdict, since files are measured as it needs them."""
        reasons = {
            path: file.failure or f"only in part: {file.doubt}"
            for path, file in self.judged.items()
            if file.failure or file.doubt
        }
        reasons |= {path: f"its earlier version: {why}" for path, why in self.unpaired.items()}
        return sorted([*self._unsupported, *(Omission(*each) for each in reasons.items())])

    @property
    def unpaired(self) -> dict[str, str]:
        """The files whose earlier version cannot be measured, so that all in them looks new."""
        return {
            file.after.path: file.before.failure
            for files in self.by_parent
            for file in files
            if file.judged and file.after and file.before
            if file.before.failure
        }

    @property
    def earlier_versions(self) -> list[FileVersion]:
        """The first parent's versions of the files, where they can be measured."""
        sides = (file.before for file in self.by_parent[0])
        return [side for side in sides if side and side.functions]

    @property
    def failed(self) -> list[FileVersion]:
        """The versions in the change that were asked for, and could not be measured."""
        sides = (side for files in self.by_parent for file in files for side in file[:2])
        return [side for side in sides if side and side.failure]

    def with_conflict_markers(self) -> list[str]:
        """`git add` takes a conflict for resolved, whatever the file still holds."""
        return [
            file.after.path
            for file in self.by_parent[0]
            if file.judged and _has_markers(file.after) and not _has_markers(file.before)
            if file.after
        ]

    def open(self, path: str, blob: str, language: Language | None = None) -> FileVersion | None:
        file = self._contents.open(path, blob, language)
        return file and self._opened.setdefault((path, blob), file)

    def _sort(self, change: Change) -> None:
        language = self._contents.language(change.path, change.new_blob)
        if language is None:
            return
        if reason := self._by_name(change) or self._by_content(change):
            self.left_out.append(Omission(change.path, reason))
        elif file := self.open(change.path, change.new_blob):
            self.judged[change.path] = file
        else:
            self._unsupported.append(Omission(change.path, f"{language.name} is not supported"))

    def _by_name(self, change: Change) -> str | None:
        """A change cannot take a file out of the gate by moving it among the tests."""
        was_judged = self._was_code(change) and not self._before.by_name(change.old_path)
        return None if was_judged else self._after.by_name(change.path)

    def _by_content(self, change: Change) -> str | None:
        """A change cannot take a file out of the gate by calling it generated."""
        with suppress(UnmeasurableError):
            reason = self._after.by_content(change.path, self._contents.read(change.new_blob))
            if reason and change.status != "A":
                return self._before.by_content(
                    change.old_path, self._contents.read(change.old_blob)
                )
            return reason
        return None

    def _open_both(self, change: Change) -> ChangedFile | None:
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
        return self._contents.language(change.old_path, change.old_blob) is not None


def _has_markers(file: FileVersion | None) -> bool:
    with suppress(UnmeasurableError):
        starts = {line[:8] for line in file.lines} if file else set()
        return {"<<<<<<< ", ">>>>>>> "} <= starts
    return False
