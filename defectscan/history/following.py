"""Following each file through its renames."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from defectscan.git.log import Change
from defectscan.history.edits import Edit
from defectscan.metrics.languages import language_of


@dataclass
class FileHistory:
    # Its path before the first edit that was read, or None if one of those added it.
    origin: str | None
    born: int | None = None
    # Those that changed its content, oldest first.
    edits: list[Edit] = field(default_factory=list)
    # What each of those did to it, by commit.
    changes: dict[str, Change] = field(default_factory=dict)

    def has_just_had(self, change: Change) -> bool:
        """A commit that was cherry-picked, and then merged too, stands twice in the history."""
        return bool(self.edits) and self.changes[self.edits[-1].commit.id] == change


def follow_files(edits: Iterable[Edit]) -> tuple[dict[str, FileHistory], list[FileHistory]]:
    """Each source file's history by its last path, and all of them. `edits` come oldest first."""
    files: dict[str, FileHistory] = {}
    # A branch that began before a rename goes on editing the file under its old path.
    moved: dict[str, FileHistory] = {}
    every: list[FileHistory] = []
    for edit in edits:
        arrived = {}
        for change in edit.changes:
            status, path, old_path, old_blob, new_blob = change
            if not (language_of(path) or language_of(old_path)):
                continue
            file = files.get(old_path) or (None if status == "A" else moved.get(old_path))
            if file is None:
                file = (
                    FileHistory(None, edit.commit.time) if status == "A" else FileHistory(old_path)
                )
                files[old_path] = file
                every.append(file)
            if status == "R":
                moved[old_path] = arrived[path] = file
                files.pop(old_path, None)
            if status != "D" and old_blob != new_blob and not file.has_just_had(change):
                file.edits.append(edit)
                file.changes[edit.commit.id] = change
        files |= arrived
    # A merge may have undone a rename, and merges are not read.
    return moved | files, every
