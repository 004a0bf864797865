"""The action's own script, on the checkout that GitHub makes for a pull request."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.gate.samples import PYTHON

CHECKOUT = Path(__file__).parents[2]
ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())
PATH = PYTHON.path
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the action is for Linux and macOS")


@pytest.fixture
def runner(repo, tmp_path):
    """Runs the action's last step on a pull request that gives `settle` so many branches."""
    work, temp = tmp_path / "work", tmp_path / "temp"
    # In place of the step that installs, which the test of the hook covers as well.
    program = temp / "defectscan/bin/defectscan"
    program.parent.mkdir(parents=True)
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m defectscan "$@"\n')
    program.chmod(0o755)

    def run(
        branches, reachable=True, event="pull_request", sparse=False, undoes_a_fix=False, **inputs
    ):
        repo.git("config", "uploadpack.allowFilter", "true")
        repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
        start = repo.commit("Start", {PATH: PYTHON.function("settle", 30), "docs/a.md": ""})
        fixed = PYTHON.function("settle", 30).replace("order[1] > 10", "order[1] >= 10")
        if undoes_a_fix:
            repo.commit("Fix a crash at the bound", {PATH: fixed})
        repo.git("switch", "--quiet", "--create", "topic")
        head = repo.commit("Change", {PATH: PYTHON.function("settle", branches)})
        repo.git("switch", "--quiet", "main")
        if undoes_a_fix:
            # So the line has another number in the trial merge that is checked out.
            repo.commit("Explain", {PATH: "# A remark.\n" * 9 + fixed})
        base = repo.commit("Other work", {"src/other.py": PYTHON.function("other", 40, 200)})
        repo.git("switch", "--quiet", "--detach")
        repo.git("merge", "--quiet", "--no-edit", "topic")
        merge = repo.git("rev-parse", "HEAD")
        repo.git("update-ref", "refs/pull/1/merge", merge)

        pull = {"pull_request": {"head": {"sha": head}, "base": {"sha": base, "ref": "main"}}}
        pushed = {"ref": "refs/heads/main", "repository": {"default_branch": "main"}}
        queue = f"refs/heads/gh-readonly-queue/main/pr-1-{base}"
        # The commit that is checked out, its name, and the event. The push replaces `base`.
        commit, reference, payload = {
            "pull_request": (merge, "refs/pull/1/merge", pull),
            "pull_request_target": (base, "refs/heads/main", pull),
            "push": (head, "refs/heads/main", pushed | {"before": base}),
            "merge_group": (merge, queue, {"merge_group": {"base_sha": base, "head_sha": merge}}),
            "workflow_dispatch": (start, "refs/heads/main", {}),
        }[event]
        (temp / "event.json").write_text(json.dumps(payload))

        repo.git("init", "--quiet", work)
        repo.git("-C", work, "remote", "add", "origin", repo.path.as_uri())
        partial = ["--filter=blob:none"] * sparse
        repo.git("-C", work, "fetch", "--depth=1", *partial, "origin", f"+{commit}:refs/remotes/it")
        if sparse:
            repo.git("-C", work, "sparse-checkout", "set", "docs")
        repo.git("-C", work, "checkout", "--quiet", "--force", "refs/remotes/it")
        if not reachable:
            repo.git("-C", work, "remote", "set-url", "origin", tmp_path / "gone")
        if run.owner:
            subprocess.run(["chown", "-R", run.owner, work], check=True)

        step = ACTION["runs"]["steps"][-1]
        given = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | inputs
        environment = {
            name: given[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]]
            for name, value in step["env"].items()
        } | {
            "GITHUB_BASE_REF": "main" * event.startswith("pull"),
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_HEAD_REF": "topic" * event.startswith("pull"),
            "GITHUB_REF": reference,
            "GITHUB_SHA": commit,
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "RUNNER_TEMP": str(temp),
        }
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(
            command, cwd=work, env=os.environ | environment, capture_output=True, text=True
        )

    run.work, run.summary, run.owner = work, temp / "summary", None
    return run


