"""Whatever happens around a scan, it ends in a right result or a clear message."""

import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from defectscan.discovery.trees import WorkTree
from defectscan.metrics import measure
from tests.gate.samples import PYTHON

if sys.platform != "linux":
    pytest.skip("needs Linux's forks, limits and capabilities", allow_module_level=True)

import resource

PROGRAM = [sys.executable, "-m", "defectscan"]
SCAN = ["scan", "--format", "json", "--jobs", "2"]
# Enough bytes to start the pool, in several batches, and quick to measure.
PADDING = "#" * 40_000 + "\n"
SOURCES = {f"src/f{n}.py": PADDING + PYTHON.function(f"f{n}", n) for n in range(8)}
# Root reads and writes anything, unless it gives that up.
AS_ANYONE = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
# The program, with workers that say when they have started and never finish.
STUCK = """
import os, signal
from defectscan.cli.main import main
from defectscan.metrics import measure
signal.signal(signal.SIGINT, signal.default_int_handler)
measure.measure = lambda *_: (os.write(1, b"working\\n"), signal.pause())
main()
"""


@pytest.fixture
def project(repo):
    repo.commit("Start", SOURCES)
    repo.commit("Fix one", {"src/f1.py": SOURCES["src/f1.py"] + "x = 1\n"})
    return repo


@pytest.fixture
def right(project):
    return project.run("scan", "--format", "json", "--no-cache", "--jobs", "1").json


def start(project, command, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=project.path, text=True, **(streams | options))


def finish(process):
    """The pipes close only when the last process that holds them has gone."""
    try:
        out, err = process.communicate(timeout=120)
    finally:
        process.kill()
    return process.returncode, out, err


def result(process):
    code, out, err = finish(process)
    assert code == 0, err
    return json.loads(out)


def skipped(found):
    return {each["path"]: each["reason"] for each in found["skipped"]}


def kill_the_worker(monkeypatch, when):
    real, ours = measure.measure, os.getpid()

    def measure_or_die(data, language):
        if os.getpid() != ours and b"def f3" in data and when():
            os.kill(os.getpid(), signal.SIGKILL)
        return real(data, language)

    monkeypatch.setattr(measure, "measure", measure_or_die)


def test_a_killed_worker_costs_only_time(project, right, monkeypatch, tmp_path):
    killed = tmp_path / "killed"
    kill_the_worker(monkeypatch, lambda: not killed.exists() and not killed.touch())
    assert project.run(*SCAN).json == right
    assert killed.exists()
    assert multiprocessing.active_children() == []


def test_a_file_that_kills_every_worker_is_skipped_and_tried_next_time(project, right, monkeypatch):
    with monkeypatch.context() as patch:
        kill_the_worker(patch, lambda: True)
        found = project.run(*SCAN).json
    assert skipped(found) == {"src/f3.py": "the process that measured it was killed"}
    assert len(found["files"]) == len(SOURCES) - 1
    assert project.run(*SCAN).json == right


@pytest.mark.parametrize(
    ("send", "number", "code"),
    [
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGINT, 130),
        (os.killpg, signal.SIGTERM, 143),
        (os.kill, signal.SIGKILL, -9),
    ],
    ids=["ctrl-c", "interrupted alone", "terminated", "killed"],
)
def test_a_stopped_scan_leaves_no_process_and_the_old_report(project, right, send, number, code):
    project.write({"report": "old"})
    command = [sys.executable, "-c", STUCK, *SCAN, "--output", "report"]
    process = start(project, command, start_new_session=True)
    assert [process.stdout.readline() for _ in range(2)] == ["working\n"] * 2
    send(process.pid, number)
    stopped, out, err = finish(process)
    assert (stopped, out, err.strip()) == (code, "", "")
    assert (project.path / "report").read_text() == "old"
    assert project.run(*SCAN).json == right


@pytest.mark.parametrize("step", ["--verify", "diff-tree", "cat-file"])
def test_a_killed_git_is_not_taken_for_its_answer(project, tmp_path, monkeypatch, step):
    wrapper = tmp_path / "git"
    real = shutil.which("git")
    wrapper.write_text(f'#!/bin/sh\ncase "$*" in *{step}*) kill -9 $$;; esac\nexec {real} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = project.run(*SCAN, "--rev", "HEAD")
    assert (outcome.code, outcome.out) == (2, "")
    assert "git was stopped by signal 9" in outcome.err


def test_a_terminated_scan_leaves_no_temporary_folder(project, tmp_path):
    """This git sends the signal when it is first run in one of our temporary repositories."""
    wrapper, temporary = tmp_path / "git", tmp_path / "temporary"
    signals = 'case "$*" in *--git-dir=*) kill -TERM 0;; esac'
    wrapper.write_text(f'#!/bin/sh\n{signals}\nexec {shutil.which("git")} "$@"\n')
    wrapper.chmod(0o755)
    temporary.mkdir()
    environment = os.environ | {"PATH": str(tmp_path), "TMPDIR": str(temporary)}
    process = start(project, [*PROGRAM, *SCAN], env=environment, start_new_session=True)
    assert finish(process) == (143, "", "")
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("name", ["GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"])
def test_git_may_be_told_where_its_objects_are(project, right, monkeypatch, name):
    folder = project.path / ".git"
    monkeypatch.setenv(name, str(folder if name == "GIT_COMMON_DIR" else folder / "objects"))
    before = sorted(folder.rglob("*"))
    assert project.run(*SCAN).json == right
    assert sorted(folder.rglob("*")) == before


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))


