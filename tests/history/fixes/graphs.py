"""Histories written down in a line each, for tests of the decision that need no git."""

from defectscan.git.log import Commit
from defectscan.history.fixes.decide import FixFinder
from defectscan.history.fixes.settings import FixSettings
from defectscan.pipeline.project import open_project


class Graph:
    def __init__(self, folder):
        self._folder = folder
        self.commits, self.paths = [], {}
        self.add("root", "", "Start")

    def add(self, name, parents, message, paths=("app.py",), author="Tester"):
        subject, _, body = message.partition("\n\n")
        commit = Commit(name, tuple(parents.split()), len(self.commits), author, subject, body)
        self.commits.append(commit)
        if len(commit.parents) < 2:
            self.paths[name] = paths
        return self

    def pull_request(self, merge, *messages):
        """Commits t1, t2, ... on a branch, merged as `merge`."""
        tip = "root"
        for number, message in enumerate(messages, 1):
            self.add(f"t{number}", tip, message)
            tip = f"t{number}"
        return self.add("merge", f"root {tip}", merge)

    def decide(self):
        with open_project(self._folder.path) as project:
            return FixFinder(FixSettings(project)).decide(self.commits, self.paths)

    def fixes(self):
        """The commits of each fix, as 'a b'."""
        groups = {}
        for name, decision in self.decide().by_commit.items():
            if decision.is_fix:
                groups.setdefault(decision.lead.id, []).append(name)
        return sorted(map(" ".join, groups.values()))


def decision(folder, message, paths=("app.py",)):
    return Graph(folder).add("a", "root", message, paths).decide().by_commit["a"]
