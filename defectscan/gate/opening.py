"""Opening a change: its two sides, its files, and the rules that hold for it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial

from defectscan.change.disk import Disk, Start, StartTree
from defectscan.change.edits import Edits, read_edits
from defectscan.change.versions import Contents
from defectscan.discovery.selection import Selection
from defectscan.discovery.trees import StoredTree, Tree
from defectscan.errors import UserError
from defectscan.gate.changed_files import ChangedFiles
from defectscan.gate.range import Range, Request, find_range, refuse_conflicts
from defectscan.gate.settings import Settings, base_settings, own_settings, reader
from defectscan.git.changes import Index, read_diff, read_index
from defectscan.git.log import Change
from defectscan.git.objects import BlobReader
from defectscan.git.repository import find_repository
from defectscan.pipeline.project import Location, Project
from defectscan.ranking.workspace import Workspace


class Gate:
    """One set of rules, and the means to read the files of the changes that it is to judge."""

    def __init__(self, workspace: Workspace, rules: Tree, settings: Settings, disk: Disk) -> None:
        """`rules` holds the `.gitattributes` and the packages' configuration by which to judge."""
        assert workspace.repository
        self.workspace, self.repository = workspace, workspace.repository
        self.settings, self.disk = settings, disk
        config, options = settings.config, workspace.options
        # Not the workspace's own project, whose configuration is on disk and may be broken.
        where, disk_tree = (workspace.root, self.repository), workspace.work_tree
        self.project = Project(
            *where, None, rules, config, options, workspace.cache, on_disk=disk_tree
        )
        self.contents = Contents(self.project, disk.read)
        select = partial(Selection, rules, config, options.exclude, options.include_tests)
        self._before, self.selection = select(), select()

    def sort_files(
        self, diffs: Sequence[Sequence[Change]], parents: Sequence[str], after: Callable[[], Tree]
    ) -> ChangedFiles:
        """Either side's tree is listed only if a file's name leaves a doubt."""
        self._before.look_at(partial(self.workspace.tree_of, next(iter(parents), None)))
        self.selection.look_at(after)
        return ChangedFiles(diffs, self._before, self.selection, self.contents)


class OpenChange:
    def __init__(
        self,
        gate: Gate,
        found: Range | str,
        diffs: Sequence[Sequence[Change]],
        tree: Callable[[], Tree],
        start: Start | None = None,
    ) -> None:
        """`diffs` holds the change as each parent sees it, and `tree` the files that it leaves."""
        self.gate = gate
        # Or the reason why there is no change to judge.
        self.range = found
        self.parents = found.parents if isinstance(found, Range) else ()
        self.shown = found.shown if isinstance(found, Range) else None
        self.diff = diffs[0]
        self.files = gate.sort_files(diffs, self.parents, tree)
        self._tree, self._start = tree, start

    @cached_property
    def after(self) -> Project:
        """The project as the change leaves it."""
        commit = self.range.commit if isinstance(self.range, Range) else None
        return self.gate.project._replace(revision=commit, tree=self._tree())

    @cached_property
    def base(self) -> Project | None:
        """The project as the change found it, which for a merge is its first parent."""
        if not self.parents:
            return None
        commit, start, gate = self.parents[0], self._start, self.gate
        tree = StartTree(start, gate.disk.blobs) if start else gate.workspace.tree_of(commit)
        return gate.project._replace(revision=commit, tree=tree)

    @cached_property
    def edits(self) -> Edits:
        """The functions and the lines of code that it edits."""
        return read_edits(self.files.own_files)


@contextmanager
def open_change(workspace: Workspace, request: Request) -> Iterator[OpenChange]:
    with _in_repository(workspace) as (workspace, blobs):
        repository = blobs.repository
        found = find_range(repository, request)
        change = found if isinstance(found, Range) else Range((), None, None, "")
        index = Index()
        if request.commits is None:
            index = read_index(repository, with_untracked=change.on_disk)
            refuse_conflicts(index.conflicts)
        disk = Disk(workspace.work_tree, blobs, index if change.on_disk else None)
        stored = workspace.tree_of
        tree: Tree = workspace.work_tree if change.on_disk else StoredTree(index.entries, blobs)
        tree = stored(change.commit) if change.commit else tree

        def diff(parent: str | None) -> Sequence[Change]:
            wanted = None if request.paths is None else frozenset(request.paths).__contains__
            if change.on_disk:
                return disk.diff(request.start or Start(parent), wanted)
            files = change.diff or read_diff(repository, parent, change.commit)
            return [file for file in files if wanted is None or wanted(file.path)]

        diffs = [diff(parent) for parent in change.parents or [None]] if change is found else [()]
        rules = stored(change.authority) if change.authority else tree
        settings = _settings(change, diffs[0], tree, workspace.work_tree, stored)
        gate = Gate(workspace, rules, settings, disk)
        yield OpenChange(gate, found, diffs, lambda: tree, request.start)


@contextmanager
def gate_of_work_tree(workspace: Workspace) -> Iterator[Gate]:
    """Today's rules, committed or not, so that a team can try a limit or a model on its past."""
    with _in_repository(workspace) as (workspace, blobs):
        tree = workspace.work_tree
        settings = own_settings(reader(tree, tree), lambda: None)
        yield Gate(workspace, tree, settings, Disk(tree, blobs))


def _settings(
    change: Range,
    diff: Sequence[Change],
    tree: Tree,
    disk: Tree,
    stored: Callable[[str | None], Tree],
) -> Settings:
    parent = next(iter(change.parents), None)
    if not (change.commit or change.authority):
        own = reader(tree, disk, with_untracked=True)
        return own_settings(own, lambda: reader(stored(parent), disk) if parent else None)
    # A root commit has no base, and so goes by the defaults.
    sides = stored(change.authority or parent), stored(parent), tree
    base, before, after = (reader(side, disk) for side in sides)
    edited = [path for file in diff for path in (file.path, file.old_path)]
    return base_settings(base, before, after, edited)


@contextmanager
def _in_repository(workspace: Workspace) -> Iterator[tuple[Workspace, BlobReader]]:
    """A folder that git ignores is scanned apart, but the gate judges the repository around it."""
    if workspace.blobs:
        yield workspace, workspace.blobs
        return
    if (repository := find_repository(workspace.root)) is None:
        raise UserError(
            f"{workspace.root} is not in a git repository, so it has no change to judge."
        )
    outer = Workspace(Location(repository.root, repository), workspace.options, workspace.progress)
    assert outer.blobs
    try:
        yield outer, outer.blobs
    finally:
        outer.rest()
