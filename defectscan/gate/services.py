"""The change that GitHub or GitLab names in a job's environment."""

import json
import os
from pathlib import Path
from typing import Any

from defectscan.errors import UserError
from defectscan.git.changes import merge_bases
from defectscan.git.log import read_commits
from defectscan.git.repository import Repository


def named_base(repository: Repository) -> str | None:
    return _github_base(repository) or _gitlab_base()


def named_head(repository: Repository) -> str | None:
    """The pull request's last commit, if the checkout does not hold it.

    Under `pull_request_target` GitHub checks out the base, in which there is nothing to judge.
    """
    head = _event_text("pull_request", "head", "sha")
    if head is None or _is_githubs_merge(repository):
        return None
    commit = repository.find_commit(head)
    if commit is None:
        raise UserError(
            f"The pull request's last commit, {head[:10]}, is not in this checkout. "
            f"Run 'git fetch origin {head}' first, or use defectscan's action, which does."
        )
    return None if merge_bases(repository, [commit, "HEAD"]) == [commit] else commit


def is_base_checked_out() -> bool:
    return os.environ.get("GITHUB_EVENT_NAME") == "pull_request_target"


def _is_githubs_merge(repository: Repository) -> bool:
    """The default checkout merges the pull request into its base, which is the first parent."""
    is_merge = os.environ.get("GITHUB_REF", "").endswith("/merge")
    return is_merge and os.environ.get("GITHUB_SHA", "") == repository.find_commit("HEAD")


def _github_base(repository: Repository) -> str | None:
    if branch := os.environ.get("GITHUB_BASE_REF") or _event_text("pull_request", "base", "ref"):
        if _is_githubs_merge(repository):
            parents = read_commits(repository, "HEAD", "--no-walk")[0].parents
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
