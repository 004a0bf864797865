"""Finding the project that a path belongs to, and opening it as it is or as it was."""

import os
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from defectscan.cache import Cache, open_cache
from defectscan.config import Config, load_config
from defectscan.discovery.selection import Selection
from defectscan.discovery.trees import StoredTree, Tree, WorkTree
from defectscan.errors import UserError
from defectscan.git.objects import BlobReader, list_revision
from defectscan.git.repository import GitError, Repository, find_repository
from defectscan.storage import PROJECT_FOLDER


class Options(NamedTuple):
    """The command line's options that hold for all that is read of a project."""

    include_tests: bool = False
    exclude: Sequence[str] = ()
    use_cache: bool = True
    jobs: int | None = None


DEFAULTS = Options()


class Location(NamedTuple):
    """Where a project is. Its notes say why a repository there is read as a plain folder."""

    root: Path
    repository: Repository | None
    notes: tuple[str, ...] = ()


class Project(NamedTuple):
    root: Path
    repository: Repository | None
    # The commit that `tree` holds, or None for the work tree.
    revision: str | None
    tree: Tree
    # Today's, whatever the revision: it says how to read the project, and is no part of its past.
    config: Config
    options: Options
    cache: Cache
    notes: tuple[str, ...] = ()
    # The files on disk, where `tree` holds others.
    on_disk: Tree | None = None

    @property
    def work_tree(self) -> Tree:
        if self.revision is None:
            return self.tree
        return self.on_disk or WorkTree(self.root, self.repository)

    @property
    def is_past(self) -> bool:
        """Whether today's labels and model may have learned from what came after it."""
        head = self.repository.find_commit("HEAD") if self.repository and self.revision else None
        return self.revision != head

    @property
    def is_whole(self) -> bool:
        """False for a plain folder that merely holds the paths given, and may be any size."""
        return self.repository is not None or os.path.isdir(self.root / PROJECT_FOLDER)

    def relative(self, path: Path) -> str:
        """A path as the user typed it, from the root, with `/`. The root itself is ''."""
        typed = Path(os.path.abspath(path))
        for full in (
            Path(os.path.realpath(typed.parent), typed.name),
            Path(os.path.realpath(path)),
        ):
            if full.is_relative_to(self.root):
                name = "/".join(full.relative_to(self.root).parts)
                return self._as_listed(name) if sys.platform in ("darwin", "win32") else name
        raise UserError(
            f"{path} is outside the project at {self.root}. Give one project at a time."
        )

    def _as_listed(self, name: str) -> str:
        """macOS and Windows open `SRC/Cart.py` as `src/cart.py`, and git knows only the latter."""
        if not name or not self.is_whole:
            return name
        paths, depth = self.tree.paths, name.count("/") + 1
        if name in paths:
            return name
        starts = {"/".join(path.split("/")[:depth]) for path in paths}
        alike = [start for start in starts if _folded(start) == _folded(name)]
        return alike[0] if len(alike) == 1 else name


def _folded(path: str) -> str:
    """macOS also takes a letter with an accent, as one character or as two, for the same."""
    return unicodedata.normalize("NFC", path).casefold()


@contextmanager
def open_project(
    path: Path = Path(), revision: str | None = None, options: Options = DEFAULTS
) -> Iterator[Project]:
    """The project that holds `path`. With a revision, the path need not exist any more."""
    if revision is None:
        require_path(path)
    root, repository, notes = locate_project(path)
    tree = WorkTree(root, repository)
    config, cache = load_config(tree.read_project_file), cache_for(repository, options)
    project = Project(root, repository, None, tree, config, options, cache, notes)
    with closing(cache):
        if revision is None:
            yield project
        else:
            with at_revision(project, revision) as past:
                yield past


@contextmanager
def at_revision(project: Project, revision: str) -> Iterator[Project]:
    """The same project as a commit holds it, read from git's objects."""
    repository = require_repository(project, f"Reading '{revision}'")
    commit = repository.commit(revision)
    with closing(BlobReader(repository)) as blobs:
        tree = StoredTree(list_revision(repository, commit), blobs)
        yield project._replace(revision=commit, tree=tree)


def cache_for(repository: Repository | None, options: Options) -> Cache:
    """A partial clone has entries of its own, since other clones know of objects that it lacks."""
    return open_cache(options.use_cache, repository.partial_clone_id() if repository else "")


def selection_of(project: Project) -> Selection:
    """The rules by which the project's configuration and options leave files out."""
    options = project.options
    # Like the root's configuration, that of the packages is today's.
    read = project.work_tree.read_project_file
    return Selection(project.tree, project.config, options.exclude, options.include_tests, read)


def require_repository(project: Project, purpose: str) -> Repository:
    if project.repository is None:
        cause = " ".join(project.notes) or f"{project.root} is not in one."
        raise UserError(f"{purpose} needs a git repository. {cause}")
    return project.repository


def require_path(path: Path) -> None:
    if not os.path.exists(path):
        raise UserError(f"{path} does not exist. Give a file or a folder.")


def locate_project(path: Path) -> Location:
    """The project that holds `path`, which need not exist any more."""
    full = Path(os.path.abspath(path))
    folder = Path(os.path.realpath(next(filter(os.path.isdir, (full, *full.parents)))))
    if not os.access(folder, os.R_OK | os.X_OK):
        raise UserError(f"Cannot read {folder}: permission denied.")
    notes: tuple[str, ...] = ()
    try:
        repository = find_repository(folder)
    except GitError as error:
        repository, notes = None, (f"{folder} is read as a plain folder, since {error}",)
    # What git ignores, such as an unpacked release, has no part in the repository around it.
    if repository and folder != repository.root and _is_apart(repository, folder):
        repository = None
    root = repository.root if repository else _plain_root(folder, os.path.isdir(path))
    return Location(root, repository, notes)


def _is_apart(repository: Repository, folder: Path) -> bool:
    return not folder.is_relative_to(repository.root) or repository.ignores(
        folder.relative_to(repository.root).as_posix()
    )


def _plain_root(folder: Path, is_scanned: bool) -> Path:
    """Without git: a folder that has stored a project, else the scanned one, else where we are."""
    for above in (folder, *folder.parents):
        if os.path.isdir(above / PROJECT_FOLDER):
            return above
    if is_scanned:
        return folder
    here = Path.cwd()
    return here if folder.is_relative_to(here) and not Path.home().is_relative_to(here) else folder
