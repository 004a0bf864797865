"""A held `Analysis` answers as the commands do, from any folder and any thread."""

import json
import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import msgspec
import pytest

from defectscan.api import Analysis, CancelledError, UserError
from defectscan.cache import Cache
from defectscan.discovery.selection import Selection
from defectscan.discovery.trees import WorkTree
from tests.conftest import DAY, START
from tests.samples import edit, function, twins


@pytest.fixture
def project(repo):
    repo.commit("Start", twins("a.py", "b.py", "lib/c.py"))
    edit(repo, "Fix a crash", "b.py", day=100)
    edit(repo, "Tune", "lib/c.py", day=101)
    return repo


def plain(result):
    return json.loads(msgspec.json.encode(result))


def cold(project, *arguments):
    return project.run(*arguments, "--no-cache", "--format", "json").json


def test_it_depends_on_neither_the_current_folder_nor_a_ci_service(project, monkeypatch, tmp_path):
    project.write({"d.py": function("route", 40), "lcov.info": "SF:b.py\nDA:2,0\nend_of_record\n"})
    project.write({"unfinished.py": "def start():\n"})
    project.git("add", "d.py")
    expected = [
        cold(project, "scan", "lib", "b.py", "--coverage", "lcov.info"),
        cold(project, "explain", "b.py:of_2"),
        cold(project, "check"),
        cold(project, "explain", "unfinished.py"),
    ]
    monkeypatch.chdir(project.path)
    with Analysis(".") as analysis:
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD~1")
        monkeypatch.setenv("PRE_COMMIT_TO_REF", "HEAD")
        found = [
            analysis.scan(["lib", "b.py"], coverage="lcov.info"),
            analysis.explain("b.py:of_2"),
            analysis.check(),
            analysis.explain("unfinished.py"),
        ]
    assert list(map(plain, found)) == expected
    assert not found[2].passed
    assert found[3].notes[-1].startswith("unfinished.py is only partly understood")


@pytest.mark.parametrize(
    "files",
    [
        {"b.py": function("other", 7)},
        {"new.py": function("new", 3), "a.py": None},
        {".defectscan/config.toml": "exclude = ['a.py']"},
        {"lib/pyproject.toml": "[tool.defectscan]\nexclude = ['c.py']"},
        {".git/info/attributes": "a.py linguist-generated"},
    ],
)
def test_refresh_takes_in_a_change(project, files):
    def ask():
        return [plain(analysis.scan()), plain(analysis.scan(rev="HEAD"))]

    with Analysis(project.path) as analysis:
        before = ask()
        project.write(files)
        analysis.refresh()
        assert before != ask() == [cold(project, "scan"), cold(project, "scan", "--rev", "HEAD")]


def test_refresh_notices_that_a_repository_has_gone_or_come(project, tmp_path):
    with Analysis(project.path) as analysis:
        with_git = plain(analysis.scan())
        (project.path / ".git").rename(tmp_path / "aside")
        analysis.refresh()
        assert with_git != plain(analysis.scan()) == cold(project, "scan")
        (tmp_path / "aside").rename(project.path / ".git")
        analysis.refresh()
        assert plain(analysis.scan()) == with_git


@pytest.mark.parametrize("option", ["--filter=blob:none", "--depth=2"])
def test_refresh_notices_a_clone_in_the_place_of_a_work_tree(project, clone, tmp_path, option):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("worktree", "add", "--quiet", "--detach", place := tmp_path / "clone")
    with Analysis(place) as analysis:
        before = plain(analysis.scan())
        shutil.rmtree(place)
        with pytest.raises(UserError, match="does not exist"):
            analysis.refresh()
        again = clone(project, option)
        analysis.refresh()
        assert before != plain(analysis.scan()) == cold(again, "scan")


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_copy_gets_the_past_of_its_original_once_that_is_deleted(project, is_committed):
    """The copy itself does not change, so only the other file shows that its trace is outdated."""

    def fixes_of_the_copy():
        return next(file.fixes for file in analysis.scan().files if file.path == "copy.py")

    shutil.copy(project.path / "b.py", project.path / "copy.py")
    if is_committed:
        project.commit("Copy")
    with Analysis(project.path) as analysis:
        assert fixes_of_the_copy() == 0
        project.write({"b.py": None})
        analysis.refresh()
        assert fixes_of_the_copy() == 1


def test_a_held_commit_gains_from_a_fetch(project, clone):
    project.git("config", "uploadpack.allowFilter", "true")
    partial = clone(project, "--filter=blob:none")
    with Analysis(partial.path) as analysis:
        before = plain(analysis.scan(rev="HEAD"))
        partial.git("log", "--patch")
        analysis.refresh()
        assert before != plain(analysis.scan(rev="HEAD")) == cold(partial, "scan", "--rev", "HEAD")


def test_a_held_commit_is_told_of_a_replacement(project):
    with Analysis(project.path) as analysis:
        before = plain(analysis.scan(rev="HEAD"))
        project.git("replace", "--graft", "HEAD~1")
        analysis.refresh()
        assert before != plain(analysis.scan(rev="HEAD")) == cold(project, "scan", "--rev", "HEAD")


def test_a_held_commit_believes_its_date_once_that_has_come(project, monkeypatch):
    edit(project, "Fix a leak", "a.py", day=600)
    with Analysis(project.path) as analysis:
        with monkeypatch.context() as earlier:
            earlier.setattr(time, "time", lambda: START + 200 * DAY)
            before = plain(analysis.scan(rev="HEAD"))
        analysis.refresh()
        assert before != plain(analysis.scan(rev="HEAD")) == cold(project, "scan", "--rev", "HEAD")


