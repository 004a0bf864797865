"""`--worktree` judges the files as they are on disk."""

import pytest

from tests.gate.samples import PYTHON, check, failing, passes, verdict

PATH, function = PYTHON.path, PYTHON.function


@pytest.fixture
def project(repo):
    repo.commit("Start", {PATH: function("settle", 30), ".gitignore": "ignored.py\n"})
    return repo


def on_disk(repo, files, *options):
    repo.write(files)
    return verdict(repo, "--worktree", *options)


def test_unstaged_and_untracked_files_are_judged_and_ignored_ones_are_not(project):
    new = {"new.py": function("new", 80, 100), "ignored.py": function("ignored", 80, 300)}
    report = on_disk(project, {PATH: function("settle", 45), **new})
    assert {f["function"]: f["line"] for f in report["findings"]} == {"new": 1, "settle": 92}


def test_the_disk_counts_and_not_the_index(project):
    check(project, {PATH: function("settle", 45)})
    assert passes(on_disk(project, {PATH: function("settle", 31)}))


def test_a_base_adds_the_branchs_commits(project):
    project.git("switch", "--quiet", "--create", "topic")
    project.commit("Grow", {PATH: function("settle", 38)})
    assert passes(on_disk(project, {PATH: function("settle", 45)}))
    assert failing(on_disk(project, {}, "--base", "main")) == ["settle"]


@pytest.mark.parametrize(("path", "expected"), [("lib/b.py", 31), ("b_test.py", 45)])
def test_a_file_that_was_moved_without_git_is_known_again(project, path, expected):
    report = on_disk(project, {PATH: None, path: function("settle", expected)})
    assert (report["files"], report["passed"]) == (1, expected == 31)


def test_a_new_time_or_other_line_ends_are_no_change(project):
    for text in (function("settle", 30), function("settle", 30).replace("\n", "\r\n")):
        assert on_disk(project, {PATH: text})["judged"] is None


def test_a_file_that_is_no_longer_tracked_is_not_new(project):
    project.git("rm", "--quiet", "--cached", PATH)
    assert passes(on_disk(project, {PATH: function("settle", 31)}))


def test_files_outside_a_sparse_checkout_are_not_deleted(project):
    project.git("sparse-checkout", "set", "lib")
    assert failing(on_disk(project, {"lib/copy.py": function("settle", 30)})) == ["settle"]


def test_before_the_first_commit_everything_is_new(repo):
    assert failing(on_disk(repo, {PATH: function("settle", 30)})) == ["settle"]


def test_a_file_that_cannot_be_read_is_named(project):
    report = on_disk(project, {"big.py": b"#" * (11 << 20)})
    assert (report["files"], report["skipped"][0]["path"]) == (0, "big.py")


def test_it_takes_no_staged(project):
    assert project.run("check", "--worktree", "--staged").code == 2
