"""Deciding, for each commit of a history, whether it is a fix and why."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from defectscan.git.log import Commit
from defectscan.history.fixes.ignored import ignored_commits
from defectscan.history.fixes.rule import FixRule
from defectscan.pipeline.project import Project


class Decision(NamedTuple):
    is_fix: bool
    # In a few words, for a user who asks why it was counted or not.
    why: str
    # The commit that stands for the fix: its pull request's merge, or itself.
    lead: Commit
    # Its message calls it upkeep, such as a typo or a new version number.
    is_chore: bool = False
    # It is listed in `.git-blame-ignore-revs`.
    is_ignored: bool = False


class Decisions(NamedTuple):
    by_commit: dict[str, Decision]
    notes: tuple[str, ...] = ()


class FixFinder:
    def __init__(self, project: Project) -> None:
        self._rule = FixRule(project.config.fix_pattern)
        self._ignored = ignored_commits(project.tree)
        # All that its decisions depend on beside the commits, for the key of a cache.
        self.stamp = ascii((self._rule.pattern, sorted(self._ignored)))

    def decide(self, commits: Sequence[Commit], paths: Mapping[str, Sequence[str]]) -> Decisions:
        """`commits` come oldest first, with merges. Each id in `paths` gets a decision."""
        return Decisions({c.id: self._decide(c, paths[c.id]) for c in commits if c.id in paths})

    def _decide(self, commit: Commit, paths: Sequence[str]) -> Decision:
        if commit.id in self._ignored:
            return Decision(False, "listed in .git-blame-ignore-revs", commit, is_ignored=True)
        is_fix = self._rule.is_fix(commit, paths)
        return Decision(is_fix, f"its subject {'says' if is_fix else 'does not say'} so", commit)
