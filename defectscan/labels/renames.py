"""Where git says that a file went. A label with no commit and no fingerprint has only its path."""

from contextlib import suppress

from defectscan.git.repository import GitError, Repository, from_git
from defectscan.pipeline.project import Project

_MOST_STEPS = 10
_ONLY_RENAMES = ("-r", "-M", "-z", "--name-status", "--diff-filter=R")


def renamed_to(project: Project, path: str) -> str | None:
    """The path in the project's tree of the file that was last at `path`, if it still exists."""
    if (repository := project.repository) is None:
        return None
    # A shallow or a partial clone may lack what it takes to tell.
    with suppress(GitError, OSError, KeyError):
        for _ in range(_MOST_STEPS):
            path = _next_path(repository, project.revision, path)
            if project.tree.has(path):
                return path
    return None


def _next_path(repository: Repository, revision: str | None, path: str) -> str:
    if revision is None:
        staged = _renames(repository.run("diff-index", "--cached", *_ONLY_RENAMES, "HEAD"))
        if path in staged:
            return staged[path]
    last = repository.line("rev-list", "-1", revision or "HEAD", "--", path)
    return _renames(repository.run("diff-tree", *_ONLY_RENAMES, f"{last}^", last))[path]


def _renames(output: bytes) -> dict[str, str]:
    """Each rename is three fields: its status, the old path and the new one."""
    fields = from_git(output).split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=True))
