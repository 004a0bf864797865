"""The hook, installed by the real pre-commit from this checkout's last commit."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.gate.samples import PYTHON

CHECKOUT = Path(__file__).parents[2]
PATH = PYTHON.path


def run(repo, *command):
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_the_hook_blocks_bad_commits_and_passes_a_good_one(repo, tmp_path, monkeypatch):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("pre-commit installs from a git checkout, and this is not one")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    # Compiling all of SciPy and its kin would take most of this test's time.
    monkeypatch.setenv("PIP_COMPILE", "0")
    revision = repo.git("-C", CHECKOUT, "rev-parse", "HEAD")
    hooks = (
        f"repos:\n- repo: {CHECKOUT.as_uri()}\n  rev: {revision}\n  hooks:\n  - id: defectscan\n"
    )
    start = repo.commit("Start", {".pre-commit-config.yaml": hooks, PATH: PYTHON.function("f", 30)})
    pre_commit = (sys.executable, "-m", "pre_commit")
    code, output = run(repo, *pre_commit, "install", "--install-hooks")
    assert code == 0, output

    repo.write({PATH: PYTHON.function("f", 45)})
    attempts = [run(repo, "git", "commit", "-m", "Grow", how) for how in ("-a", PATH)]
    repo.git("add", PATH)
    attempts.append(run(repo, "git", "commit", "-m", "Grow"))
    for code, output in attempts:
        assert (code, "branches grew from 30 to 45" in output) == (1, True), output
    assert repo.git("rev-parse", "HEAD") == start

    repo.write({PATH: PYTHON.function("f", 30, first=PYTHON.guard)})
    code, output = run(repo, "git", "commit", "-am", "Guard")
    assert (code, "Passed" in output) == (0, True), output

    repo.write({PATH: PYTHON.function("f", 50)})
    repo.git("commit", "--no-verify", "-am", "Grow")
    code, output = run(repo, *pre_commit, "run", "--from-ref", start, "--to-ref", "HEAD")
    assert (code, "branches grew from 30 to 50" in output) == (1, True), output
