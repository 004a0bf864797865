"""Some commits, read as far as they can be without knowing whose lines will be followed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from defectscan.change.diff.steps import Step, followed, read_steps
from defectscan.git.log import Change, Commit
from defectscan.history.changed_files import read_commit_changes
from defectscan.history.discarded import with_discarded
from defectscan.history.edits import EditList, make_edits
from defectscan.history.fixes.decide import FixFinder
from defectscan.pipeline.project import Project, require_repository
from defectscan.records import Progress

Changes = tuple[Change, ...]


class Log(NamedTuple):
    # Oldest first, and only those that changed a followed file.
    commits: list[tuple[Commit, list[Step]]]
    edits: EditList
    # In a partial clone: commits whose changes are unknown, and those read without contents.
    unread: int
    approximate: int


class LogReader:
    def __init__(self, project: Project, commits: Sequence[Commit], progress: Progress) -> None:
        """`commits` come oldest first."""
        self._repository = require_repository(project, "Reading history")
        self._cache = project.cache
        self._commits = commits
        self._progress = progress
        progress("Reading history", 0, len(commits))
        changes, self._approximate = read_commit_changes(self._repository, commits, self._cache)
        self._changes = with_discarded(commits, changes)
        self._steps: dict[Changes, Step] = {}

    def changed_files(self, follows: Callable[[str], bool]) -> list[tuple[int, int]]:
        """Each commit's time, and how many followed files it changed."""
        return [(commit.time, sum(map(len, own))) for commit, own in self._groups(follows)]

    def steps(
        self, follows: Callable[[str], bool], since: int = -1
    ) -> list[tuple[Commit, list[Step]]]:
        """Lines are read for the commits after `since`, and only once."""
        groups = self._groups(follows)
        wanted = [group for commit, own in groups if commit.time > since for group in own]
        new = [group for group in wanted if group not in self._steps]
        read = read_steps(self._repository, new, self._cache, self._progress)
        self._steps.update(zip(new, read, strict=True))
        return [
            (commit, [self._steps[g] if commit.time > since else Step(g, None) for g in own])
            for commit, own in groups
        ]

    def _groups(self, follows: Callable[[str], bool]) -> list[tuple[Commit, list[Changes]]]:
        """The followed changes of each commit that has some, from each of its parents."""
        groups = []
        for commit in self._commits:
            sides = self._changes.get(commit.id, ())
            if own := [group for side in sides if (group := followed(side, follows))]:
                groups.append((commit, own))
        return groups

    def log(self, follows: Callable[[str], bool], finder: FixFinder, since: int = -1) -> Log:
        steps, changes = self.steps(follows, since), self._changes
        plain = [commit.id for commit in self._commits if len(commit.parents) < 2]
        paths = {id_: [c.path for c in changes[id_][0]] for id_ in plain if id_ in changes}
        diffs = {commit.id: own[0].diff for commit, own in steps if own[0].diff}
        edits = make_edits(self._commits, paths, diffs, finder)
        return Log(steps, edits, len(plain) - len(paths), self._approximate)
