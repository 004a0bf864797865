from pathlib import Path

import pytest

from defectscan.coverage.read import read_coverage
from defectscan.pipeline.project import Options, open_project
from defectscan.pipeline.survey import survey

HERE = Path(__file__).parent


class Reading:
    """What some reports say of a folder."""

    def __init__(self, folder, reports):
        with open_project(folder.path, options=Options(jobs=1)) as project:
            self.files = survey(project).files
            paths = [folder.path / report for report in reports]
            self.coverage = read_coverage(paths, project, self.files, by_statement=True)
        self.notes = " ".join(self.coverage.notes)
        self.known = set(self.coverage.files)

    def functions(self, path):
        return {f.name: self.coverage.of_function(path, f) for f in self.file(path).functions}

    def lines(self, path, name, first, last):
        """Of those lines of a function, the untested ones and the unknown ones."""
        (function,) = (function for function in self.file(path).functions if function.name == name)
        return self.coverage.of_lines(path, function, range(first, last + 1))

    def file(self, path):
        (file,) = (file for file in self.files if file.path == path)
        return file

    def figures(self, path):
        return {
            name: found and (found.covered, found.lines, found.untested)
            for name, found in self.functions(path).items()
        }


@pytest.fixture
def read(folder):
    return lambda *reports: Reading(folder, reports)


def lay_out(folder, sources, reports):
    """The sources that some stored reports are of, with those reports beside them."""
    texts = sources.rglob("*.txt")
    folder.write({str(p.relative_to(sources).with_suffix("")): p.read_bytes() for p in texts})
    folder.write({path.name: path.read_bytes() for path in reports.iterdir()})
    return folder


@pytest.fixture
def shop(folder):
    return lay_out(folder, HERE / "shop", HERE / "reports")


@pytest.fixture
def till(folder):
    return lay_out(folder, HERE / "till", HERE / "till" / "reports")
