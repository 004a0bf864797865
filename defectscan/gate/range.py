"""Which change `check` judges: from its options, from pre-commit, or from the CI service."""

import json
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from defectscan.errors import UserError
from defectscan.git.changes import already_pushed, merge_base, merge_heads, read_diff
from defectscan.git.log import read_commits
from defectscan.git.repository import Repository

_SHALLOW_ADVICE = (
    "This clone is shallow. Fetch the whole history: give actions/checkout 'fetch-depth: 0', "
    "set 'GIT_DEPTH: 0' in GitLab CI, or run 'git fetch --unshallow'."
)


class Range(NamedTuple):
    # What the change is compared with. A merge has several, and a first commit none.
    parents: tuple[str, ...]
    # The commit that holds the change, or None for the index.
    commit: str | None
    # The commit whose configuration and model rule, or None for those of the index.
    authority: str | None
    scope: str


def find_range(repository: Repository, staged: bool, base: str | None) -> Range | None:
    """None if no option is given, nothing is staged, and the environment names no base."""
    if base is not None:
        return _from_base(repository, base, None if staged else "HEAD")
    if staged:
        return _staged(repository)
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return _from_pre_commit(repository, start, end)
    index = _staged(repository)
    if len(index.parents) > 1 or read_diff(repository, next(iter(index.parents), None), None):
        return index
    base = _github_base(repository) or _gitlab_base()
    return _from_base(repository, base, "HEAD") if base else None


def refuse_conflicts(paths: Collection[str]) -> None:
    if paths:
        others = f" and {len(paths) - 1} more" * (len(paths) > 1)
        raise UserError(
            f"There are unresolved conflicts in {min(paths)}{others}. "
            "Resolve them, stage the files, and check again."
        )


def _staged(repository: Repository) -> Range:
    head = repository.find_commit("HEAD")
    parents = (head, *merge_heads(repository)) if head else ()
    return Range(parents, None, None, f"the staged {'merge' if len(parents) > 1 else 'change'}")


def _from_base(repository: Repository, base: str, end: str | None) -> Range:
    tip = repository.find_commit(base)
    if tip is None:
        raise UserError(f"The base '{base}' names no commit. {_advice(repository, base)}")
    head = repository.commit(end or "HEAD")
    # A merge that is being committed already holds all that its other parents do.
    fork = merge_base(repository, [tip, head, *([] if end else merge_heads(repository))])
    if fork is None:
        advice = _SHALLOW_ADVICE if repository.shallow_commits() else "Their histories never meet."
        raise UserError(f"'{base}' and {end or 'HEAD'} have no merge base. {advice}")
    name = tip[:10] if base == tip else base
    scope = f"the {'commits' if end else 'commits and staged change'} since {name}"
    return Range((fork,), head if end else None, tip, scope)


def _advice(repository: Repository, base: str) -> str:
    if repository.find_commit(f"origin/{base}"):
        return f"Did you mean 'origin/{base}'?"
    if repository.shallow_commits():
        return _SHALLOW_ADVICE
    return "Check the spelling, or fetch it first."


def _from_pre_commit(repository: Repository, start: str, end: str) -> Range:
    found = _from_base(repository, start, end)
    remote = os.environ.get("PRE_COMMIT_REMOTE_NAME")
    if not remote or found.commit is None:
        return found
    # A push after a merge or a rebase carries other people's commits, which the remote has.
    known = already_pushed(repository, found.commit, found.parents[0], remote)
    return found._replace(parents=tuple(known) or found.parents)


def _github_base(repository: Repository) -> str | None:
    if branch := os.environ.get("GITHUB_BASE_REF"):
        # The default checkout merges the pull request into its base, which is the first parent.
        head = repository.find_commit("HEAD")
        is_merge = os.environ.get("GITHUB_REF", "").endswith("/merge")
        if is_merge and head and head == os.environ.get("GITHUB_SHA"):
            parents = read_commits(repository, head, "--no-walk")[0].parents
            if len(parents) == 2:
                return parents[0]
        named = _event_text("pull_request", "base", "sha")
        names = (f"origin/{branch}", named, f"refs/heads/{branch}")
        return next((n for n in names if n and repository.find_commit(n)), names[0])
    if queued := _event_text("merge_group", "base_sha"):
        return queued
    if _event_text("ref") == f"refs/heads/{_event_text('repository', 'default_branch')}":
        return _unless_zero(_event_text("before"))
    return None


def _event_text(*keys: str) -> str | None:
    path = os.environ.get("GITHUB_EVENT_PATH")
    if not path:
        return None
    try:
        value: Any = json.loads(Path(path).read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot read GitHub's event in {path}: {error}. Give --base.") from error
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None


def _gitlab_base() -> str | None:
    # A pipeline on the merged result builds on the target's tip, and only it sets the first.
    for name in ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"):
        if commit := os.environ.get(name):
            return commit
    if branch := os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"):
        return f"origin/{branch}"
    branch = os.environ.get("CI_COMMIT_BRANCH")
    if branch and branch == os.environ.get("CI_DEFAULT_BRANCH"):
        return _unless_zero(os.environ.get("CI_COMMIT_BEFORE_SHA"))
    return None


def _unless_zero(commit: str | None) -> str | None:
    """Both services write zeros where a push has no commit before it."""
    return commit if commit and commit.strip("0") else None
