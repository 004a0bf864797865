"""The merge of a long-lived branch, whose pull requests were each judged on their own."""

import pytest

from tests.gate.samples import PYTHON, check, failing, passes, verdict

PATH, function = PYTHON.path, PYTHON.function


@pytest.fixture
def project(repo):
    repo.commit("Start", {PATH: function("pay", 30)})
    repo.git("switch", "--quiet", "--create", "develop")
    return repo


def direct(repo, branches, subject="Add rates", path=PATH):
    repo.commit(subject, {path: function("pay", branches)})


def merge(repo, branches, path=PATH):
    """A pull request that leaves `pay` with so many branches."""
    into, topic = repo.git("branch", "--show-current"), f"add-{branches}"
    repo.git("switch", "--quiet", "--create", topic)
    direct(repo, branches, path=path)
    repo.git("switch", "--quiet", into)
    repo.git("merge", "--quiet", "--no-ff", topic, "-m", f"Merge pull request #1 from a/{topic}")


def squash(repo, branches):
    direct(repo, branches, f"Add rates (#{branches})")


def against_main(repo):
    return verdict(repo, "--base", "main")


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([(merge, 36), (merge, 42), (merge, 48)], []),
        ([(squash, 36), (squash, 42)], []),
        ([(direct, 36), (merge, 42), (direct, 44)], []),
        ([(merge, 32), (merge, 45)], ["pay"]),
        ([(direct, 36), (direct, 42)], ["pay"]),
        ([(direct, 36), (merge, 38), (direct, 44)], ["pay"]),
    ],
)
def test_each_pull_request_is_judged_alone_and_direct_commits_together(project, steps, expected):
    for step, branches in steps:
        step(project, branches)
    assert failing(against_main(project)) == expected


def test_a_topic_is_one_change_whatever_it_merged(project):
    merge(project, 36)
    merge(project, 42)
    assert "each of which passes" in against_main(project)["notes"][0]
    project.git("switch", "--quiet", "--create", "rates")
    assert failing(against_main(project)) == ["pay"]
    project.git("branch", "release/2.1")
    assert project.run("review", "main..release/2.1", "--format", "json").json["passed"]


@pytest.mark.parametrize(("first", "expected"), [(20, []), (26, ["pay"])])
def test_a_new_function_counts_from_the_commit_that_wrote_it(project, first, expected):
    direct(project, first, path="new.py")
    merge(project, 28, path="new.py")
    assert failing(against_main(project)) == expected


def test_a_function_is_followed_through_a_move(project):
    merge(project, 45)
    project.commit("Move (#2)", {PATH: None, "lib/b.py": function("pay", 45)})
    merge(project, 46, path="lib/b.py")
    assert failing(against_main(project)) == ["pay"]


def test_what_is_staged_counts_with_the_direct_commits(project):
    merge(project, 36)
    direct(project, 42)
    assert passes(check(project, {PATH: function("pay", 44)}, "--base", "main"))
    assert failing(check(project, {PATH: function("pay", 48)}, "--base", "main")) == ["pay"]


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_a_service_names_the_branch_and_the_merge_passes_afterwards(project, monkeypatch, service):
    merge(project, 36)
    merge(project, 42)
    base, tip = project.git("rev-parse", "main", "develop").split()
    project.git("switch", "--quiet", "--detach", "main")
    project.git("merge", "--quiet", "--no-ff", "develop", "-m", f"Merge {tip} into {base}")
    variables = {
        "github": {
            "GITHUB_BASE_REF": "main",
            "GITHUB_REF": "refs/pull/9/merge",
            "GITHUB_SHA": project.git("rev-parse", "HEAD"),
        },
        "gitlab": {
            "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": base,
            "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": tip,
        },
    }
    source = {"github": "GITHUB_HEAD_REF", "gitlab": "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"}
    with monkeypatch.context() as patch:
        for name, value in variables[service].items():
            patch.setenv(name, value)
        for branch, expected in (("develop", []), ("rates", ["pay"])):
            patch.setenv(source[service], branch)
            assert failing(verdict(project)) == expected
    project.git("switch", "--quiet", "main")
    project.git("merge", "--quiet", "--no-ff", "develop", "-m", "Merge branch 'develop'")
    assert passes(verdict(project, "--base", base))
    assert project.run("check", "--replay", 1, "--format", "json").json["blocked"] == 0
