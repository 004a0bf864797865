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
            self.coverage = read_coverage([folder.path / r for r in reports], project, self.files)
        self.notes = " ".join(self.coverage.notes)
        self.known = set(self.coverage.files)

    def functions(self, path):
        (file,) = (file for file in self.files if file.path == path)
        return {f.name: self.coverage.of_function(path, f) for f in file.functions}

    def figures(self, path):
        return {
            name: found and (found.covered, found.lines, found.untested)
            for name, found in self.functions(path).items()
        }


@pytest.fixture
def read(folder):
    return lambda *reports: Reading(folder, reports)


@pytest.fixture
def shop(folder):
    """The sources that the stored reports are of, with those reports beside them."""
    sources = HERE / "shop"
    folder.write(
        {
            str(p.relative_to(sources).with_suffix("")): p.read_bytes()
            for p in sources.rglob("*.txt")
        }
    )
    folder.write({path.name: path.read_bytes() for path in (HERE / "reports").iterdir()})
    return folder