def test_a_history_that_is_first_read_after_a_commit_follows_the_committed_lines(project):
    """The files were listed before the commit, when git's index had other blobs for them."""
    with Analysis(project.path) as analysis:
        analysis.scan(no_history=True)
        earlier = (project.path / "b.py").read_text()
        project.commit("Add a function", {"b.py": function("first", 3) + earlier}, day=102)
        assert plain(analysis.scan()) == cold(project, "scan")


def test_many_threads_get_the_answer_of_one(project):
    with Analysis(project.path) as analysis, ThreadPoolExecutor(4) as threads:

        def ask(number):
            analysis.refresh()
            return plain(analysis.explain("b.py") if number % 2 else analysis.scan())

        answers = list(threads.map(ask, range(8)))
    assert answers == [cold(project, "scan"), cold(project, "explain", "b.py")] * 4


def test_a_question_reports_progress_and_can_be_cancelled(project):
    steps = []

    def progress(task, done, total):
        steps.append(task)
        if len(steps) == 1:
            canceller = threading.Thread(target=analysis.cancel)
            canceller.start()
            canceller.join()

    with Analysis(project.path, progress=progress) as analysis:
        with pytest.raises(CancelledError):
            analysis.scan()
        assert plain(analysis.scan()) == cold(project, "scan")
    assert "Measuring" in steps


def names(result):
    return {each["name"] for file in result["files"] for each in file["functions"]}


def test_a_scan_opens_only_the_file_that_changed(project, monkeypatch):
    # Until the clock has ticked, a file's times prove nothing.
    time.sleep(0.11)
    project.run("scan", "--no-history")
    project.write({"b.py": function("other", 7)})
    opened, real_open = [], open

    def noting(path, *arguments, **options):
        opened.append(str(path))
        return real_open(path, *arguments, **options)

    monkeypatch.setattr("builtins.open", noting)
    assert "other" in names(project.run("scan", "--no-history", "--format", "json").json)
    assert [path for path in opened if path.endswith(".py")] == [str(project.path / "b.py")]


@pytest.mark.parametrize("command", ["scan", "explain", "metrics"])
def test_a_file_that_is_named_in_a_plain_folder_is_read_with_no_walk(folder, monkeypatch, command):
    folder.write(twins("a.py", "lib/b.py"))
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    assert "a.py" in folder.run(command, "a.py").out
    assert folder.path not in listed
    assert "b.py" in folder.run("scan").out
    assert folder.path in listed


def test_after_a_refresh_only_the_edited_file_is_looked_up_and_no_rule_is_applied_again(
    project, monkeypatch
):
    time.sleep(0.11)
    asked, get_all = [], Cache.get_all
    with Analysis(project.path) as analysis:
        analysis.scan()
        project.write({"b.py": function("other", 7)})
        analysis.refresh()
        with monkeypatch.context() as patch:
            patch.delattr(Selection, "by_name")
            patch.setattr(Cache, "get_all", lambda c, keys: asked.extend(keys) or get_all(c, keys))
            found = analysis.scan()
    assert plain(found) == cold(project, "scan")
    assert sum(key.startswith("trace:") for key in asked) == 1


def test_a_script_that_changes_its_language_during_a_scan_is_right_in_the_next(
    project, monkeypatch
):
    project.write({"deploy": "#!/bin/sh\nstart() { a; }\n"})
    read = WorkTree.read

    def read_and_save(tree, path, limit):
        data = read(tree, path, limit)
        if data.startswith(b"#!/bin/sh"):
            project.write({"deploy": f"#!/usr/bin/python\n{function('deploy')}"})
            time.sleep(0.11)
        return data

    with monkeypatch.context() as patch:
        patch.setattr(WorkTree, "read", read_and_save)
        project.run("scan", "--no-history")
    warm = project.run("scan", "--format", "json").json
    assert "deploy" in names(warm)
    assert warm == cold(project, "scan")


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(project):
    project.write({"b.py": function("first")})
    status = os.stat(project.path / "b.py")
    time.sleep(0.11)
    project.run("scan")
    project.write({"b.py": function("other")})
    os.utime(project.path / "b.py", ns=(status.st_atime_ns, status.st_mtime_ns))
    time.sleep(0.11)
    assert "other" in names(project.run("scan", "--format", "json").json)


def stop_the_clock(monkeypatch, path, saved, now):
    """However often the file is saved, its times stay at `saved`. Both are in seconds."""
    lstat, times = os.lstat, dict.fromkeys(["st_mtime_ns", "st_ctime_ns"], int(saved * 10**9))

    def with_the_same_times(name, **options):
        status = lstat(name, **options)
        if name != str(path):
            return status
        fields = {field: getattr(status, field) for field in dir(status) if field[:3] == "st_"}
        return SimpleNamespace(**fields | times)

    monkeypatch.setattr(os, "lstat", with_the_same_times)
    monkeypatch.setattr(time, "time_ns", lambda: int(now * 10**9))


@pytest.mark.parametrize(("saved", "now"), [(100.5, 100.51), (100, 101.9)], ids=["ext4", "FAT"])
def test_a_second_save_within_a_tick_is_seen(project, monkeypatch, saved, now):
    stop_the_clock(monkeypatch, project.path / "b.py", saved, now)
    for name in ("first", "other"):
        project.write({"b.py": function(name)})
        assert name in names(project.run("scan", "--format", "json").json)


def test_a_file_that_refresh_is_given_is_read_whatever_its_times_say(project, monkeypatch):
    stop_the_clock(monkeypatch, project.path / "b.py", saved=100, now=200)
    project.write({"b.py": function("first")})
    with Analysis(project.path) as analysis:
        analysis.scan()
        project.write({"b.py": function("other")})
        analysis.refresh("b.py")
        assert "other" in names(plain(analysis.scan()))
