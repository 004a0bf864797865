"""Changing a file that the project keeps, such as its labels, so that nothing in it is lost."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from defectscan.cache import cache_folder
from defectscan.discovery.trees import WorkTree
from defectscan.errors import UserError
from defectscan.git.repository import GitError
from defectscan.pipeline.project import Project
from defectscan.storage import PROJECT_FOLDER, write_atomically


class StoredFile(NamedTuple):
    project: Project
    # From the project's root, as messages call it.
    name: str
    path: Path
    # What it held when the lock was taken, or None if the project has no such file yet.
    data: bytes | None

    def write(self, data: bytes) -> None:
        """Replace the file, or raise UserError and leave it as it was."""
        was_absent = not self.path.exists()
        write_atomically(self.path, data)
        if was_absent and self.data is not None and self.project.repository:
            # A sparse checkout had left it out, and git before 2.36 would never see the edit.
            with suppress(GitError):
                self.project.repository.run("update-index", "--no-skip-worktree", "--", self.name)


def stored_path(project: Project, name: str) -> Path:
    """Where the project keeps a file. A cloned repository's links may not lead us out of it."""
    path = Path(os.path.realpath(project.root / name))
    if not path.is_relative_to(project.root):
        raise UserError(f"{name} leads out of the project through a link. Remove the link.")
    if os.path.lexists(path) and not os.path.isfile(path):
        raise UserError(f"{name} is not a regular file. Remove it.")
    return path


def read_stored(project: Project, name: str) -> StoredFile:
    """The file as the work tree has it, or as git does where a sparse checkout leaves it out."""
    path = stored_path(project, name)
    data = WorkTree(project.root, project.repository).read_project_file(name)
    return StoredFile(project, name, path, data)


@contextmanager
def editing_stored(project: Project, name: str) -> Iterator[StoredFile]:
    """As `read_stored`, and no other run edits the project's files until the block ends."""
    # Imported here, since commands that only read do not wait for it to load.
    from filelock import FileLock

    with ExitStack() as stack:
        # Some network file systems have no locks. The write is still all or nothing.
        with suppress(OSError, NotImplementedError):
            stack.enter_context(FileLock(_lock_path(project), is_singleton=True))
        yield read_stored(project, name)


def sparse_note(project: Project) -> str | None:
    """What to tell a user who has just changed a stored file, if a plain `git add` refuses it."""
    if project.repository is None or not project.repository.is_sparse():
        return None
    # Older versions of git neither refuse the file nor know the option.
    if project.repository.git_version() < (2, 34):
        return None
    return f"This is a sparse checkout, so stage it with 'git add --sparse {PROJECT_FOLDER}'."


def _lock_path(project: Project) -> Path:
    """Never in the work tree, where it would be committed."""
    if project.repository:
        return project.repository.git_path("defectscan.lock")
    digest = hashlib.sha256(os.fsencode(os.path.normcase(project.root))).hexdigest()
    return cache_folder() / f"{digest[:32]}.lock"
