"""Which change is judged, and what is refused."""

import json
import re

import pytest

from tests.gate.samples import PYTHON, check, failing, passes, verdict

PATH = PYTHON.path
function = PYTHON.function


@pytest.fixture
def pull_request(repo):
    """`topic` grows `settle`. Since it left, `main` has gained a risky function of its own."""
    repo.fork = repo.commit("Start", {PATH: function("settle", 30)})
    repo.git("branch", "topic")
    repo.base = repo.commit("Other work", {"src/other.py": function("other", 40, 200)})
    repo.git("update-ref", "refs/remotes/origin/main", "main")
    repo.git("switch", "--quiet", "topic")
    repo.tip = repo.commit("Grow", {PATH: function("settle", 45)})
    return repo


@pytest.fixture
def environment(monkeypatch, tmp_path):
    def give(event=None, **variables):
        if event:
            (tmp_path / "event.json").write_text(json.dumps(event))
            variables["GITHUB_EVENT_PATH"] = tmp_path / "event.json"
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    return give


def merge_into_base(repo):
    repo.git("switch", "--quiet", "--detach", "main")
    repo.git("merge", "--quiet", "--no-edit", "topic")
    return repo.git("rev-parse", "HEAD")


def test_with_nothing_staged_and_no_base_it_says_that_nothing_was_judged(pull_request):
    outcome = pull_request.run("check")
    assert (outcome.code, outcome.out[:18]) == (0, "Nothing was judged")
    assert verdict(pull_request)["judged"] is None


def test_what_a_job_has_staged_does_not_hide_its_pull_request(pull_request, environment):
    environment(GITHUB_BASE_REF="main")
    pull_request.write({"notes.txt": "A note"})
    for how in ("--intent-to-add", "--all"):
        pull_request.git("add", how, ".")
        assert failing(verdict(pull_request)) == ["settle"]
    check(pull_request, {"src/new.py": function("new", 40, 400)})
    assert failing(verdict(pull_request)) == ["new", "settle"]


@pytest.mark.parametrize("options", [[], ["--base", "main"]])
def test_with_the_base_checked_out_the_events_head_is_judged(pull_request, environment, options):
    pull_request.git("switch", "--quiet", "main")
    names = {"GITHUB_BASE_REF": "main", "GITHUB_EVENT_NAME": "pull_request_target"}
    environment({"pull_request": {"head": {"sha": pull_request.tip}}}, **names)
    assert failing(verdict(pull_request, *options)) == ["settle"]
    environment({"pull_request": {"head": {"sha": "1" * 40}}})
    outcome = pull_request.run("check", *options)
    assert (outcome.code, "git fetch origin 1111" in outcome.err) == (2, True)


def test_with_two_merge_bases_the_code_of_both_is_the_bases(repo):
    repo.commit("Start", {"a.py": ""})
    for number, name in enumerate(["one", "two"]):
        repo.git("switch", "--quiet", "--create", name, "main")
        repo.commit("Add", {f"{name}.py": function(name, 40, 100 * number)})
    for branch, start, other in (("topic", "one", "two"), ("base", "two", "one")):
        repo.git("switch", "--quiet", "--create", branch, start)
        repo.git("merge", "--quiet", "--no-edit", other)
    repo.git("switch", "--quiet", "topic")
    repo.commit("Small", {"small.py": function("small", 1)})
    assert passes(verdict(repo, "--base", "base"))
    repo.commit("Grow", {"one.py": function("one", 55)})
    assert failing(verdict(repo, "--base", "base")) == ["one"]


def test_pre_commits_range_comes_first_and_need_not_end_at_head(pull_request, environment):
    pull_request.git("switch", "--quiet", "main")
    check(pull_request, {"src/new.py": function("new", 40, 400)})
    environment(PRE_COMMIT_FROM_REF="main", PRE_COMMIT_TO_REF="topic")
    assert failing(verdict(pull_request)) == ["settle"]
    assert failing(verdict(pull_request, "--staged")) == ["new"]


@pytest.mark.parametrize("update", ["merge", "rebase"])
def test_a_push_does_not_answer_for_what_the_remote_has(pull_request, environment, update):
    pull_request.git("reset", "--quiet", "--hard", pull_request.fork)
    pushed = pull_request.commit("Guard", {PATH: function("settle", 31)})
    pull_request.git(update, "--quiet", "main")
    environment(
        PRE_COMMIT_FROM_REF=pushed, PRE_COMMIT_TO_REF="HEAD", PRE_COMMIT_REMOTE_NAME="origin"
    )
    assert passes(verdict(pull_request))
    pull_request.commit("Grow", {PATH: function("settle", 50)})
    assert failing(verdict(pull_request)) == ["settle"]


