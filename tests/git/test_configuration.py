"""A scanned repository's git configuration runs nothing and changes nothing."""

import pytest

from tests.gate.samples import PYTHON

PROGRAMS = [
    *("core.fsmonitor", "core.pager", "core.editor", "core.askPass", "core.alternateRefsCommand"),
    *("pager.rev-list", "pager.diff-tree", "pager.ls-files", "gpg.program", "diff.external"),
    *("diff.own.textconv", "diff.own.command", "filter.own.clean", "filter.own.smudge"),
]
SETTINGS = """
    color.ui=always core.abbrev=4 core.quotePath=true core.bigFileThreshold=1 diff.renames=false
    diff.renameLimit=1 diff.noprefix=true diff.relative=true diff.algorithm=patience diff.context=9
    diff.ignoreSubmodules=all diff.orderFile=missing format.pretty=oneline log.date=relative
    log.follow=true log.showSignature=true log.showRoot=false log.decorate=full log.mailmap=true
    i18n.logOutputEncoding=UTF-16 status.showUntrackedFiles=no core.untrackedCache=true
"""
ENVIRONMENT = {"GIT_DIFF_OPTS": "-u9", "GIT_GLOB_PATHSPECS": "1", "GIT_ICASE_PATHSPECS": "1"}
COMMANDS = [
    "scan --no-cache",
    "scan --no-cache --rev HEAD~1",
    "explain moved/a.py --no-cache",
    "backtest --no-cache",
    "check --staged",
    "check --replay 3",
]


@pytest.fixture
def project(repo):
    sources = {name: PYTHON.function(name, 9, start=20 * n) for n, name in enumerate("abc")}
    repo.write({".gitattributes": "*.py diff=own filter=own\n", ".mailmap": "Other <a@b> <c@d>\n"})
    repo.commit("Start", {f"{name}.py": text for name, text in sources.items()})
    repo.commit("Fix a", {"a.py": sources["a"] + "x = 1\n"}, day=400)
    moved = {f"moved/{name}.py": f"{sources[name]}y = 2\n" for name in "ab"}
    repo.commit("Move", {"a.py": None, "b.py": None, **moved}, day=800)
    repo.commit("Fix größe", {"moved/a.py": sources["a"] + "y = 3\n"}, day=900)
    repo.write({"c.py": PYTHON.function("c", 60, start=40)})
    repo.git("add", "c.py")
    repo.write({"untracked.py": sources["c"]})
    return repo


def test_it_runs_nothing_and_changes_nothing(project, tmp_path, monkeypatch):
    def results(run):
        monkeypatch.setenv("DEFECTSCAN_CACHE_DIR", str(tmp_path / run))
        return [project.run(*command.split(), "--format", "json") for command in COMMANDS]

    def contents():
        return {path: path.read_bytes() for path in project.path.rglob("*") if path.is_file()}

    # Any replacement gets a note, so both runs have one. This one is of a commit that none reaches.
    project.git("replace", project.git("commit-tree", "-m", "Loose", "HEAD^{tree}"), "HEAD")
    clean = results("clean")
    assert all(outcome.json for outcome in clean)

    witness, program = tmp_path / "ran", tmp_path / "hooks" / "post-index-change"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\ntouch '{witness}'\n")
    program.chmod(0o755)
    settings = dict(setting.split("=") for setting in SETTINGS.split())
    settings |= dict.fromkeys(PROGRAMS, program) | {"core.hooksPath": program.parent}
    project.git("replace", "--graft", "HEAD")
    for name, value in settings.items():
        project.git("config", name, value)
    before = contents()
    with monkeypatch.context() as patch:
        for name, value in (ENVIRONMENT | {"GIT_EXTERNAL_DIFF": str(program)}).items():
            patch.setenv(name, value)
        assert results("configured") == clean
    assert not witness.exists()
    assert contents() == before

    # Plain git does run it, so the witness works.
    project.git("ls-files", "--others")
    assert witness.exists()
