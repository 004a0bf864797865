"""The repositories that the server may answer about, and the analysis that it holds for each."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from defectscan.errors import UserError
from defectscan.git.repository import Repository, find_repository

if TYPE_CHECKING:
    from defectscan.analysis import Analysis

# Each holds a whole project's survey and history in memory.
_MOST_HELD = 4


class Served:
    """One work tree."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        # What the analysis is doing, or did last.
        self.step = "Reading the project"
        # Questions wait here for their turn. In a shared pool they would take up every thread.
        self.worker = ThreadPoolExecutor(max_workers=1)
        self._is_closed = False

    @cached_property
    def analysis(self) -> "Analysis":
        # Imported here, so that the handshake does not wait for it.
        from defectscan.analysis import Analysis

        return Analysis(self.repository.root, progress=self._follow)

    def close(self) -> None:
        self._is_closed = True

    def _follow(self, task: str, done: int, total: int) -> None:
        if self._is_closed:
            raise UserError("The server has put this repository aside. Ask again.")
        self.step = f"{task}: {done:,} of {total:,}"


class ServedRepositories:
    """That of the folder in which the server was started, those of `roots`, and their worktrees."""

    def __init__(self, folder: Path, roots: Sequence[Path]) -> None:
        self._folder = folder
        self._allowed = [*filter(None, [find_repository(folder)]), *map(_require_root, roots)]
        self._lock = threading.Lock()
        # The one that was asked about last comes last.
        self._held: dict[Path, Served] = {}

    def find(self, path: str) -> tuple[Served, Path]:
        """The work tree that holds `path`, and the full path."""
        if not os.path.exists(self._folder / path):
            raise UserError(
                f"'{path}' does not exist. Give a full path, or one that starts at {self._folder}."
            )
        full = (self._folder / path).resolve()
        repository = find_repository(full if full.is_dir() else full.parent)
        if repository is None or _git_folder(repository) not in map(_git_folder, self._allowed):
            roots = ", ".join(str(each.root) for each in self._allowed) or "none"
            raise UserError(
                f"'{path}' is not in a git repository that this server serves ({roots}). "
                "Give a path in one, or have the server started with --root FOLDER."
            )
        with self._lock:
            served = self._held.pop(repository.root, None) or Served(repository)
            self._held[repository.root] = served
            if len(self._held) > _MOST_HELD:
                self._held.pop(next(iter(self._held))).close()
        return served, full

    def close(self) -> None:
        """Stop the work that is under way."""
        with self._lock:
            for served in self._held.values():
                served.close()


def _require_root(root: Path) -> Repository:
    if root.is_dir() and (repository := find_repository(root.resolve())):
        return repository
    raise UserError(f"--root {root} is not a folder of a git repository. Give one that is.")


def _git_folder(repository: Repository) -> Path | None:
    """What all worktrees of a repository share, or None if this one has been deleted."""
    if not repository.root.is_dir():
        return None
    return (repository.root / repository.line("rev-parse", "--git-common-dir")).resolve()
