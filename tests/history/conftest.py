"""Reading a repository's history, as every command does."""

import pytest

from defectscan.history.reading import survey_with_history
from defectscan.pipeline.project import open_project


class Pasts:
    def __init__(self, repo, revision=None):
        with open_project(repo.path, revision) as project:
            self.history = survey_with_history(project)[1]
        self._functions = {
            function.name: (file.path, function)
            for file in self.history.files
            for function in file.functions
        }

    def of(self, name):
        """A function by its name, or a file by its path."""
        if name in self._functions:
            return self.history.of_function(*self._functions[name])
        return self.history.of_file(name)

    def born(self, path):
        return self.history.file_births[[file.path for file in self.history.files].index(path)]

    def commits(self, name):
        return [touch.edit.commit.subject for touch in self.of(name).touches]

    def fixes(self, name):
        return [touch.edit.commit.subject for touch in self.of(name).fixes]


@pytest.fixture
def pasts():
    return Pasts
