"""A project's files, in a folder or in git's objects, behind one interface."""

import errno
import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import closing
from functools import cached_property
from pathlib import Path

from defectscan.discovery.walk import walk
from defectscan.errors import UnmeasurableError, UserError
from defectscan.git.objects import (
    LINK_MODE,
    BlobReader,
    Entry,
    list_outside_checkout,
    list_work_tree,
    too_large,
)
from defectscan.git.repository import Repository
from defectscan.records import Omission

_MAX_PROJECT_FILE_BYTES = 256 << 20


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

    @abstractmethod
    def has(self, path: str) -> bool: ...

    @abstractmethod
    def is_link(self, path: str) -> bool: ...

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
    def _listing(self) -> tuple[list[str], list[Omission]]:
        if self.repository is None:
            return walk(Path(self._root))
        return list_work_tree(self.repository)

    @property
    def paths(self) -> list[str]:
        return self._listing[0]

    @property
    def unlisted(self) -> list[Omission]:
        return self._listing[1]

    def has(self, path: str) -> bool:
        """False for a tracked file that is deleted, and for a submodule."""
        try:
            return not stat.S_ISDIR(os.lstat(f"{self._root}/{path}").st_mode)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return False
        except OSError:
            return True

    def is_link(self, path: str) -> bool:
        """Whether the file is a link, or a folder on the way to it is."""
        folder = path.rpartition("/")[0]
        if folder not in self._is_linked_folder:
            # realpath also sees through a Windows junction, which islink does not. On Windows it
            # answers with backslashes and with the letter case on the disk, and git does neither.
            full = os.path.join(self._root, *folder.split("/"))
            real = os.path.realpath(full)
            self._is_linked_folder[folder] = os.path.normcase(real) != os.path.normcase(full)
        return self._is_linked_folder[folder] or os.path.islink(f"{self._root}/{path}")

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

    def read(self, path: str, limit: int) -> bytes:
        if self.is_link(path):
            raise UnmeasurableError("it is a link")
        return self._blobs.read(self.entries[path].blob, limit)
