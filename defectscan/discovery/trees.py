"""A project's files, in a folder or in git's objects, behind one interface."""

import errno
import os
import stat
import time
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import cached_property
from pathlib import Path

from defectscan.discovery.walk import walk
from defectscan.errors import UnmeasurableError, UserError
from defectscan.git.changes import Index, read_index
from defectscan.git.objects import LINK_MODE, BlobReader, Entry, list_outside_checkout, too_large
from defectscan.git.repository import Repository
from defectscan.records import Omission

# The stamps of a path that the tree lacks, and of a link.
ABSENT, LINKED = "absent", "linked"

_NO_SUCH_FILE = FileNotFoundError, NotADirectoryError, ValueError
_MAX_PROJECT_FILE_BYTES = 256 << 20
# A file that is saved twice within one tick of the clock may keep its size and its times. So they
# prove nothing until the tick is over. Some file systems count in steps of two seconds.
_TICK_NS, _COARSE_TICK_NS = 100_000_000, 2_100_000_000


class Tree(ABC):
    repository: Repository | None

    @property
    @abstractmethod
    def paths(self) -> list[str]:
        """Every file, sorted."""

    @property
    def unlisted(self) -> list[Omission]:
        """Folders that could not be listed."""
        return []

    def below(self, folder: str) -> list[str]:
        """The files under a folder, at any depth. A folder ends in `/`, and the root is ''."""
        paths = self.paths
        if not folder:
            return paths
        # The paths are sorted, and `0` is the character after `/`.
        return paths[bisect_left(paths, folder) : bisect_left(paths, folder[:-1] + "0")]

    def lacking(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that are no longer among its files."""
        return set(paths).difference(self.paths)

    @abstractmethod
    def has(self, path: str) -> bool: ...

    @abstractmethod
    def is_link(self, path: str) -> bool: ...

    @abstractmethod
    def stamp(self, path: str) -> str | None:
        """Text that differs for each version of a file, or None if there is no sure one.

        Take it before reading the file, which may be saved in between.
        """

    @abstractmethod
    def read(self, path: str, limit: int) -> bytes:
        """A file's bytes. Raises UnmeasurableError with the reason if they cannot be had."""

    def read_project_file(self, path: str) -> bytes | None:
        """The configuration, the labels or the model, or None if the project has no such file."""
        try:
            return self.read(path, _MAX_PROJECT_FILE_BYTES) if self.has(path) else None
        except UnmeasurableError as error:
            raise UserError(f"Cannot read {path}: {error}.") from error


class WorkTree(Tree):
    def __init__(self, root: Path, repository: Repository | None) -> None:
        self._root = str(root)
        self.repository = repository
        self._is_linked_folder = {"": False}

    @cached_property
    def index(self) -> Index:
        """What git knows of the files, with the untracked ones."""
        assert self.repository
        return read_index(self.repository, with_untracked=True)

    def forget_index(self) -> None:
        """Read the index again when it is next needed. The list of files stays as it is."""
        vars(self).pop("index", None)

    @cached_property
    def _listing(self) -> tuple[list[str], list[Omission]]:
        if self.repository is None:
            return walk(Path(self._root))
        index = self.index
        return sorted({*index.entries, *index.conflicts, *index.untracked}), list(index.unlisted)

    @property
    def paths(self) -> list[str]:
        return self._listing[0]

    @property
    def unlisted(self) -> list[Omission]:
        return self._listing[1]

    def lacking(self, paths: Iterable[str]) -> set[str]:
        """A plain folder is not walked for this, since it may be of any size."""
        if self.repository:
            return super().lacking(paths)
        return {path for path in paths if not self.has(path)}

    def has(self, path: str) -> bool:
        """False for a tracked file that is deleted, and for a submodule."""
        try:
            return not stat.S_ISDIR(os.lstat(f"{self._root}/{path}").st_mode)
        except _NO_SUCH_FILE:
            return False
        except OSError:
            return True

    def is_link(self, path: str) -> bool:
        """Whether the file is a link, or a folder on the way to it is."""
        return self._is_below_link(path) or os.path.islink(f"{self._root}/{path}")

    def stamp(self, path: str) -> str | None:
        """It goes by the file's size and times, as git's index does."""
        now = time.time_ns()
        try:
            status = os.lstat(f"{self._root}/{path}")
        except _NO_SUCH_FILE:
            return ABSENT
        except OSError:
            return None
        if stat.S_ISDIR(status.st_mode):
            return ABSENT
        if stat.S_ISLNK(status.st_mode) or self._is_below_link(path):
            return LINKED
        modified, changed = status.st_mtime_ns, status.st_ctime_ns
        if now - max(modified, changed) < (_TICK_NS if modified % 10**9 else _COARSE_TICK_NS):
            return None
        return f"{status.st_size} {modified} {changed} {status.st_ino}"

    def _is_below_link(self, path: str) -> bool:
        folder = path.rpartition("/")[0]
        if folder not in self._is_linked_folder:
            # realpath also sees through a Windows junction, which islink does not. On Windows it
            # answers with backslashes and with the letter case on the disk, and git does neither.
            full = os.path.join(self._root, *folder.split("/"))
            real = os.path.realpath(full)
            self._is_linked_folder[folder] = os.path.normcase(real) != os.path.normcase(full)
        return self._is_linked_folder[folder]

    def read_project_file(self, path: str) -> bytes | None:
        """The team's files hold in a sparse checkout too, where only git's index may have them."""
        if self.repository is None or path not in self._outside_checkout or self.has(path):
            return super().read_project_file(path)
        with closing(BlobReader(self.repository)) as blobs:
            try:
                return StoredTree(self._outside_checkout, blobs).read_project_file(path)
            except UserError as error:
                folder = path.rpartition("/")[0] or path
                advice = f"Run 'git sparse-checkout add {folder}', which needs git 2.26."
                raise UserError(f"{error} {advice}") from error

    @cached_property
    def _outside_checkout(self) -> dict[str, Entry]:
        return list_outside_checkout(self.repository) if self.repository else {}

    def read(self, path: str, limit: int) -> bytes:
        full = os.path.normpath(os.path.join(self._root, path))
        if self.is_link(path) and not Path(os.path.realpath(full)).is_relative_to(self._root):
            raise UnmeasurableError("it leads out of the project")
        try:
            # Opening a named pipe would wait for a writer.
            status = os.stat(full)
            if not stat.S_ISREG(status.st_mode):
                raise UnmeasurableError("not a regular file")
            if status.st_size > limit:
                raise too_large(limit)
            with open(full, "rb") as stream:
                return stream.read()
        except OSError as error:
            cause = "it has vanished" if error.errno == errno.ENOENT else str(error.strerror)
            raise UnmeasurableError(cause.lower()) from error


class StoredTree(Tree):
    """A commit's files or the index's, read with no checkout."""

    def __init__(self, entries: Mapping[str, Entry], blobs: BlobReader) -> None:
        self.entries = entries
        self.repository = blobs.repository
        self._blobs = blobs

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.entries)

    def has(self, path: str) -> bool:
        return path in self.entries

    def is_link(self, path: str) -> bool:
        return self.entries[path].mode == LINK_MODE

    def stamp(self, path: str) -> str | None:
        if not (entry := self.entries.get(path)):
            return ABSENT
        return LINKED if entry.mode == LINK_MODE else entry.blob

    def read(self, path: str, limit: int) -> bytes:
        if self.is_link(path):
            raise UnmeasurableError("it is a link")
        return self._blobs.read(self.entries[path].blob, limit)