def test_githubs_merge_commit_is_judged_from_its_first_parent(pull_request, environment):
    merge = merge_into_base(pull_request)
    pull_request.git("update-ref", "refs/remotes/origin/main", pull_request.fork)
    stale = {"pull_request": {"base": {"sha": pull_request.fork}}}
    environment(stale, GITHUB_BASE_REF="main", GITHUB_REF="refs/pull/1/merge", GITHUB_SHA=merge)
    assert failing(verdict(pull_request)) == ["settle"]


def test_githubs_merge_queue_names_its_base(pull_request, environment):
    merge_into_base(pull_request)
    environment({"merge_group": {"base_sha": pull_request.base}})
    assert failing(verdict(pull_request)) == ["settle"]


def test_a_push_to_githubs_default_branch_is_judged(pull_request, environment):
    event = {"ref": "refs/heads/topic", "repository": {"default_branch": "topic"}}
    environment(event | {"before": pull_request.fork})
    assert failing(verdict(pull_request)) == ["settle"]
    environment(event | {"before": "0" * 40})
    assert verdict(pull_request)["judged"] is None


def test_gitlab_names_the_base_of_either_kind_of_pipeline(pull_request, environment):
    fork = pull_request.fork
    environment(CI_MERGE_REQUEST_DIFF_BASE_SHA=fork, CI_MERGE_REQUEST_TARGET_BRANCH_SHA="")
    assert failing(verdict(pull_request)) == ["settle"]
    merge_into_base(pull_request)
    environment(CI_MERGE_REQUEST_TARGET_BRANCH_SHA=pull_request.base)
    assert failing(verdict(pull_request)) == ["settle"]


def test_a_base_that_the_service_names_and_the_clone_lacks_is_refused(
    pull_request, environment, clone
):
    environment(GITHUB_BASE_REF="main")
    outcome = clone(pull_request, "--depth=1").run("check")
    assert (outcome.code, "fetch-depth: 0" in outcome.err) == (2, True)


def test_base_and_staged_together_judge_the_branch_with_its_index(pull_request):
    check(pull_request, {PATH: function("settle", 32)})
    assert failing(verdict(pull_request, "--base", "main")) == ["settle"]
    assert passes(verdict(pull_request, "--base", "main", "--staged"))


def test_it_runs_from_a_subfolder_and_in_a_linked_worktree(pull_request, tmp_path):
    pull_request.git("worktree", "add", "--quiet", "--detach", tmp_path / "linked")
    outcome = pull_request.run("check", "--base", "main", cwd=tmp_path / "linked/src")
    assert (outcome.code, f"{PATH}:92" in outcome.out) == (1, True)


def test_warn_only_reports_and_exits_0(pull_request):
    outcome = pull_request.run("check", "--base", "main", "--warn-only")
    assert (outcome.code, "settle" in outcome.out, "Would fail" in outcome.out) == (0, True, True)


@pytest.mark.parametrize("options", [[], ["--staged"], ["--base", "main"], ["--replay", "5"]])
def test_outside_a_repository_is_refused(folder, options):
    outcome = folder.run("check", "--warn-only", *options)
    assert (outcome.code, "not in a git repository" in outcome.err) == (2, True)


@pytest.mark.parametrize("base", ["mian", "", "--all", "HEAD:src", "main..topic", "0" * 40])
def test_an_unknown_base_is_refused(pull_request, base):
    outcome = pull_request.run("check", f"--base={base}", "--warn-only")
    assert (outcome.code, f"'{base}' names no commit" in outcome.err) == (2, True)


def test_a_base_with_another_history_is_refused(pull_request):
    pull_request.git("switch", "--quiet", "--orphan", "apart")
    pull_request.commit("Apart", {"a.py": ""})
    outcome = pull_request.run("check", "--base", "main")
    assert (outcome.code, "no merge base" in outcome.err) == (2, True)


def test_conflicts_are_refused_also_when_their_markers_are_staged(pull_request):
    pull_request.git("switch", "--quiet", "main")
    pull_request.commit("Clash", {PATH: function("settle", 30).replace("return total", "return 0")})
    with pytest.raises(AssertionError):
        pull_request.git("merge", "topic")
    for options in ([], ["--staged"], ["--base", "topic"]):
        outcome = pull_request.run("check", *options)
        assert (outcome.code, f"unresolved conflicts in {PATH}" in outcome.err) == (2, True)
    pull_request.git("add", "--all")
    assert pull_request.run("check").code == 2


def test_a_partial_clone_that_lacks_the_earlier_version_is_refused(pull_request, clone):
    pull_request.git("config", "uploadpack.allowFilter", "true")
    outcome = clone(pull_request, "--filter=blob:none").run("check", "--base", "origin/main")
    assert (outcome.code, "partial clone" in outcome.err) == (2, True)