def test_a_bad_pull_request_fails_with_an_annotation_a_summary_and_sarif(runner):
    done = runner(45, **{"sarif-file": "my findings.sarif"})
    assert done.returncode == 1, done.stderr
    assert re.findall(r"::error file=(.*?),line=(\d+)", done.stdout) == [(PATH, "92")]
    assert "30 → 45" in runner.summary.read_text()
    assert (
        len(json.loads((runner.work / "my findings.sarif").read_text())["runs"][0]["results"]) == 1
    )


def test_an_undone_fix_is_a_warning_on_the_branchs_own_line_and_fails_nothing(runner):
    done = runner(30, undoes_a_fix=True)
    assert done.returncode == 0, done.stderr
    assert re.findall(r"::warning file=(.*?),line=(\d+)", done.stdout) == [(PATH, "5")]
    assert "This change undoes a fix" in runner.summary.read_text()


def test_a_good_pull_request_passes(runner):
    done = runner(31)
    assert (done.returncode, done.stdout[:36]) == (0, "Passed: 1 changed source file judged")


def test_warn_only_passes_and_a_named_base_is_fetched(runner):
    done = runner(45, base="main", **{"warn-only": "true"})
    assert (done.returncode, done.stdout.count("::warning file=")) == (0, 1), done.stderr


def test_history_that_cannot_be_fetched_is_no_pass(runner):
    done = runner(45, reachable=False)
    assert (done.returncode, "fetch-depth: 0" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "options",
    [*({"event": e} for e in ("pull_request_target", "push", "merge_group")), {"sparse": True}],
    ids=str,
)
def test_it_fetches_what_the_checkout_lacks(runner, options):
    done = runner(45, **options)
    assert (done.returncode, done.stdout.count("::error file=")) == (1, 1), done.stderr


def test_it_works_in_a_checkout_of_another_user_as_in_a_container(runner):
    if os.geteuid() != 0:
        pytest.skip("only root can give a folder away")
    runner.owner = "12345"
    done = runner(45)
    assert (done.returncode, done.stdout.count("::error file=")) == (1, 1), done.stderr


def test_a_run_with_no_change_says_so_and_leaves_nothing_to_upload(runner):
    done = runner(45, event="workflow_dispatch", **{"sarif-file": "a.sarif"})
    assert (done.returncode, done.stdout[:18]) == (0, "Nothing was judged"), done.stderr
    assert not (runner.work / "a.sarif").exists()


def test_an_input_stays_text(runner):
    assert runner(31, base="$(touch made); `touch made`").returncode == 2
    assert not (runner.work / "made").exists()
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


def manuals_recipes():
    pages = (CHECKOUT / "docs" / name for name in ("gate.md", "reference/gate-rules.md"))
    return re.findall(r"(?s)```yaml\n(.*?)```", "".join(page.read_text() for page in pages))


def test_the_manuals_recipes_stall_no_queue_and_drop_no_job():
    recipes = list(map(yaml.safe_load, manuals_recipes()))
    # YAML reads the key `on` as True.
    assert {"merge_group" in recipe[True] for recipe in recipes if "jobs" in recipe} == {True}
    # Only under `workflow: rules` does a job without rules run in a merge request's pipeline.
    (gitlab,) = (recipe for recipe in recipes if "defectscan" in recipe)
    assert gitlab["workflow"]["rules"][0] in gitlab["defectscan"]["rules"]


def test_actionlint_accepts_the_manuals_workflows(repo):
    if not shutil.which("actionlint"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs actionlint on PATH")
    # As a local action, so that actionlint reads action.yml and checks the inputs against it.
    workflows = {
        f".github/workflows/{number}.yml": re.sub(r"\S+/defectscan@\S+", "./action", block)
        for number, block in enumerate(manuals_recipes())
        if "runs-on" in block
    }
    assert workflows
    repo.write(workflows | {"action/action.yml": (CHECKOUT / "action.yml").read_text()})
    done = subprocess.run(["actionlint"], cwd=repo.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
