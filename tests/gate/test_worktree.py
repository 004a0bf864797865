"""`--worktree` judges the files as they are on disk."""

import os

import pytest

from defectscan.analysis import Analysis
from defectscan.change.disk import Start
from defectscan.gate.range import Request
from defectscan.gate.review.brief import review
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


def test_a_file_that_git_takes_for_unchanged_is_judged_too(project):
    project.git("update-index", "--assume-unchanged", PATH)
    assert failing(on_disk(project, {PATH: function("settle", 45)})) == ["settle"]


def test_a_filter_of_the_repository_is_not_run_for_a_file_saved_with_the_index(project):
    project.git("config", "filter.own.clean", "touch ran; cat")
    project.git("config", "filter.own.required", "true")
    project.write({".gitattributes": "*.py filter=own\n"})
    saved = (project.path / PATH).stat()
    os.utime(project.path / ".git" / "index", ns=(saved.st_atime_ns, saved.st_mtime_ns))
    assert on_disk(project, {})["passed"]
    assert not (project.path / "ran").exists()


def test_a_folder_that_git_ignores_is_judged_with_the_repository_around_it(project):
    project.write({".gitignore": "build/\n", "build/a.txt": "", PATH: function("settle", 45)})
    assert project.run("check", "--worktree", cwd="build").code == 1


def test_a_start_that_no_commit_holds_keeps_earlier_edits_out_of_the_change(project):
    fixed = function("settle", 30).replace("> 10", ">= 10")
    head = project.commit("Fix a crash at the bound", {PATH: fixed})
    # Somebody had left these on disk. The fix's line is two lines further down in theirs.
    theirs = {PATH: "x = 1\ny = 2\n" + fixed + function("theirs", 40, 100)}
    theirs["new.py"] = function("unfinished", 40, 200)
    ours = {PATH: theirs[PATH].replace(">= 10", "> 10"), "b.py": function("ours", 40, 300)}
    project.write(theirs | ours)
    start = Start(head, {path: text.encode() for path, text in theirs.items()})
    with Analysis(project.path).asking() as workspace:
        whole = review(workspace, Request(start=start))
        one = review(workspace, Request(start=start, paths=[PATH]))
    assert [finding.function for finding in whole.findings] == ["ours"]
    assert ([each.name for each in one.functions], one.passed) == (["settle"], True)
    assert [fix.lines for fix in one.rewritten_fixes] == [[(7, 7)]]


def test_a_file_that_a_merge_has_staged_is_not_taken_for_one_that_is_only_on_disk(repo):
    repo.commit("Start", {"a.py": "a = 1\n"})
    repo.git("checkout", "-b", "topic")
    repo.commit("Raise it", {"a.py": "a = 2\n"})
    repo.git("checkout", "-")
    repo.git("merge", "--no-ff", "--no-commit", "topic")
    out = repo.run("check").out
    assert "the staged merge" in out and "--worktree" not in out