def test_a_file_whose_earlier_version_cannot_be_measured_is_listed_and_not_blamed(repo):
    repo.commit("Start", {PATH: function("settle", 40) + f"x = {'(' * 600}1{')' * 600}\n"})
    report = check(repo, {PATH: function("settle", 40)})
    assert report["passed"]
    assert report["skipped"][0]["reason"].startswith("its earlier version: nested")


def test_tests_and_unsupported_languages_are_listed(repo):
    report = check(repo, {"tests/test_a.py": function("test_a", 40), "run.zsh": "true\n"})
    assert report["left_out"] == [{"path": "tests/test_a.py", "reason": "test"}]
    assert report["skipped"] == [{"path": "run.zsh", "reason": "Zsh is not supported"}]
    assert failing(check(repo, {".defectscan/config.toml": "include-tests = true"})) == ["test_a"]


def test_a_change_of_many_files_is_judged_whole(repo):
    files = {f"src/m{n}.py": function(f"f{n}", 2, n) for n in range(80)}
    report = check(repo, files | {"src/z.py": function("z", 40)})
    assert (report["files"], failing(report)) == (81, ["z"])


def test_nothing_in_the_repository_is_written(pull_request):
    def snapshot():
        files = (path for path in pull_request.path.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    check(pull_request, {PATH: function("settle", 70)})
    pull_request.write({PATH: "unstaged = 1\n"})
    before = snapshot()
    for options in ([], ["--base", "main"], ["--replay", "3"]):
        assert "settle" in pull_request.run("check", *options).out
    assert snapshot() == before


def test_the_users_git_configuration_changes_nothing(pull_request):
    pull_request.git("mv", PATH, "src/moved.py")
    pull_request.commit("Move")
    expected = verdict(pull_request, "--base", "main")
    settings = {"diff.renames": "false", "diff.noprefix": "true", "diff.external": "false"}
    for key, value in (settings | {"log.showSignature": "true", "color.ui": "always"}).items():
        pull_request.git("config", key, value)
    assert verdict(pull_request, "--base", "main") == expected


def test_scikit_learn_is_never_imported(pull_request, environment):
    environment(PYTHONPROFILEIMPORTTIME="1")
    outcome = pull_request.spawn("check", "--base", "main")
    assert (outcome.code, "numpy" in outcome.err) == (1, True)
    assert not any(name in outcome.err for name in ("sklearn", "scipy", "imblearn"))


@pytest.mark.parametrize("path_on_main", [PATH, "src/prices.py"])
def test_github_is_given_the_branchs_lines_where_the_checkout_is_a_trial_merge(
    repo, environment, path_on_main
):
    """The added branches are on lines 92-136 of the branch, and nine lower in the merge."""
    bound = "def is_over(total):\n    return total > LIMIT\n"
    fixed = function("settle", 30) + bound.replace(">", ">=")
    repo.commit("Start", {PATH: function("settle", 30) + bound})
    repo.commit("Fix a crash at the bound", {PATH: fixed})
    repo.git("switch", "--quiet", "--create", "topic")
    tip = repo.commit("Grow", {PATH: function("settle", 45) + bound})
    repo.git("switch", "--quiet", "main")
    base = repo.commit("Explain", {PATH: None} | {path_on_main: "# A remark.\n" * 9 + fixed})
    repo.git("merge", "--quiet", "--no-edit", "topic")
    merge = repo.git("rev-parse", "HEAD")

    environment(CI_MERGE_REQUEST_TARGET_BRANCH_SHA=base, CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=tip)
    environment(CI_MERGE_REQUEST_SOURCE_BRANCH_NAME="topic")
    entries = repo.run("review", "--format", "gitlab").json
    assert [entry["location"]["lines"]["begin"] for entry in entries] == [150, 101]
    assert f"{path_on_main}:101" in repo.run("check", "--format", "markdown").out

    environment(GITHUB_BASE_REF="main", GITHUB_REF="refs/pull/1/merge", GITHUB_SHA=merge)
    annotation = repo.run("check", "--format", "github").out
    assert f"file={PATH},line=92," in annotation and annotation.count("lines 92-136") == 2
    assert f"file={PATH},line=141," in repo.run("review", "--format", "github").out
    for command, lines in (("check", ["92"]), ("review", ["141", "92", "141", "92"])):
        summary = repo.run(command, "--format", "markdown").out
        assert re.findall(rf"{PATH}:(\d+)", summary) == lines and "lines 92-136" in summary
    # Code scanning maps lines to the branch itself, and a program reads the checkout.
    assert '"startLine":101' in repo.run("check", "--format", "sarif").out.replace(" ", "")
    assert verdict(repo)["findings"][0]["line"] == 101
