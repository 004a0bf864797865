"""Which change is meant: by the options, by pre-commit, or by the CI service."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from defectscan.change.disk import Start
from defectscan.errors import UserError
from defectscan.gate.services import Job
from defectscan.git.changes import merge_bases, merge_heads, read_diff, unpushed_base
from defectscan.git.log import Change, Commit, read_commits
from defectscan.git.repository import Repository

SHALLOW_ADVICE = (
    "This clone is shallow. Fetch the whole history: give actions/checkout 'fetch-depth: 0', "
    "set 'GIT_DEPTH: 0' in GitLab CI, or run 'git fetch --unshallow'."
)
_NO_BASE = (
    "nothing is staged, and neither pre-commit, GitHub nor GitLab names a base. "
    "Stage a change, or give --base or --worktree"
)
_FIRST_PUSH = "this push shares no commit with the remote, so there is nothing to compare it with"


class Request(NamedTuple):
    """What the user asked for. With none of the first four, `environment` decides."""

    staged: bool = False
    base: str | None = None
    worktree: bool = False
    # A commit, or a range such as `A..B`.
    commits: str | None = None
    # The variables that pre-commit, GitHub or GitLab has set. Only a command passes on its own.
    environment: Mapping[str, str] = {}
    # Judge the files on disk against this, or the commit `commits` against its commit.
    start: Start | None = None
    # With `start`, judge only these files.
    paths: Collection[str] | None = None


class Branch(NamedTuple):
    """The branch whose commits a change is made of."""

    # A reference to its last commit.
    tip: str
    # None if git is to say which branch that reference names.
    name: str | None = None


class Range(NamedTuple):
    # What the change is compared with. A merge has several, and a first commit none.
    parents: tuple[str, ...]
    # The commit that holds the change, or None for the index or the disk.
    commit: str | None
    # The commit whose configuration and model rule, or None for the change's own.
    authority: str | None
    scope: str
    on_disk: bool = False
    branch: Branch | None = None
    # The change as its only parent sees it, where that had to be read to find the range.
    diff: tuple[Change, ...] | None = None
    # The commit whose files a pull request shows, where the change is a trial merge of it.
    shown: str | None = None


class _OutOfReachError(UserError):
    """The clone lacks the base, or the commit at which the change left it."""


def find_range(repository: Repository, request: Request) -> Range | str:
    """The change, or the reason why there is none to judge."""
    staged, base, worktree, commits, environment, start, _ = request
    if start:
        parents = (start.commit,) if start.commit else ()
        scope = f"the commits up to {commits}" if commits else "the change on disk"
        return Range(parents, commits, None, scope, on_disk=not commits)
    if staged and worktree:
        raise UserError("--staged judges the index, and --worktree the disk. Give one of them.")
    if commits is not None:
        if staged or worktree or base is not None:
            raise UserError(
                f"'{commits}' names the whole change, so it takes no --base, --staged or "
                "--worktree. For a range, write BASE..COMMIT."
            )
        return _from_commits(repository, commits)
    job = Job(repository, environment)
    found: Range | str
    if staged or worktree:
        found = _uncommitted(repository, base, worktree)
    elif base is not None:
        head = job.head() if job.is_base_checked_out() else None
        found = _between(repository, base, head or "HEAD")
    else:
        found = _from_environment(repository, environment)
    # A job's checkout is on no branch, and may be a trial merge of the one that it names.
    if isinstance(found, str) or not found.branch:
        return found
    if name := job.branch():
        found = found._replace(branch=Branch(job.merged_tip() or found.branch.tip, name))
    return found._replace(shown=job.shown_tip())


def commit_range(commit: Commit) -> Range:
    """A merge stands for its whole pull request."""
    parents = commit.parents[:1]
    # What it merges may be a release, so it is taken as a commit of a long-lived branch.
    branch = Branch(commit.id, "main") if commit.parents[1:] else None
    scope = f"commit {commit.id[:10]}"
    return Range(parents, commit.id, next(iter(parents), None), scope, branch=branch)


def refuse_conflicts(paths: Collection[str]) -> None:
    if paths:
        others = f" and {len(paths) - 1} more" * (len(paths) > 1)
        raise UserError(
            f"There are unresolved conflicts in {min(paths)}{others}. "
            "Resolve them, stage the files, and check again."
        )


def _from_environment(repository: Repository, environment: Mapping[str, str]) -> Range | str:
    start, end = environment.get("PRE_COMMIT_FROM_REF"), environment.get("PRE_COMMIT_TO_REF")
    if environment.get("PRE_COMMIT_REMOTE_NAME"):
        return _from_push(repository, start, end) if start and end else _FIRST_PUSH
    if start and end:
        return _between(repository, start, end)
    index = _uncommitted(repository, None, on_disk=False)
    if len(index.parents) < 2:
        index = index._replace(diff=read_diff(repository, next(iter(index.parents), None), None))
    is_staged = index.diff != ()
    job = Job(repository, environment)
    try:
        if base := job.base():
            head = job.head()
            # An earlier step of the job may have staged a file. That must not hide the commits.
            if is_staged and head is None:
                return _uncommitted(repository, base, on_disk=False)
            return _between(repository, base, head or "HEAD")
    except _OutOfReachError as error:
        # A project's job that runs all its hooks never asked for this base, and must not break.
        if not environment.get("PRE_COMMIT"):
            raise
        return index if is_staged else f"t{str(error)[1:]}".removesuffix(".")
    return index if is_staged else _NO_BASE


def _from_push(repository: Repository, start: str, end: str) -> Range | str:
    """A push may carry other people's commits, which were judged before a remote took them."""
    tip, head = repository.commit(start), repository.commit(end)
    parents = unpushed_base(repository, head, tip)
    if parents is None:
        return "every commit of this push is already on a remote"
    if not parents:
        return _FIRST_PUSH
    authority = tip if tip in parents else parents[0]
    return Range(
        tuple(parents), head, authority, "the commits that no remote has", branch=Branch(head)
    )


