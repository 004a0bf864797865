"""A hook waits for the gate, so it starts few programs and loads little."""

import os
import shutil
import sys

import pytest

from tests.gate.samples import PYTHON

PATH, function = PYTHON.path, PYTHON.function


@pytest.fixture
def edited(repo):
    """One staged edit of a line that a fix wrote."""
    text = function("settle", 6)
    repo.commit("Start", {PATH: text})
    repo.commit("Fix a crash at the bound", {PATH: text.replace("> 10", ">= 10")})
    repo.write({PATH: text.replace("> 10", ">= 11")})
    repo.git("add", "--all")
    return repo


@pytest.mark.skipif(sys.platform == "win32", reason="git is wrapped in a shell script")
def test_a_review_of_one_staged_edit_starts_at_most_14_git_processes(edited, tmp_path):
    log, wrapper = tmp_path / "calls", tmp_path / "bin" / "git"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\necho "$*" >> "{log}"\nexec "{shutil.which("git")}" "$@"\n')
    wrapper.chmod(0o755)
    edited.run("review", "--staged")
    edited.write({PATH: function("settle", 6).replace("> 10", ">= 12")})
    edited.git("add", "--all")
    path = {"PATH": f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}"}
    briefing = edited.spawn("review", "--staged", "--format", "json", env=os.environ | path).json
    assert len(briefing["rewritten_fixes"]) == 1
    assert 0 < len(log.read_text().splitlines()) <= 14, log.read_text()


def test_a_check_that_finds_nothing_loads_neither_numpy_nor_history(edited):
    outcome = edited.spawn("check", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}
    assert outcome.out.startswith("Passed") and "defectscan.gate.judge" in loaded
    assert not loaded & {"numpy", "rich", "multiprocessing", "defectscan.history.reading"}


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.c", "int f(int x) { return x; }\n"), ("a.go", "package a\nfunc f() {}\n")],
)
def test_measuring_c_or_go_loads_none_of_lizards_readers(repo, path, text):
    repo.write({path: text})
    outcome = repo.spawn("metrics", "-f", "json", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert '"f"' in outcome.out
    assert "defectscan.metrics.measure" in outcome.err and "lizard_languages" not in outcome.err