def test_a_full_disk_costs_the_cache_and_keeps_the_old_report(project, right):
    project.commit("Keep a report", {"report": "old"})
    found = result(start(project, [*PROGRAM, *SCAN], preexec_fn=fill_the_disk))
    assert len(found["files"]) == len(right["files"])
    assert project.run(*SCAN).json == found
    process = start(project, [*PROGRAM, *SCAN, "--output", "report"], preexec_fn=fill_the_disk)
    code, _, err = finish(process)
    assert code == 2 and "report: File too large. It is unchanged." in err
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_a_full_disk_cut_short_is_an_error(project, tmp_path, monkeypatch, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    with open(tmp_path / "report", "w") as report:
        process = start(project, [*PROGRAM, *SCAN], stdout=report, preexec_fn=fill_the_disk)
    assert finish(process) == (2, None, "defectscan: Cannot write the output: File too large.\n")


def test_a_read_only_cache_costs_only_time(project, right):
    project.run("metrics", "src/f2.py")
    cache = Path(os.environ["DEFECTSCAN_CACHE_DIR"], "cache.sqlite3")
    before = cache.read_bytes()
    cache.chmod(0o400)
    cache.parent.chmod(0o500)
    assert result(start(project, [*AS_ANYONE, *PROGRAM, *SCAN])) == right
    assert cache.read_bytes() == before


def test_runs_at_once_agree_and_leave_a_sound_cache(project, right, monkeypatch):
    processes = [start(project, [*PROGRAM, *SCAN]) for _ in range(3)]
    assert [result(process) for process in processes] == [right] * 3
    monkeypatch.delattr(measure, "measure")
    assert project.run(*SCAN).json == right


def test_a_file_that_vanishes_or_changes_during_the_scan(project, monkeypatch):
    real = WorkTree.read

    def read(tree, path, limit):
        if path == "src/f2.py":
            project.write({path: None})
        data = real(tree, path, limit)
        if path == "src/f3.py":
            project.write({path: PYTHON.function("later", 1)})
        return data

    with monkeypatch.context() as patch:
        patch.setattr(WorkTree, "read", read)
        during = project.run(*SCAN)
    assert skipped(during.json) == {"src/f2.py": "it has vanished"}
    assert '"f3"' in during.out
    assert '"later"' in project.run(*SCAN).out


@pytest.mark.parametrize("kind", ["repo", "folder"])
def test_what_cannot_be_read_is_skipped_with_the_reason(request, kind):
    project = request.getfixturevalue(kind)
    project.write(dict.fromkeys(["a.py", "locked.py", "it's shut/b.py", "pipe.py"], "x = 1\n"))
    if kind == "repo":
        project.git("add", "pipe.py")
    (project.path / "pipe.py").unlink()
    os.mkfifo(project.path / "pipe.py")
    for name, target in {"loop.py": "loop.py", "again": ".", "dangling.py": "nowhere"}.items():
        (project.path / name).symlink_to(target)
    for name in ("locked.py", "it's shut"):
        (project.path / name).chmod(0)
    found = result(start(project, [*AS_ANYONE, *PROGRAM, *SCAN]))
    (project.path / "it's shut").chmod(0o700)
    assert [file["path"] for file in found["files"]] == ["a.py"]
    assert skipped(found) == {
        "it's shut/": "permission denied",
        "locked.py": "permission denied",
        "pipe.py": "not a regular file",
    }
    assert [each["path"] for each in found["left_out"]] == ["dangling.py", "loop.py"]
    assert skipped(project.run(*SCAN, "pipe.py").json) == {"pipe.py": "not a regular file"}
    assert project.run("scan", "loop.py").code == project.run("explain", "pipe.py").code == 2


@pytest.mark.parametrize("name", ["pyproject.toml", ".defectscan/config.toml"])
@pytest.mark.parametrize("make", [os.mkfifo, lambda path: path.symlink_to(path.name)])
def test_settings_that_are_a_pipe_or_a_loop_are_refused(folder, name, make):
    folder.write({"a.py": "", ".defectscan/other": ""})
    make(folder.path / name)
    outcome = folder.run("scan")
    assert outcome.code == 2 and f"Cannot read {name}" in outcome.err
