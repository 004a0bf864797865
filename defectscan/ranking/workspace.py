"""What all questions about one project share, from one question to the next."""

from functools import cached_property
from typing import TYPE_CHECKING

from defectscan.cache import open_cache
from defectscan.config import load_config
from defectscan.discovery.trees import StoredTree, WorkTree
from defectscan.git.objects import BlobReader, list_revision
from defectscan.pipeline.project import Location, Options, Project, require_repository
from defectscan.records import Progress, no_progress

if TYPE_CHECKING:
    from defectscan.ranking.state import State

# Enough for the files on disk, their commit, and the base of a pull request.
_MOST_STATES = 3


class Workspace:
    """One thread at a time may use it. `Analysis` sees to that."""

    def __init__(
        self, location: Location, options: Options, progress: Progress = no_progress
    ) -> None:
        self.root, self.repository, self.notes = location
        self.options, self.progress = options, progress
        self.cache = open_cache(options.use_cache)
        self.blobs = BlobReader(self.repository) if self.repository else None
        self.work_tree = WorkTree(self.root, self.repository)
        # The one that was asked for last comes last.
        self._states: dict[object, State] = {}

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
        assert self.blobs
        tree = StoredTree(list_revision(repository, commit), self.blobs)
        return project._replace(revision=commit, tree=tree)

    def state(
        self, project: Project, with_history: bool = True, paths: tuple[str, ...] | None = None
    ) -> "State":
        """Measure `project` or those of its paths, and read their history, unless that is held."""
        # Imported here, since most changes pass the gate with no need for a history or a ranking.
        from defectscan.ranking.inputs import read_inputs
        from defectscan.ranking.state import State

        key = project.revision, project.config, with_history, paths
        state = self._states.pop(key, None)
        if state is None:
            state = State(project, read_inputs(project, self.progress, with_history, paths))
        self._states[key] = state
        if len(self._states) > _MOST_STATES:
            del self._states[next(iter(self._states))]
        return state

    def refresh(self) -> None:
        """Forget what may have changed."""
        self.work_tree = WorkTree(self.root, self.repository)
        vars(self).pop("project", None)
        self._states.clear()

    def rest(self) -> None:
        """Let go of the cache's file and of git. The next question takes them up again."""
        self.cache.close()
        if self.blobs:
            self.blobs.close()
