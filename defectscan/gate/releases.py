"""A long-lived branch, whose merge must not fail for the sum of pull requests that each passed.

A function that fails in the whole range is followed back through the branch's commits. It still
fails if one pull request fails it alone, or if the direct commits together grew it too much.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from defectscan.change.pairs import Pair, pair_file, pair_files
from defectscan.change.versions import ChangedFile, FunctionVersion
from defectscan.gate.opening import OpenChange
from defectscan.gate.range import Branch, Range, commit_range
from defectscan.gate.rule import Bar, Rule, Size, size_of
from defectscan.git.log import Commit, read_changes, read_commits
from defectscan.history.fixes.pull_requests import is_long_lived, merged_branch

# How GitHub, Gitea, GitLab, Bitbucket and Azure DevOps word a pull request that they squash.
_SQUASHED = re.compile(
    r"(?m)\A.*\((?:pull request )?[#!]\d+\)$|\AMerged PR \d+:|^See merge request \S*!\d+"
)
_NO_GROWTH = Size(0, 0, 0)


class _Step(NamedTuple):
    commit: Commit
    # For a direct commit, the last commit of its branch. None for a pull request.
    branch: str | None


class Release:
    def __init__(
        self,
        change: OpenChange,
        branch: Branch,
        rule: Rule,
        worsened: Callable[[OpenChange], list[Pair]],
    ) -> None:
        """`worsened` gives the functions that fail in a change."""
        self._change, self._rule, self._worsened = change, rule, worsened
        self._is_uncommitted = isinstance(change.range, Range) and change.range.commit is None
        repository = change.gate.repository
        name = branch.name or repository.line("rev-parse", "--abbrev-ref", branch.tip)
        commits = []
        if is_long_lived(name.removeprefix("refs/heads/")):
            commits = read_commits(repository, branch.tip, *(f"^{p}" for p in change.parents))
        self._tip = commits[0].id if commits else ""
        self._steps = list(_steps({commit.id: commit for commit in commits}, self._tip))
        own = [step.commit for step in self._steps]
        self._diffs = [changes for _, changes, _ in read_changes(repository, own)]

    def is_only_a_sum(self, pair: Pair, bar: Bar) -> bool:
        """Whether the function fails for several changes together, each of which would pass."""
        if len(self._diffs) < len(self._steps):
            return False
        grown: dict[str, Size] = defaultdict(lambda: _NO_GROWTH)
        born_on = None
        # The branch of each step that edited the function, with None for a pull request.
        sources: set[str | None] = set()
        for step, change, (before, after) in self._edits_of(pair.after):
            if not sources and self._is_uncommitted:
                # What is not committed yet counts as a direct commit.
                grown[self._tip] = size_of(pair.after).minus(size_of(after))
            sources.add(step.branch)
            if step.branch and before:
                grown[step.branch] = grown[step.branch].plus(size_of(after).minus(size_of(before)))
            elif any(worse.after == after for worse in self._worsened(change)):
                return False
            elif step.branch and not self._rule.is_risky(after, bar):
                born_on = step.branch
                grown[born_on] = grown[born_on].plus(size_of(after))
        return bool(sources - {self._tip}) and not any(
            self._rule.is_tangled(growth)
            if branch == born_on
            else self._rule.is_too_much(growth, pair.after, bar)
            for branch, growth in grown.items()
        )

    def _edits_of(self, version: FunctionVersion) -> Iterator[tuple[_Step, OpenChange, Pair]]:
        """The steps that edited a function, the newest first, for as far as it can be followed."""
        gate = self._change.gate
        for step, diff in zip(self._steps, self._diffs, strict=True):
            entry = next((each for each in diff if each.path == version.file.path), None)
            if entry is None:
                continue
            tree = partial(gate.workspace.tree_of, step.commit.id)
            change = OpenChange(gate, commit_range(step.commit), [diff], tree)
            old = change.files.open(entry.old_path, entry.old_blob)
            new = change.files.open(entry.path, entry.new_blob)
            # It is sought again, since the base may have been merged in after this step.
            after = pair_file(ChangedFile(new, version.file)).pairs[version.position].before
            if after is None:
                return
            pair = pair_file(ChangedFile(old, new)).pairs[after.position]
            if not pair.before:
                in_all_files = pair_files(change.files.by_parent[0]).pairs
                pair = next((each for each in in_all_files if each.after == after), pair)
            if not pair.has_same_digest:
                yield step, change, pair
            if not pair.before:
                return
            version = pair.before


def _steps(commits: dict[str, Commit], tip: str) -> Iterator[_Step]:
    """A branch's own line, the newest first, with that of each long-lived branch merged into it."""
    next_id = tip
    while commit := commits.pop(next_id, None):
        next_id, *merged = commit.parents or ("",)
        if not merged:
            is_squashed = _SQUASHED.search(f"{commit.subject}\n{commit.body}")
            yield _Step(commit, None if is_squashed else tip)
        elif merged[0] not in commits:
            # It merges the base, whose code was judged there.
            continue
        elif is_long_lived(merged_branch(commit)):
            yield from _steps(commits, merged[0])
        else:
            yield _Step(commit, None)