def _from_commits(repository: Repository, commits: str) -> Range:
    if ".." in commits:
        base, _, end = commits.replace("...", "..").partition("..")
        found = _between(repository, base or "HEAD", end or "HEAD")
        return found._replace(scope=f"the commits {commits}")
    commit = repository.commit(commits)
    if commit in repository.shallow_commits():
        raise UserError(f"The parent of '{commits}' is not in this clone. {SHALLOW_ADVICE}")
    return commit_range(read_commits(repository, commit, "--no-walk")[0])


def _uncommitted(repository: Repository, base: str | None, on_disk: bool) -> Range:
    head = repository.find_commit("HEAD")
    parents = (head, *merge_heads(repository)) if head else ()
    words = "merge" if len(parents) > 1 else "change"
    words = f"{words} on disk" if on_disk else f"staged {words}"
    if base is None:
        return Range(parents, None, None, f"the {words}", on_disk)
    # A merge that is being committed already holds all that its other parents do.
    found = _between(repository, base, "HEAD", *parents[1:])
    scope = found.scope.replace("commits", f"commits and {words}", 1)
    return found._replace(commit=None, scope=scope, on_disk=on_disk)


def _between(repository: Repository, base: str, end: str, *also_merged: str) -> Range:
    tip = repository.find_commit(base)
    if tip is None:
        raise _OutOfReachError(f"The base '{base}' names no commit. {_advice(repository, base)}")
    head = repository.commit(end)
    # Branches that have merged each other have several, and the base holds the code of them all.
    forks = merge_bases(repository, [tip, head, *also_merged])
    if not forks:
        advice = SHALLOW_ADVICE if repository.shallow_commits() else "Their histories never meet."
        raise _OutOfReachError(f"The base '{base}' and {end} have no merge base. {advice}")
    scope = f"the commits since {tip[:10] if base == tip else base}"
    return Range(tuple(forks), head, tip, scope, branch=Branch(end))


def _advice(repository: Repository, base: str) -> str:
    if repository.find_commit(f"origin/{base}"):
        return f"Did you mean 'origin/{base}'?"
    if repository.shallow_commits():
        return SHALLOW_ADVICE
    return "Check the spelling, or fetch it first."
