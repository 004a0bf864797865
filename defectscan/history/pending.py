"""What differs between a commit and a project's tree, which may be the files on disk."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from defectscan.change.diff.steps import Step, followed, read_steps
from defectscan.discovery.trees import StoredTree
from defectscan.errors import UnmeasurableError
from defectscan.git.changes import read_diff
from defectscan.git.log import Change
from defectscan.git.objects import list_revision
from defectscan.git.patches import blob_id
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.project import Project, require_repository
from defectscan.records import SourceFile, no_progress


class Pending(NamedTuple):
    # The blob of each of the given files, as the tree holds it.
    blobs: list[str]
    # One step, or none if nothing differs.
    steps: list[Step]


def read_pending(
    project: Project, base: str | None, files: Sequence[SourceFile], follows: Callable[[str], bool]
) -> Pending:
    """With no `base`, every file is new."""
    repository, tree = require_repository(project, "Reading history"), project.tree
    is_same = base is not None and base == project.revision
    changes = () if is_same else followed(read_diff(repository, base, project.revision), follows)
    contents: list[bytes] = []
    if isinstance(tree, StoredTree):
        blobs = [tree.entries[file.path].blob for file in files]
    else:
        blobs, changes, contents = _on_disk(project, base, files, changes, follows)
    groups = [changes] if changes else []
    return Pending(blobs, read_steps(repository, groups, project.cache, no_progress, contents))


def _on_disk(
    project: Project,
    base: str | None,
    files: Sequence[SourceFile],
    staged: Sequence[Change],
    follows: Callable[[str], bool],
) -> tuple[list[str], tuple[Change, ...], list[bytes]]:
    """The files are hashed here, since git would run the filters that a repository names."""
    repository, tree = require_repository(project, "Reading history"), project.tree
    like = base or repository.line("hash-object", "-t", "tree", "--stdin")
    absent = "0" * len(like)
    old = {p: e.blob for p, e in list_revision(repository, base).items()} if base else {}
    renamed = {c.path: c.old_path for c in staged if c.status == "R" and not tree.has(c.old_path)}
    blobs, changes, contents = [], [], []
    for path in (file.path for file in files):
        old_path, data = renamed.get(path, path), b""
        with suppress(UnmeasurableError):
            data = tree.read(path, MAX_BYTES)
        blobs.append(blob_id(data, like))
        if (blob := old.pop(old_path, absent)) != blobs[-1] or old_path != path:
            status = "R" if old_path != path else "A" if blob == absent else "M"
            changes.append(Change(status, path, old_path, blob, blobs[-1]))
            contents.append(data)
    gone = [path for path in old if follows(path) and not tree.has(path)]
    if gone and repository.is_sparse():
        gone = [change.path for change in staged if change.status == "D"]
    changes += [Change("D", path, path, old[path], absent) for path in gone if path in old]
    return blobs, tuple(changes), contents
