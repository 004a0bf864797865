"""A package of a monorepo chooses among its own files, and is told what else is not read."""

import pytest

from defectscan.pipeline.project import open_project
from defectscan.pipeline.survey import package_notes
from tests.samples import function

CODE = "x = 1\n"


def notes(project):
    with open_project(project.path) as opened:
        return package_notes(opened)


@pytest.mark.parametrize(
    ("name", "start"), [("pyproject.toml", "[tool.defectscan]\n"), (".defectscan/config.toml", "")]
)
def test_its_patterns_start_at_its_folder_and_beat_the_roots(repo, fates, name, start):
    own = 'exclude = ["/legacy.py"]\ninclude = ["old.py"]\ninclude-tests = true'
    expected = {
        "legacy.py": "Python",
        "old.py": "excluded",
        "tests/a.py": "test",
        "svc/legacy.py": "excluded",
        "svc/deep/legacy.py": "Python",
        "svc/old.py": "Python",
        "svc/draft.py": "excluded",
        "svc/tests/a.py": "Python",
    }
    past = repo.commit("Start", dict.fromkeys(expected, CODE))
    root = 'exclude = ["old.py", "draft.py"]'
    repo.commit("Configure", {".defectscan/config.toml": root, f"svc/{name}": start + own})
    assert fates(repo) == fates(repo, "--rev", past) == expected
    assert fates(repo, cwd="svc") == {p: f for p, f in expected.items() if p.startswith("svc/")}
    assert notes(repo) == []


def test_what_is_not_read_is_named(repo, fates):
    repo.write(dict.fromkeys(["a/m.py", "a/old.py", "b/m.py", "c/m.py"], CODE))
    repo.write(
        {
            "a/.defectscan/config.toml": 'exclude = ["old.py"]\n[gate]\nbranch-margin = 3',
            "b/pyproject.toml": '[tool.defectscan]\nexlude = ["m.py"]',
            "c/.defectscan/labels.csv": "path,label\n",
        }
    )
    gate, typo, labels = notes(repo)
    assert gate.startswith("a/.defectscan/config.toml: 'gate' is not read.")
    assert typo.startswith("b/pyproject.toml is not read.") and "Did you mean 'exclude'?" in typo
    assert labels.startswith("c/.defectscan/labels.csv is not read")
    assert [path for path, fate in fates(repo).items() if fate != "Python"] == ["a/old.py"]


def test_a_copied_library_or_a_sample_project_has_no_say(repo, fates):
    settings = '[tool.defectscan]\ninclude = ["*.py"]\nfix-pattern = "x"'
    for folder in ("node_modules/x", "tests/sample"):
        repo.write({f"{folder}/pyproject.toml": settings, f"{folder}/a.py": CODE, "a.py": CODE})
    assert sorted(fates(repo).values()) == ["Python", "test", "vendored"]
    assert notes(repo) == []


def test_the_gate_follows_it_and_names_what_it_does_not_read(repo):
    settings = '[tool.defectscan]\nexclude = ["legacy.py"]\n[tool.defectscan.gate]\nlimit = 50'
    repo.commit("Start", {"svc/pyproject.toml": settings, "svc/a.py": CODE})
    repo.write({"svc/legacy.py": function(branches=60), "svc/a.py": function()})
    repo.git("add", "--all")
    outcome = repo.run("check", "--staged")
    assert (
        outcome.code == 0 and "svc/pyproject.toml: 'gate' is not read" in outcome.out + outcome.err
    )
    repo.git("mv", "svc/legacy.py", "legacy.py")
    assert repo.run("check", "--staged").code == 1
