"""The hook, installed by the real pre-commit from this checkout's last commit."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.gate.samples import PYTHON
from tests.test_install import SITE_PACKAGES

CHECKOUT = Path(__file__).parents[2]
PATH = PYTHON.path
PRE_COMMIT = (sys.executable, "-m", "pre_commit")


def run(repo, *command):
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_the_hook_blocks_bad_commits_and_passes_a_good_one(repo, tmp_path, monkeypatch):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("pre-commit installs from a git checkout, and this is not one")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    # pip then finds the dependencies here, and installs only defectscan.
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(SITE_PACKAGES))
    monkeypatch.setenv("PIP_COMPILE", "0")
    revision = repo.git("-C", CHECKOUT, "rev-parse", "HEAD")
    hooks = (
        f"repos:\n- repo: {CHECKOUT.as_uri()}\n  rev: {revision}\n  hooks:\n  - id: defectscan\n"
    )
    start = repo.commit("Start", {".pre-commit-config.yaml": hooks, PATH: PYTHON.function("f", 30)})
    code, output = run(repo, *PRE_COMMIT, "install", "--install-hooks")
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
    code, output = run(repo, *PRE_COMMIT, "run", "--from-ref", start, "--to-ref", "HEAD")
    assert (code, "branches grew from 30 to 50" in output) == (1, True), output


@pytest.fixture
def hooked(repo, tmp_path, monkeypatch):
    """The real pre-commit and our hook's own definition, but run from this environment."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    [hook] = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    entry = f"{shlex.quote(sys.executable)} -m {hook['entry']}"
    hook |= {"language": "system", "entry": entry, "verbose": True}
    config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})
    repo.commit("Start", {".pre-commit-config.yaml": config, PATH: PYTHON.function("f", 30)})
    for name in ("origin", "upstream"):
        repo.git("init", "--quiet", "--bare", tmp_path / name)
        repo.git("remote", "add", name, tmp_path / name)
    assert run(repo, *PRE_COMMIT, "install", "--hook-type", "pre-push")[0] == 0
    return repo


def push(repo, *arguments):
    code, output = run(repo, "git", "push", *arguments)
    return code, "Nothing was judged" in output


def test_a_first_push_and_an_amended_root_are_not_judged(hooked):
    hooked.write({"staged.py": PYTHON.function("unrelated", 40, 100)})
    hooked.git("add", "--all")
    assert push(hooked, "origin", "main") == (0, True)
    hooked.git("commit", "--quiet", "--amend", "--message", "Start again")
    assert push(hooked, "--force", "origin", "main") == (0, True)


def test_a_push_answers_only_for_what_no_remote_has(hooked):
    hooked.git("push", "--no-verify", "origin", "main", "main:release")
    hooked.commit("Grow", {PATH: PYTHON.function("f", 45)})
    assert push(hooked, "origin", "main") == (1, False)
    # A fork is synced, and then a branch fast-forwarded with a commit of its own.
    hooked.git("push", "--no-verify", "upstream", "main")
    assert push(hooked, "origin", "main") == (0, True)
    hooked.commit("Guard", {PATH: PYTHON.function("f", 46)})
    assert push(hooked, "origin", "main:release") == (0, False)


def test_all_files_in_a_shallow_checkout_does_not_break_the_job(hooked, clone, monkeypatch):
    start = hooked.git("rev-parse", "HEAD")
    hooked.git("switch", "--quiet", "--create", "topic")
    hooked.commit("Grow", {PATH: PYTHON.function("f", 45)})
    shallow = clone(hooked, "--depth=1")
    monkeypatch.setenv("GITHUB_BASE_REF", "main")
    code, output = run(shallow, *PRE_COMMIT, "run", "--all-files")
    assert (code, "Nothing was judged" in output, "fetch-depth" in output) == (0, True, True)
    assert run(hooked, *PRE_COMMIT, "run", "--all-files")[0] == 1
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert shallow.run("check", "--base", start).code == 2
