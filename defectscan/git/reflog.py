"""Git's reflogs: where HEAD has been in one work tree, what took it there, and the stashes."""

from typing import NamedTuple

from defectscan.git.repository import GitError, Repository, from_git

# No plumbing gives an entry's message, so each setting that `git log` would obey is overruled.
_PLAIN_LOG = ("--no-show-signature", "--no-notes", "--no-color", "--encoding=UTF-8")


class HeadMove(NamedTuple):
    commit: str
    parents: list[str]
    # The author's time and the subject, which a rebase keeps.
    identity: tuple[str, str]
    # Such as "commit: Add a rate", or "pull: Fast-forward".
    message: str


def count_moves(repository: Repository) -> int:
    try:
        return int(repository.line("rev-list", "--walk-reflogs", "--count", "HEAD", "--"))
    except GitError:
        # HEAD has no commit yet.
        return 0


def list_stashes(repository: Repository) -> list[str]:
    try:
        return repository.line("rev-list", "--walk-reflogs", "refs/stash", "--").split()
    except GitError:
        # Nothing is stashed.
        return []


def moves_since(repository: Repository, count: int) -> list[HeadMove]:
    """The moves that came after the first `count`, the newest first."""
    newer = count_moves(repository) - count
    if newer <= 0:
        return []
    options = ("--walk-reflogs", f"--max-count={newer}", "--format=%H%x00%P%x00%at%x00%s%x00%gs")
    lines = from_git(repository.run("log", *_PLAIN_LOG, *options, "HEAD", "--")).split("\n")[:-1]
    return [
        HeadMove(commit, parents.split(), (time, subject), message)
        for commit, parents, time, subject, message in (line.split("\0") for line in lines)
    ]
