"""Editing a file that the project keeps loses nothing."""

import shutil
import subprocess
import sys

import pytest

from defectscan.errors import UserError
from defectscan.pipeline.project import open_project
from defectscan.pipeline.stored import editing_stored, sparse_note

NAME = ".defectscan/list.csv"
APPEND = f"""
import sys
from defectscan.pipeline.project import open_project
from defectscan.pipeline.stored import editing_stored
with open_project() as project:
    for _ in range(15):
        with editing_stored(project, {NAME!r}) as file:
            file.write((file.data or b"") + sys.argv[1].encode())
"""


def append(folder, text):
    with open_project(folder.path) as project, editing_stored(project, NAME) as file:
        file.write((file.data or b"") + text)
        return sparse_note(project)


@pytest.fixture
def team(repo):
    files = {"app/a.py": "a = 1\n", "app/old.py": "b = 1\n", NAME: "theirs\n"}
    repo.commit("Start", files | {".defectscan/config.toml": 'exclude = ["old.py"]'})
    return repo


@pytest.mark.parametrize(
    "how", [["--cone", "app"], ["--cone", "--sparse-index", "app"], ["--no-cone", "/app/"]]
)
def test_a_sparse_checkout_keeps_what_is_committed(team, how):
    team.git("sparse-checkout", "set", *how)
    assert not (team.path / NAME).exists()
    assert [file["path"] for file in team.run("scan", "-f", "json").json["files"]] == ["app/a.py"]
    assert "git add --sparse .defectscan" in append(team, b"mine\n")
    team.git("add", "--sparse", ".defectscan")
    team.git("commit", "-m", "Add mine")
    assert team.git("show", "--format=", "--name-status") == f"M\t{NAME}"
    assert team.git("show", f"HEAD:{NAME}") == "theirs\nmine"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script for git")
def test_an_old_git_is_not_told_an_option_that_it_lacks(team, tmp_path, monkeypatch):
    team.git("sparse-checkout", "set", "app")
    wrapper = tmp_path / "git"
    old = 'case "$*" in *" version") echo git version 2.20.1; exit;; esac'
    wrapper.write_text(f'#!/bin/sh\n{old}\nexec {shutil.which("git")} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert append(team, b"mine\n") is None


def test_a_partial_clone_that_lacks_the_file_says_how_to_get_it(team, clone):
    team.git("config", "uploadpack.allowFilter", "true")
    partial = clone(team, "--filter=blob:none", "--sparse")
    partial.git("sparse-checkout", "add", "app")
    outcome = partial.run("scan")
    assert outcome.code == 2 and "git sparse-checkout add .defectscan" in outcome.err
    partial.git("sparse-checkout", "add", ".defectscan")
    assert partial.run("scan").code == 0


def test_a_file_that_the_user_deleted_stays_deleted(team):
    team.write({NAME: None})
    assert append(team, b"mine\n") is None
    assert (team.path / NAME).read_text() == "mine\n"


@pytest.mark.parametrize("kind", ["repo", "folder"])
def test_edits_at_once_all_stand_and_leave_no_lock_in_the_work_tree(request, kind):
    project = request.getfixturevalue(kind)
    runs = [subprocess.Popen([sys.executable, "-c", APPEND, x], cwd=project.path) for x in "abc"]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert sorted((project.path / NAME).read_text()) == sorted("abc" * 15)
    found = (path.relative_to(project.path) for path in project.path.rglob("*") if path.is_file())
    assert [path.as_posix() for path in found if path.parts[0] != ".git"] == [NAME]


def test_no_link_leads_an_edit_out_of_the_project(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.path / ".defectscan").symlink_to(tmp_path / "outside")
    with pytest.raises(UserError, match="leads out of the project"):
        append(repo, b"mine\n")
    assert list((tmp_path / "outside").iterdir()) == []
