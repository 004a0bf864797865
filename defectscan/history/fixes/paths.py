"""The changed files by which commits are decided, for callers that need none of their lines."""

from collections.abc import Sequence

from defectscan.git.log import Commit
from defectscan.history import log
from defectscan.history.changed_files import read_changed_files
from defectscan.pipeline.project import Project


def changed_paths(project: Project, commits: Sequence[Commit]) -> dict[str, list[str]]:
    """Without merges, and without the commits whose trees a partial clone lacks."""
    return log.changed_paths(commits, read_changed_files(project, commits).by_commit)
