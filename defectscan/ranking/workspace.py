"""What all questions about one project share, from one question to the next."""

import os
import time
from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from defectscan.config import load_config
from defectscan.discovery.trees import StoredTree, WorkTree
from defectscan.errors import UserError
from defectscan.git.objects import BlobReader, list_revision
from defectscan.git.repository import Repository
from defectscan.pipeline.known_files import forget_files
from defectscan.pipeline.project import Location, Options, Project, cache_for, require_repository
from defectscan.records import Progress, no_progress

if TYPE_CHECKING:
    from defectscan.ranking.state import State

# Enough for the files on disk, their commit, and the base of a pull request.
_MOST_STATES = 3


class _WatchedWorkTree(WorkTree):
    """Remembers the settings files that were read, so that `refresh` can tell if one changed."""

    def __init__(self, root: Path, repository: Repository | None) -> None:
        super().__init__(root, repository)
        self.settings: dict[str, bytes | None] = {}

    def read_project_file(self, path: str) -> bytes | None:
        if path not in self.settings:
            self.settings[path] = super().read_project_file(path)
        return self.settings[path]

    def has_the_settings_of(self, earlier: "_WatchedWorkTree") -> bool:
        try:
            return all(self.read_project_file(p) == data for p, data in earlier.settings.items())
        except UserError:
            return False


class Workspace:
    """One thread at a time may use it. `Analysis` sees to that."""

    def __init__(
        self, location: Location, options: Options, progress: Progress = no_progress
    ) -> None:
        self.options, self.progress = options, progress
        self._open(location)

    def _open(self, location: Location) -> None:
        self.root, self.repository, self.notes = location
        self.cache = cache_for(self.repository, self.options)
        self.blobs = BlobReader(self.repository) if self.repository else None
        self.work_tree = _WatchedWorkTree(self.root, self.repository)
        self.tree_of = lru_cache(_MOST_STATES)(self._tree_of)
        self._clone: object = None
        # The states that were asked for lately, the most recent last.
        self._states: dict[Hashable, State] = {}

    @cached_property
    def project(self) -> Project:
        """The files on disk, with the configuration on disk. Raises if that is broken."""
        config = load_config(self.work_tree.read_project_file)
        where = self.root, self.repository
        return Project(*where, None, self.work_tree, config, self.options, self.cache, self.notes)

    def at(self, revision: str, project: Project | None = None) -> Project:
        """The files of a commit, with the configuration of `project`, or else that on disk."""
        project = project or self.project
        repository = require_repository(project, f"Reading '{revision}'")
        commit = repository.commit(revision)
        return project._replace(revision=commit, tree=self.tree_of(commit), on_disk=self.work_tree)

    def _tree_of(self, commit: str | None) -> StoredTree:
        """The files of the commit with this id, or no files."""
        assert self.blobs
        entries = list_revision(self.blobs.repository, commit) if commit else {}
        return StoredTree(entries, self.blobs)

    def state(
        self, project: Project, with_history: bool = True, paths: tuple[str, ...] | None = None
    ) -> "State":
        """Measure `project` or those of its paths, and read their history, unless that is held."""
        # Imported here, since most changes pass the gate with no need for a history or a ranking.
        from defectscan.ranking.state import State, read_inputs

        # The tree of a commit may have some of its files replaced.
        replaced = tuple(getattr(project.tree, "changes", ()))
        key = project.revision, replaced, project.config, with_history, paths
        state = self._states.pop(key, None)
        if state is None:
            self._clone = self._clone or self._clone_stamp()
            project = project._replace(on_disk=self.work_tree)
            state = State(project, read_inputs(project, self.progress, with_history, paths))
        self._states[key] = state
        if len(self._states) > _MOST_STATES:
            del self._states[next(iter(self._states))]
        return state

    def refresh(self, location: Location, paths: Iterable[str] = ()) -> None:
        """Forget what may have changed. `paths` are read again, whatever their times say."""
        if self.repository:
            self.repository.refresh()
        vars(self).pop("project", None)
        if not self._is_at(location):
            self.close()
            self._open(location)
        earlier, self.work_tree = self.work_tree, _WatchedWorkTree(self.root, self.repository)
        forget_files(self.cache, self.root, paths)
        states, self._states = self._states, {}
        clone, self._clone = self._clone, self._clone_stamp() if states else None
        # A commit never changes, so its state holds as long as the rules for reading it do.
        if states and clone == self._clone and self.work_tree.has_the_settings_of(earlier):
            self._states = {
                key: state
                for key, state in states.items()
                if state.project.revision
                if not state.history or time.time() < state.history.expires
            }
            for state in self._states.values():
                state.project = state.project._replace(on_disk=self.work_tree)

    def _is_at(self, location: Location) -> bool:
        """False after `git init`, once `.git` is gone, or in a partial clone that was made anew."""
        if (location.repository, location.notes) != (self.repository, self.notes):
            return False
        return not self.repository or self.repository.partial_clone_id() == self.cache.prefix

    def _clone_stamp(self) -> object:
        """What can change the answer for a fixed commit: git's settings and files, or a fetch."""
        if not (repository := self.repository):
            return None
        fetched = None
        with suppress(OSError):
            fetched = os.stat(repository.git_path("objects") / "pack").st_mtime_ns
        parents = repository.shallow_commits(), repository.has_replacements
        return repository.settings, repository.attribute_files(), parents, fetched

    def close(self) -> None:
        self._states.clear()
        self.tree_of.cache_clear()
        self.cache.held.clear()
        self.rest()

    def rest(self) -> None:
        """Let go of the cache's file and of git. The next question takes them up again."""
        self.cache.close()
        # Each question looks up HEAD anew, and an index from before a commit would not match it.
        self.work_tree.forget_index()
        if self.blobs:
            self.blobs.close()
