"""What can change with no new commit, or behind the commits that the cache already holds."""

import shutil
import subprocess
import time

import pytest

from tests.conftest import DAY, START
from tests.samples import by_path, edit, function, twins


def assert_warm_is_cold(repo, *options):
    scan = "scan", "--format", "json", *options
    warm, cold = repo.run(*scan), repo.run(*scan, "--no-cache")
    assert warm.json == cold.json
    return cold.json


def add_many_commits(repo):
    """The cache holds the list of commits, and what their messages say, only if they are many."""
    empty = f"commit refs/heads/main\ncommitter T <t@t> {START + 9 * DAY} +0000\ndata 4\nTidy\n"
    stream = "reset refs/heads/main\nfrom refs/heads/main^0\n" + 50 * empty
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=stream.encode())


@pytest.fixture
def origin(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit("Start", twins("a.py", "b.py"))
    edit(repo, "Fix a crash", "a.py", "b.py")
    return repo


def test_a_date_in_the_future_is_believed_once_it_has_come(origin, monkeypatch):
    edit(origin, "Fix a leak", "a.py", day=500)
    with monkeypatch.context() as earlier:
        earlier.setattr(time, "time", lambda: START + 100 * DAY)
        assert by_path(origin)["b.py"]["fixes"] == 1
    assert by_path(origin)["b.py"]["fixes"] == 0
    assert_warm_is_cold(origin)


@pytest.mark.parametrize("years", [1, 8])
def test_a_file_that_stays_the_same_while_its_commits_change(origin, years):
    """With one year, the commit that added the file is too old to have its lines read."""
    origin.write({".defectscan/config.toml": f"function-years = {years}"})
    edit(origin, "Fix a hang", "a.py", day=900)
    origin.write({"a.py": function("of_1", salt=7)})
    assert by_path(origin)["a.py"]["fixes"] == 1
    fix = origin.commit("Fix a leak")
    assert by_path(origin)["a.py"]["fixes"] == 2
    origin.write({".git-blame-ignore-revs": fix})
    assert by_path(origin)["a.py"]["fixes"] == 1


def test_a_graft_changes_nothing(origin):
    edit(origin, "Fix a leak", "a.py")
    before = assert_warm_is_cold(origin)
    origin.write({".git/info/grafts": origin.git("rev-parse", "HEAD~1") + "\n"})
    assert assert_warm_is_cold(origin) == before


def test_a_shallow_clone_that_is_deepened_finds_its_older_fixes(origin, clone):
    add_many_commits(origin)
    shallow = clone(origin, "--depth=51")
    assert by_path(shallow)["a.py"]["fixes"] == 0
    shallow.git("fetch", "--unshallow")
    assert by_path(shallow)["a.py"]["fixes"] == 1


def test_a_commit_that_the_cache_knows_may_be_amended_and_pruned(origin):
    add_many_commits(origin)
    edit(origin, "Fix a leak", "a.py", day=10)
    assert by_path(origin)["a.py"]["fixes"] == 2
    origin.git("commit", "--amend", "-m", "Tune", GIT_COMMITTER_DATE=f"@{START + 11 * DAY} +0000")
    origin.git("reflog", "expire", "--expire=now", "--all")
    origin.git("prune")
    assert by_path(origin)["a.py"]["fixes"] == 1


def test_a_rename_that_a_fetch_reveals_counts_as_one_file(origin, clone):
    """Eight renamed files would be too many for a fix if each counted as two."""
    names = [f"old{number}.py" for number in range(8)]
    origin.commit("Add", {name: function(name[:-3], 6) for name in names})
    for name in names:
        origin.git("mv", name, name.replace("old", "new"))
    edit(origin, "Fix a crash", *(name.replace("old", "new") for name in names))
    add_many_commits(origin)
    partial = clone(origin, "--filter=blob:none")
    by_path(partial)
    partial.git("log", "--patch")
    assert by_path(partial)["new0.py"]["fixes"] == 1
    assert_warm_is_cold(partial)


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_pull_that_leaves_a_gap_in_a_partial_clone(origin, clone, lacking):
    partial = clone(origin, f"--filter={lacking}")
    origin.git("mv", "a.py", "c.py")
    edit(origin, "Fix a leak", "c.py")
    partial.git("pull", "--quiet")
    assert by_path(partial)["c.py"]["fixes"] == (1 if lacking == "tree:0" else 2)
    origin.git("mv", "b.py", "d.py")
    edit(origin, "Rename", "d.py")
    edit(origin, "Tidy", "d.py")
    partial.git("pull", "--quiet")
    assert_warm_is_cold(partial)


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_partial_clone_learns_nothing_from_a_whole_one(origin, clone, lacking):
    whole = assert_warm_is_cold(origin)
    assert assert_warm_is_cold(clone(origin, f"--filter={lacking}"))["notes"] != whole["notes"]


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_partial_clone_learns_nothing_from_an_earlier_one_in_its_place(origin, clone, lacking):
    earlier = clone(origin, f"--filter={lacking}")
    earlier.git("log", "--patch")
    whole = assert_warm_is_cold(earlier)
    shutil.rmtree(earlier.path)
    assert assert_warm_is_cold(clone(origin, f"--filter={lacking}"))["notes"] != whole["notes"]


def test_a_partial_clone_is_one_without_its_remote_too(origin, clone):
    whole, partial = assert_warm_is_cold(origin), clone(origin, "--filter=blob:none")
    partial.git("remote", "remove", "origin")
    assert assert_warm_is_cold(partial)["notes"] != whole["notes"]


def test_a_file_on_disk_does_not_stand_in_for_a_version_that_a_partial_clone_lacks(origin, clone):
    """Undoing the last fix by hand gives the very contents that were never fetched."""
    partial = clone(origin, "--filter=blob:none")
    by_path(partial)
    partial.write({name: origin.git("show", f"HEAD~1:{name}") + "\n" for name in ("a.py", "b.py")})
    assert_warm_is_cold(partial)
    assert_warm_is_cold(partial, "--rev", "HEAD~1")
    partial.git("checkout", ".")
    assert_warm_is_cold(partial)


def test_a_path_that_is_not_utf_8(origin):
    try:
        origin.commit("Add", {"caf\udce9.py": function()})
    except OSError:
        pytest.skip("this file system refuses such a name")
    edit(origin, "Fix a crash", "caf\udce9.py")
    assert_warm_is_cold(origin)
    assert_warm_is_cold(origin)
