"""The change that lies on disk, staged or not. Nothing is written to git to find it."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from defectscan.discovery.trees import WorkTree
from defectscan.errors import UnmeasurableError
from defectscan.git.changes import list_untracked, read_disk_diff
from defectscan.git.log import Change
from defectscan.git.repository import Repository
from defectscan.metrics.languages import language_of, may_be_script
from defectscan.metrics.limits import MAX_BYTES

# As in git, a new file is a deleted one renamed if they share half of their lines.
_RENAMED_SHARE = 0.5
_MOST_COMPARISONS = 100_000


class Disk:
    """Gives each file on disk the id that git would, so that it can be read like a stored one."""

    def __init__(self, repository: Repository, read_stored: Callable[[str], bytes]) -> None:
        self._repository = repository
        self._read_stored = read_stored
        self._tree = WorkTree(repository.root, repository)
        self._paths: dict[str, str] = {}

    def holds(self, blob: str) -> bool:
        return blob in self._paths

    def read(self, blob: str) -> bytes:
        """The content of an id that `diff` gave, or of any that git holds."""
        if blob not in self._paths:
            return self._read_stored(blob)
        # git may check a file out with other line ends than it stores.
        return self._tree.read(self._paths[blob], MAX_BYTES).replace(b"\r\n", b"\n")

    def diff(self, before: str | None) -> list[Change]:
        """From a commit, or from nothing, to the disk. Untracked files count as added."""
        changes = {change.path: change for change in read_disk_diff(self._repository, before)}
        for path in list_untracked(self._repository):
            # After `git rm --cached`, git lists a file as deleted and as untracked.
            old = changes[path].old_blob if path in changes else ""
            changes[path] = Change("M" if old.strip("0") else "A", path, path, old, "")
        found = (self._with_id(change) for _, change in sorted(changes.items()))
        return self._with_renames([change for change in found if change])

    def _with_id(self, change: Change) -> Change | None:
        """None if only its time or its line ends differ."""
        if change.status == "D" or change.new_blob.strip("0"):
            return change
        if self._tree.is_link(change.path):
            return None
        # Where the content is too large or cannot be had, reading this id gives the reason.
        blob = f"disk:{change.path}"
        self._paths[blob] = change.path
        with suppress(UnmeasurableError):
            if change.status != "A" or _may_be_code(change):
                data = self.read(blob)
                blob = hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()
                if change.status != "A" and self._is_stored_as(data, change.old_blob):
                    return None
                self._paths[blob] = change.path
        return change._replace(new_blob=blob)

    def _is_stored_as(self, data: bytes, blob: str) -> bool:
        with suppress(UnmeasurableError):
            return data == self._read_stored(blob).replace(b"\r\n", b"\n")
        return False

    def _with_renames(self, changes: list[Change]) -> list[Change]:
        gone = {c: self._lines(c.old_blob) for c in changes if c.status == "D" and _may_be_code(c)}
        new = [c for c in changes if c.status == "A" and _may_be_code(c)] if gone else []
        renamed = dict(_renames(gone, {change: self._lines(change.new_blob) for change in new}))
        old_names = set(renamed.values())
        return [
            change._replace(status="R", old_path=old.path, old_blob=old.old_blob)
            if (old := renamed.get(change))
            else change
            for change in changes
            if change not in old_names
        ]

    def _lines(self, blob: str) -> frozenset[bytes]:
        with suppress(UnmeasurableError):
            return frozenset(self.read(blob).splitlines())
        return frozenset()


def _may_be_code(change: Change) -> bool:
    return language_of(change.path) is not None or may_be_script(change.path)


def _renames(
    gone: Mapping[Change, frozenset[bytes]], new: Mapping[Change, frozenset[bytes]]
) -> Iterator[tuple[Change, Change]]:
    """Each new file that is a deleted one under another name, with that one."""
    if len(gone) * len(new) > _MOST_COMPARISONS:
        by_lines = {lines: change for change, lines in gone.items()}
        fits = [
            (1.0, change, by_lines[lines]) for change, lines in new.items() if lines in by_lines
        ]
    else:
        fits = [
            (len(lines & old_lines) / max(len(lines), len(old_lines), 1), change, old)
            for change, lines in new.items()
            for old, old_lines in gone.items()
        ]
    taken: set[Change] = set()
    for share, change, old in sorted(fits, reverse=True):
        if share >= _RENAMED_SHARE and not {change, old} & taken:
            taken |= {change, old}
            yield change, old
