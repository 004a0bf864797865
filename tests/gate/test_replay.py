import pytest

from tests.gate.samples import PYTHON

PATH = PYTHON.path
function = PYTHON.function


@pytest.fixture
def history(repo):
    repo.commit("Start", {PATH: function("settle", 30)})
    repo.commit("Guard", {PATH: function("settle", 31)})
    repo.git("switch", "--quiet", "--create", "topic")
    for count in (36, 41, 46):
        repo.commit("A little more", {PATH: function("settle", count)})
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--message", "Merge \x1b[2J[bold]<b>|rates", "topic")
    repo.commit("Nothing")
    return repo


def replayed(repo, count):
    outcome = repo.run("check", "--replay", count, "--format", "json")
    assert outcome.code == 0, outcome.err
    return [(commit["subject"][:5], commit["passed"]) for commit in outcome.json["commits"]]


def test_each_first_parent_commit_is_judged_and_a_merge_as_a_whole(history):
    expected = [("Nothi", True), ("Merge", False), ("Guard", True), ("Start", False)]
    assert replayed(history, 99) == expected
    assert replayed(history, 2) == expected[:2]


def test_limits_can_be_tried_before_they_are_committed(history):
    history.write({".defectscan/config.toml": "[gate]\nbranch-margin = 20\noperand-margin = 999\n"})
    assert replayed(history, 2) == [("Nothi", True), ("Merge", True)]


def test_the_reports_name_what_was_blocked_and_keep_subjects_as_text(history):
    table = history.run("check", "--replay", 3).out
    assert "Merge \\x1b[2J[bold]<b>|rates" in table
    assert "settle: 31 to 46 branches" in table
    assert "blocked 1 of the last 3 commits (33.3%)" in table
    markdown = history.run("check", "--replay", 3, "--format", "markdown").out
    assert "| `Merge \\x1b[2J[bold]<b>\\|rates` | `settle` |" in markdown


def test_a_shallow_clones_last_commit_is_left_out(history, clone):
    shallow = clone(history, "--depth=2")
    assert replayed(shallow, 10) == [("Nothi", True)]
    assert "cut short" in shallow.run("check", "--replay", 10).err
    assert clone(history, "--depth=1", name="one").run("check", "--replay", 10).code == 2


@pytest.mark.parametrize(
    "options", [["0"], ["-3"], ["2", "--staged"], ["2", "--base=main"], ["2", "--format=sarif"]]
)
def test_options_that_make_no_sense_are_refused(history, options):
    outcome = history.run("check", "--replay", *options)
    assert (outcome.code, "--replay" in outcome.err or "replay" in outcome.err) == (2, True)


def test_a_repository_with_no_commit_is_refused(repo):
    assert repo.run("check", "--replay", 5).code == 2
