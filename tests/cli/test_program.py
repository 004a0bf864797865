"""The program as a shell meets it: exit codes, streams, colour, help and completion."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.gate.samples import PYTHON

pty = pytest.importorskip("pty", reason="needs a Unix shell and terminal", exc_type=ImportError)

COMMANDS = """scan explain review check agent mcp trend backtest fixes label train metrics
    evaluate""".split()
LABEL_COMMANDS = ["add", "list", "remove", "suggest", "mine"]


@pytest.fixture
def project(repo, tmp_path, monkeypatch):
    """Its staged change fails the gate, and `defectscan` is on PATH."""
    repo.commit("Start", {"a.py": PYTHON.function("a", 2)})
    repo.write({"b.py": PYTHON.function("b", 80)})
    repo.git("add", "b.py")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TERM", "xterm")
    return repo


def bash(project, script, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(["bash", "-c", script], cwd=project.path, text=True, **streams)


def test_the_version_is_the_packages(folder):
    assert folder.run("--version") == (0, f"defectscan {version('defectscan')}\n", "")


def test_help_lists_every_command(folder):
    listed = folder.run("--help").out.partition("Commands:")[2]
    assert re.findall(r"(?m)^  (\w+)", listed) == COMMANDS
    assert (folder.run().code, folder.run("scna").code) == (2, 2)
    assert "'scan'" in folder.run("scna").err


@pytest.mark.parametrize("command", [*COMMANDS, *(f"label {name}" for name in LABEL_COMMANDS)])
def test_each_commands_help_has_an_example(folder, command):
    outcome = folder.run(*command.split(), "--help")
    assert outcome.code == 0
    assert f"  defectscan {command}" in outcome.out.partition("Examples:")[2]


@pytest.mark.parametrize(
    ("trouble", "code", "message"),
    [
        (ZeroDivisionError("\x1b[2J"), 3, r"(?s)Traceback.*Error: \\x1b\[2J.*Please report it.*"),
        (KeyboardInterrupt(), 130, r"\s*"),
        (OSError(24, "Too many open files", "a.py"), 2, "defectscan: a.py: Too many open files.\n"),
    ],
)
def test_a_bug_an_interruption_and_a_machines_failure_differ(
    project, monkeypatch, trouble, code, message
):
    def fail(*_):
        raise trouble

    monkeypatch.setattr("defectscan.metrics.measure.measure", fail)
    outcome = project.run("scan")
    assert (outcome.code, outcome.out) == (code, "")
    assert re.fullmatch(message, outcome.err)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(("arguments", "code"), [("metrics", 0), ("check", 1), ("scan --help", 0)])
def test_a_closed_pipe_ends_quietly_and_keeps_the_exit_code(project, arguments, code, unbuffered):
    reading, writing = os.pipe()
    os.close(reading)
    done = bash(project, f"PYTHONUNBUFFERED={unbuffered} defectscan {arguments}", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (code, "")


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("defectscan scan >&- 2>&-", 0),
        ("defectscan scan nowhere 2>/dev/full", 2),
        ("defectscan scan --top 0 2>/dev/full", 2),
        ("defectscan --version >/dev/full", 2),
        ("mkdir gone; cd gone; rmdir ../gone; defectscan scan", 2),
    ],
)
def test_a_broken_stream_or_folder_is_neither_a_bug_nor_a_failed_gate(project, script, code):
    done = bash(project, f"export PYTHONUNBUFFERED=; {script}")
    assert done.returncode == code
    assert "Error" not in done.stderr


def on_a_terminal(project, script):
    ours, theirs = pty.openpty()
    with subprocess.Popen(["bash", "-c", script], cwd=project.path, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while data := os.read(ours, 65536):
                shown += data
    os.close(ours)
    assert b"a.py" in shown
    return shown


def test_only_a_terminal_gets_colour_and_no_color_stops_it(project):
    colour = re.compile(rb"\x1b\[[\d;]*[39][0-8](;[\d;]*)?m")
    assert colour.search(on_a_terminal(project, "defectscan scan"))
    assert not colour.search(on_a_terminal(project, "NO_COLOR=1 defectscan scan"))
    assert "\x1b" not in project.run("scan").out


@pytest.mark.parametrize("command", ["scan", "metrics", "explain b.py", "check"])
def test_no_color_beats_force_color_and_a_file_gets_none(project, monkeypatch, command):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in project.run(*command.split()).out
    project.run(*command.split(), "--output", "../saved")
    assert "\x1b" not in (project.path / "../saved").read_text()
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in project.run(*command.split()).out


def test_output_to_a_device_or_through_a_link_replaces_neither(project, tmp_path):
    assert "a.py" in bash(project, "defectscan metrics --output /dev/stdout").stdout
    target, link = tmp_path / ("long" * 62), tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    assert project.run("metrics", "--output", link).code == 0
    assert link.is_symlink() and "a.py" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o600


def test_bash_completes_commands_options_and_values(project):
    # With a command after it, bash stays as the parent, by which the shell is known.
    shown = bash(project, "defectscan --show-completion && defectscan --install-completion; :")
    assert "complete -o default -F" in shown.stdout
    script = """
        source ~/.bashrc
        completer=$(complete -p defectscan | sed 's/.*-F \\([^ ]*\\).*/\\1/')
        offer() {
            COMP_WORDS=(defectscan "$@") COMP_CWORD=$#
            $completer defectscan
            echo ${COMPREPLY[*]}
        }
        offer ""; offer label ""; offer scan --no; offer explain a.py --format ""; offer scan a
    """
    done = bash(project, script)
    assert [line.split() for line in done.stdout.splitlines()] == [
        COMMANDS,
        LABEL_COMMANDS,
        ["--no-history", "--no-cache"],
        ["table", "json"],
        # With no offer, bash completes the names of files.
        [],
    ]
    assert done.stderr == ""
