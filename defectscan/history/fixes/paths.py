"""The changed files by which commits are decided, for callers that need none of their lines."""

from collections.abc import Sequence

from defectscan.git.log import Commit
from defectscan.history.changed_files import read_commit_changes
from defectscan.pipeline.project import Project, require_repository


def changed_paths(project: Project, commits: Sequence[Commit]) -> dict[str, list[str]]:
    """Without merges, and without the commits whose trees a partial clone lacks."""
    plain = [commit for commit in commits if len(commit.parents) < 2]
    repository = require_repository(project, "Reading history")
    changes = read_commit_changes(repository, plain, project.cache)[0]
    return {id_: [change.path for change in sides[0]] for id_, sides in changes.items()}
