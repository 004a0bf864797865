"""The step from a commit to a project's tree, which may be the files on disk."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from defectscan.change.diff.steps import Step, read_steps
from defectscan.change.disk import compare_with_commit
from defectscan.discovery.trees import StoredTree
from defectscan.git.objects import list_revision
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
    changes, contents = compare_with_commit(project, base, {file.path for file in files}, follows)
    if isinstance(tree, StoredTree):
        entries = tree.entries
    else:
        entries = list_revision(repository, base) if base else {}
    known = {path: entry.blob for path, entry in entries.items()}
    known |= {change.path: change.new_blob for change in changes}
    blobs = [known.get(file.path, "") for file in files]
    groups = [changes] if changes else []
    steps = read_steps(repository, groups, project.cache, no_progress, list(contents.values()))
    return Pending(blobs, steps)
