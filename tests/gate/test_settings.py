"""A change that breaks the configuration or the model fails, and one that mends them can pass."""

import hashlib

import pytest

from defectscan.model.store import bundled_model, save_model
from defectscan.storage import MODEL_FILE
from tests.gate.samples import PYTHON, check, failing, passes, verdict

PATH, function = PYTHON.path, PYTHON.function
CONFIG, ARRAYS = ".defectscan/config.toml", ".defectscan/model.npz"
BREAKS = {
    "a typo": {CONFIG: "exlude = []\n"},
    "pyproject": {"pyproject.toml": "[tool.defectscan]\nexclude = 1\n"},
    "lost arrays": {ARRAYS: None},
    "a bad manifest": {MODEL_FILE: "{"},
}


@pytest.fixture
def project(repo):
    save_model(bundled_model(), repo.path / MODEL_FILE)
    repo.commit("Start", {PATH: function("settle", 30)})
    return repo


@pytest.mark.parametrize("name", BREAKS)
def test_breaking_fails_and_mending_passes_but_is_still_judged(project, name):
    project.write(BREAKS[name])
    project.git("add", "--all")
    assert project.run("check", "--staged").code == 2
    broken = project.commit("Break")
    report = verdict(project, "--base", "HEAD~")
    assert not report["passed"]
    assert next(iter(BREAKS[name])) in report["broken"][0]
    for form in ("table", "markdown", "sarif", "gitlab", "github"):
        assert "The change breaks" in project.run("check", "--base", "HEAD~", "-f", form).out

    project.git("revert", "--no-commit", broken)
    assert passes(verdict(project, "--staged"))
    project.commit("Mend")
    assert passes(verdict(project, "--base", broken))
    project.commit("Grow", {PATH: function("settle", 45)})
    assert failing(verdict(project, "--base", broken)) == ["settle"]


def test_a_mending_change_cannot_loosen_its_own_gate(project):
    broken = project.commit("Break", BREAKS["a typo"])
    project.commit("Mend", {CONFIG: "exclude = ['src']\n", PATH: function("settle", 45)})
    assert failing(verdict(project, "--base", broken)) == ["settle"]


def test_a_branch_from_before_the_break_keeps_the_configuration_that_it_has(project):
    project.commit("Exclude", {CONFIG: "exclude = ['src']\n"})
    project.git("branch", "topic")
    project.commit("Break", BREAKS["a typo"])
    project.git("switch", "--quiet", "topic")
    project.commit("Grow", {PATH: function("settle", 45)})
    assert verdict(project, "--base", "main")["left_out"] == [{"path": PATH, "reason": "excluded"}]


def test_a_model_that_others_broke_stops_nobody(project):
    broken = project.commit("Break", BREAKS["lost arrays"])
    assert passes(check(project, {PATH: function("settle", 31)}))
    project.commit("Guard")
    report = verdict(project, "--base", broken)
    assert passes(report)
    assert "the bundled one was used" in report["notes"][0]


def test_a_model_cannot_be_committed_without_its_arrays(repo):
    repo.commit("Start", {PATH: ""})
    save_model(bundled_model(), repo.path / MODEL_FILE)
    assert verdict(repo, "--staged")["model"]["origin"] == "project"
    repo.git("add", MODEL_FILE)
    outcome = repo.run("check", "--staged")
    assert (outcome.code, ARRAYS in outcome.err) == (2, True)


def test_a_model_in_lfs_is_read_from_disk_or_done_without(project):
    arrays = (project.path / ARRAYS).read_bytes()
    digest = hashlib.sha256(arrays).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 1\n"
    stored = project.commit("Use LFS", {ARRAYS: pointer})
    assert verdict(project, "--base", "HEAD~")["passed"]
    assert "Git LFS" in verdict(project, "--base", stored)["notes"][0]
    project.write({ARRAYS: arrays})
    assert verdict(project, "--base", stored)["model"]["origin"] == "project"


def test_breaking_a_packages_own_configuration_fails(project):
    project.commit("Break", {"pkg/pyproject.toml": "[tool.defectscan]\nexlude = 1\n"})
    assert "pkg/" in verdict(project, "--base", "HEAD~")["broken"][0]
