"""The change that GitHub or GitLab names in a job's variables."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from defectscan.errors import UserError
from defectscan.git.changes import is_reached
from defectscan.git.log import read_commits
from defectscan.git.repository import Repository

_BRANCH_VARIABLES = (
    *("GITHUB_HEAD_REF", "GITHUB_REF_NAME"),
    *("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_BRANCH"),
    "PRE_COMMIT_REMOTE_BRANCH",
)


class Job:
    """Outside CI it names nothing."""

    def __init__(self, repository: Repository, variables: Mapping[str, str]) -> None:
        self._repository, self._get = repository, variables.get

    def base(self) -> str | None:
        return self._github_base() or self._gitlab_base()

    def head(self) -> str | None:
        """The pull request's last commit, if the checkout does not hold it.

        Under `pull_request_target` GitHub checks out the base, in which there is nothing to judge.
        """
        head = self._event_text("pull_request", "head", "sha")
        if head is None or self._is_githubs_merge():
            return None
        commit = self._repository.find_commit(head)
        if commit is None:
            raise UserError(
                f"The pull request's last commit, {head[:10]}, is not in this checkout. "
                f"Run 'git fetch origin {head}' first, or use defectscan's action, which does."
            )
        return None if is_reached(self._repository, commit, ["HEAD"]) else commit

    def branch(self) -> str | None:
        """The name of the branch that is to be merged, or that was pushed."""
        # The commits of a merge queue are whole pull requests, as those of the main branch are.
        if self._get("GITHUB_EVENT_NAME") == "merge_group":
            return "main"
        return next(filter(None, map(self._get, _BRANCH_VARIABLES)), None)

    def merged_tip(self) -> str | None:
        """That branch's last commit, where the checkout is a trial merge of it into its base."""
        tip = self._get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")
        return self._repository.find_commit(tip) if tip else self.shown_tip()

    def shown_tip(self) -> str | None:
        """The same on GitHub alone, which shows that commit's files and not the merged ones."""
        return self._repository.find_commit("HEAD^2") if self._is_githubs_merge() else None

    def is_base_checked_out(self) -> bool:
        return self._get("GITHUB_EVENT_NAME") == "pull_request_target"

    def _is_githubs_merge(self) -> bool:
        """The default checkout merges the pull request into its base, which is the first parent."""
        is_merge = self._get("GITHUB_REF", "").endswith("/merge")
        return is_merge and self._get("GITHUB_SHA", "") == self._repository.find_commit("HEAD")

    def _github_base(self) -> str | None:
        event, repository = self._event_text, self._repository
        if branch := self._get("GITHUB_BASE_REF") or event("pull_request", "base", "ref"):
            if self._is_githubs_merge():
                parents = read_commits(repository, "HEAD", "--no-walk")[0].parents
                if len(parents) == 2:
                    return parents[0]
            named = event("pull_request", "base", "sha")
            names = (f"origin/{branch}", named, f"refs/heads/{branch}")
            return next((n for n in names if n and repository.find_commit(n)), names[0])
        if queued := event("merge_group", "base_sha"):
            return queued
        if event("ref") == f"refs/heads/{event('repository', 'default_branch')}":
            return _unless_zero(event("before"))
        return None

    def _event_text(self, *keys: str) -> str | None:
        path = self._get("GITHUB_EVENT_PATH")
        if not path:
            return None
        try:
            value: Any = json.loads(Path(path).read_bytes())
        except (OSError, ValueError) as error:
            cause = f"Cannot read GitHub's event in {path}: {error}."
            raise UserError(f"{cause} Give --base.") from error
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, str) else None

    def _gitlab_base(self) -> str | None:
        # A pipeline on the merged result builds on the target's tip, and only it sets the first.
        for name in ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"):
            if commit := self._get(name):
                return commit
        if branch := self._get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"):
            return f"origin/{branch}"
        branch = self._get("CI_COMMIT_BRANCH")
        if branch and branch == self._get("CI_DEFAULT_BRANCH"):
            return _unless_zero(self._get("CI_COMMIT_BEFORE_SHA"))
        return None


def _unless_zero(commit: str | None) -> str | None:
    """Both services write zeros where a push has no commit before it."""
    return commit if commit and commit.strip("0") else None
