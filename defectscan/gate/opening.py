"""Opening a change: its two sides, its files, and the gate that holds for it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from defectscan.cache import open_cache
from defectscan.discovery.trees import StoredTree, Tree, WorkTree
from defectscan.errors import UserError
from defectscan.gate.changed_files import ChangedFiles
from defectscan.gate.disk import Disk
from defectscan.gate.gate import Gate
from defectscan.gate.range import Range, Request, find_range, refuse_conflicts
from defectscan.gate.settings import Settings, base_settings, own_settings, reader
from defectscan.git.changes import list_index, read_diff
from defectscan.git.log import Change
from defectscan.git.objects import BlobReader, list_revision
from defectscan.git.repository import Repository, find_repository
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.project import Options, Project


class OpenChange(NamedTuple):
    gate: Gate
    # Or the reason why there is no change to judge.
    range: Range | str
    # The change as its first parent sees it.
    diff: Sequence[Change]
    files: ChangedFiles
    # The files as the change leaves them.
    tree: Tree


@contextmanager
def open_change(folder: Path, request: Request, options: Options) -> Iterator[OpenChange]:
    repository = require_repository(folder)
    entries, conflicts = list_index(repository)
    if request.commits is None:
        refuse_conflicts(conflicts)
    found = find_range(repository, request)
    with closing(BlobReader(repository)) as blobs:
        disk = Disk(repository, partial(blobs.read, limit=MAX_BYTES))
        work_tree = WorkTree(repository.root, repository)

        def stored(commit: str) -> Tree:
            return StoredTree(list_revision(repository, commit), blobs)

        change = found if isinstance(found, Range) else Range((), None, None, "")
        tree: Tree = work_tree if change.on_disk else StoredTree(entries, blobs)
        tree = stored(change.commit) if change.commit else tree
        diffs = [
            disk.diff(parent) if change.on_disk else read_diff(repository, parent, change.commit)
            for parent in (change.parents or [None] if change is found else [])
        ] or [()]
        rules = stored(change.authority) if change.authority else tree
        if change.commit or change.authority:
            edited = [path for file in diffs[0] for path in (file.path, file.old_path)]
            # A root commit has no base, and so goes by the defaults.
            parent = stored(change.parents[0]) if change.parents else StoredTree({}, blobs)
            sides = (rules if change.authority else parent, parent, tree)
            base, before, after = (reader(each, work_tree) for each in sides)
            settings = base_settings(base, before, after, edited)
        else:
            own = reader(tree, work_tree, with_untracked=True)
            settings = own_settings(own, partial(_read_head, repository, stored, work_tree))
        with _open_gate(blobs, rules, settings, options, disk) as gate:
            files = gate.sort(diffs, change.parents, lambda: tree)
            yield OpenChange(gate, found, diffs[0], files, tree)


@contextmanager
def gate_of_work_tree(repository: Repository, options: Options) -> Iterator[Gate]:
    """Today's rules, committed or not, so that a team can try a limit or a model on its past."""
    tree = WorkTree(repository.root, repository)
    settings = own_settings(reader(tree, tree), lambda: None)
    with closing(BlobReader(repository)) as blobs:
        disk = Disk(repository, partial(blobs.read, limit=MAX_BYTES))
        with _open_gate(blobs, tree, settings, options, disk) as gate:
            yield gate


def require_repository(folder: Path) -> Repository:
    if not folder.exists():
        raise UserError(f"{folder} does not exist. Give a path in a git repository.")
    repository = find_repository((folder if folder.is_dir() else folder.parent).resolve())
    if repository is None:
        raise UserError(f"{folder} is not in a git repository, so it has no change to judge.")
    return repository


def _read_head(
    repository: Repository, stored: Callable[[str], Tree], work_tree: Tree
) -> Callable[[str], bytes | None] | None:
    head = repository.find_commit("HEAD")
    return reader(stored(head), work_tree) if head else None


@contextmanager
def _open_gate(
    blobs: BlobReader, rules: Tree, settings: Settings, options: Options, disk: Disk
) -> Iterator[Gate]:
    """Not by `open_project`, which reads the configuration on disk, and that may be broken."""
    repository = blobs.repository
    with closing(open_cache(options.use_cache)) as cache:
        project = Project(repository.root, repository, None, rules, settings.config, options, cache)
        yield Gate(project, settings, blobs, disk)
