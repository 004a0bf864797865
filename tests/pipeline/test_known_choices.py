"""Which files are left out is remembered, until anything changes that the rules looked at."""

import pytest

from defectscan.api import Analysis
from tests.samples import function

CODE = function("work")
PYTEST = "def test_total():\n    assert total() == 1\n"
GENERATED = "*.py linguist-generated\n"
EXCLUDED = '[tool.defectscan]\nexclude = ["*.py"]\n'

# A file that is ranked at first, and the edit of another that has it left out.
CASES = {
    "attributes": ("lib/a.py", {"lib/.gitattributes": GENERATED}),
    "attributes that git ignores": ("hidden/a.py", {"hidden/.gitattributes": GENERATED}),
    "the clone's attributes": ("lib/a.py", {".git/info/attributes": f"lib/{GENERATED}"}),
    "a package's settings": ("lib/a.py", {"lib/pyproject.toml": EXCLUDED}),
    "the root's settings": ("lib/a.py", {".defectscan/config.toml": 'exclude = ["lib"]'}),
    "a file beside it": ("net/speed_test.py", {"net/speed.py": CODE}),
    "a file far below": ("src/extern/a.py", {"src/extern/zip/doc/LICENSE": "MIT"}),
    "its own text": ("net/speed_test.py", {"net/speed_test.py": PYTEST}),
    "its neighbour's text": ("spec/a.py", {"spec/b.py": PYTEST, "spec/c.py": PYTEST}),
}


@pytest.fixture
def project(repo):
    paths = [path for path, _ in CASES.values()] + ["main.py", "spec/b.py", "spec/c.py"]
    files = dict.fromkeys(paths, CODE) | {"lib/pyproject.toml": "[project]\n"}
    repo.commit("Start", files | {".gitignore": "/hidden/.gitattributes\n"})
    return repo


def ranked(scan):
    return {file.path for file in scan.files}


@pytest.mark.parametrize(("path", "edit"), CASES.values(), ids=CASES)
def test_an_edit_that_leaves_a_file_out_is_noticed(project, path, edit):
    with Analysis(project.path) as held:
        assert path in ranked(held.scan()) & ranked(held.scan(rev="HEAD"))
        project.write(edit)
        assert path not in ranked(Analysis(project.path).scan())
        held.refresh()
        assert path not in ranked(held.scan())
        for _ in range(2):
            cold = ranked(Analysis(project.path, no_cache=True).scan(rev="HEAD"))
            assert ranked(held.scan(rev="HEAD")) == cold
            assert ranked(Analysis(project.path).scan(rev="HEAD")) == cold
            project.commit("Change", {"main.py": function("work", salt=project.day)})
            held.refresh()


def test_a_held_commit_follows_a_packages_settings_though_its_choices_came_from_the_cache(project):
    Analysis(project.path).scan(rev="HEAD")
    with Analysis(project.path) as held:
        assert "lib/a.py" in ranked(held.scan(rev="HEAD"))
        project.write({"lib/pyproject.toml": EXCLUDED})
        held.refresh()
        assert "lib/a.py" not in ranked(held.scan(rev="HEAD"))
