"""How the files on disk differ from a commit, staged or not. Nothing is written to find that."""

from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from defectscan.change.matching import Matcher
from defectscan.discovery.trees import StoredTree, Tree
from defectscan.errors import UnmeasurableError
from defectscan.git.changes import Index, read_disk_diff, read_index
from defectscan.git.log import Change
from defectscan.git.objects import BlobReader, Entry, blob_id, is_absent, list_revision
from defectscan.metrics.languages import language_of, may_be_script
from defectscan.metrics.limits import MAX_BYTES

# As in git, a new file is a deleted one renamed if they share half of their lines.
_RENAMED_SHARE = 0.5
_MOST_COMPARISONS = 100_000
# Stands for the id of a file that is not source or cannot be read. Reading it gives the reason.
_UNREAD = "disk:"
_FILE_MODE = "100644"


class Start(NamedTuple):
    """An earlier state of the disk that no commit holds: a commit, with some files replaced."""

    commit: str | None
    # By path, the bytes that lay on disk, or None where the file was absent.
    replaced: Mapping[str, bytes | None] = {}


class Disk:
    """Gives each changed file the id that git would, so that it can be read like a stored one."""

    def __init__(self, tree: Tree, blobs: BlobReader, index: Index | None = None) -> None:
        """`index` must have the untracked files, and is read here if the caller has none."""
        self._tree = tree
        self.blobs = blobs
        self._repository = blobs.repository
        self._index = index
        # By id, the contents that git may not hold.
        self.contents: dict[str, bytes] = {}
        # What `id_at_start` answers for the files whose id in git's index may be another.
        self._old_blobs: dict[str, str] = {}

    def id_at_start(self, path: str) -> str:
        """The id that a file had in the `start` that `diff` was last given."""
        assert self._index
        return self._old_blobs.get(path) or self._index.entries[path].blob

    def holds(self, blob: str) -> bool:
        return blob in self.contents or blob.startswith(_UNREAD)

    def read(self, blob: str) -> bytes:
        """The content of an id that `diff` gave, or of any that git holds."""
        if blob.startswith(_UNREAD):
            return self._tree.read(blob.removeprefix(_UNREAD), MAX_BYTES)
        return self.contents[blob] if blob in self.contents else self.blobs.read(blob, MAX_BYTES)

    def diff(
        self,
        start: Start,
        is_wanted: Callable[[str], bool] | None = None,
        ignored: Set[str] = frozenset(),
    ) -> list[Change]:
        """Untracked files count as added, and so do those in `ignored`, though git ignores them."""
        index = self._index = self._index or read_index(self._repository, with_untracked=True)
        like = start.commit or self._repository.empty_tree()
        absent = "0" * len(like)
        by_git = {change.path: change for change in read_disk_diff(self._repository, like)}
        # Each file that may differ, with the id that it had. After `git rm --cached`, git lists a
        # file as untracked and also as deleted, and only the latter has its old id.
        old_blobs = dict.fromkeys([*index.untracked, *(ignored - index.entries.keys())], absent)
        unwatched = set(filter(self._tree.has, index.unwatched))
        old_blobs |= {path: index.entries[path].blob for path in unwatched}
        old_blobs |= {path: change.old_blob for path, change in by_git.items()}
        old_blobs |= {path: self._keep(data, like) for path, data in start.replaced.items()}
        self._old_blobs, changes = old_blobs, []
        for path in filter(is_wanted, sorted(old_blobs)):
            old, new = old_blobs[path], by_git[path].new_blob if path in by_git else absent
            # git has not hashed the file, or has hashed only the index's version of it.
            if is_absent(new) or path in unwatched:
                new = self._id_on_disk(path, old, like) if self._tree.has(path) else absent
            if new != old:
                status = "A" if is_absent(old) else "D" if is_absent(new) else "M"
                changes.append(Change(status, path, path, old, new))
        return self._with_renames(changes)

    def _id_on_disk(self, path: str, old: str, like: str) -> str:
        """It is the old id if only the file's time or its line ends differ, or if it is a link."""
        if self._tree.is_link(path):
            return old
        with suppress(UnmeasurableError):
            if not is_absent(old) or _may_be_code(path):
                data = self._tree.read(path, MAX_BYTES)
                if blob_id(data, like) == old or self._is_stored_as(data, old):
                    return old
                return self._keep(data, like)
        return _UNREAD + path

    def _is_stored_as(self, data: bytes, blob: str) -> bool:
        with suppress(UnmeasurableError):
            return not is_absent(blob) and _with_line_feeds(data) == _with_line_feeds(
                self.read(blob)
            )
        return False

    def _keep(self, data: bytes | None, like: str) -> str:
        if data is None:
            return "0" * len(like)
        blob = blob_id(data, like)
        self.contents[blob] = data
        return blob

    def _with_renames(self, changes: list[Change]) -> list[Change]:
        gone, added = ([c for c in changes if c.status == s and _may_be_code(c.path)] for s in "DA")
        if not (gone and added):
            return changes
        lines = {change: self._lines(change.old_blob) for change in gone}
        lines |= {change: self._lines(change.new_blob) for change in added}

        def shared(old: Change, new: Change) -> float:
            return len(lines[old] & lines[new]) / max(len(lines[old]), len(lines[new]))

        matcher = Matcher(filter(lines.get, gone), filter(lines.get, added))
        matcher.match_equal(lines.get)
        if len(matcher.olds) * len(matcher.news) <= _MOST_COMPARISONS:
            matcher.match_alike(product(matcher.olds, matcher.news), shared, _RENAMED_SHARE)
        renamed = set(matcher.earlier.values())
        return [
            change._replace(status="R", old_path=old.path, old_blob=old.old_blob)
            if (old := matcher.earlier.get(change))
            else change
            for change in changes
            if change not in renamed
        ]

    def _lines(self, blob: str) -> frozenset[bytes]:
        with suppress(UnmeasurableError):
            return frozenset(self.read(blob).splitlines())
        return frozenset()


class StartTree(StoredTree):
    """The files of a `Start`, which can be read like those of a commit."""

    def __init__(self, start: Start, blobs: BlobReader) -> None:
        assert start.commit
        entries = list_revision(blobs.repository, start.commit)
        absent = "0" * len(start.commit)
        # How it differs from its commit, and the contents that git does not hold.
        self.changes: list[Change] = []
        self.contents: dict[str, bytes] = {}
        for path, data in sorted(start.replaced.items()):
            old, new = entries.pop(path).blob if path in entries else absent, absent
            if data is not None:
                self.contents[new := blob_id(data, absent)] = data
                entries[path] = Entry(_FILE_MODE, new)
            if old != new:
                status = "A" if old == absent else "D" if new == absent else "M"
                self.changes.append(Change(status, path, path, old, new))
        super().__init__(entries, blobs)

    def read(self, path: str, limit: int) -> bytes:
        data = self.contents.get(self.entries[path].blob)
        return super().read(path, limit) if data is None else data


def _with_line_feeds(data: bytes) -> bytes:
    """git may check a file out with other line ends than it stores."""
    return data.replace(b"\r\n", b"\n")


def _may_be_code(path: str) -> bool:
    return language_of(path) is not None or may_be_script(path)
