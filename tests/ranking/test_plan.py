"""`--since`, `--coverage` and labels choose and order what is shown, and move no risk."""

import csv
import io

import pytest

from tests.samples import by_path, function


def functions(project, *options):
    """The names in the order of the list."""
    outcome = project.run("scan", "--functions", "--format", "csv", *options)
    assert outcome.code == 0, outcome.err
    return [row["function"] for row in csv.DictReader(io.StringIO(outcome.out))]


def figures(project, key, *options):
    files = by_path(project, *options).values()
    return {each["name"]: each[key] for file in files for each in file["functions"]}


def lcov(path, ran, missed=()):
    lines = sorted({**dict.fromkeys(ran, 1), **dict.fromkeys(missed, 0)}.items())
    return f"SF:{path}\n" + "".join(f"DA:{n},{hits}\n" for n, hits in lines) + "end_of_record\n"


def own(name, branches=5, salt=0):
    """With no line in common with any other function."""
    return function(name, branches, salt).replace("order", name[::-1]).replace("total", f"{name}s")


@pytest.fixture
def released(repo):
    files = {"a.py": own("pay") + own("ship"), "b.py": own("mail") + own("bill")}
    repo.commit("Start", files | {"c.py": own("calm")})
    repo.git("tag", "v1")
    return repo


def test_since_keeps_the_changed_and_the_new_functions_and_no_move_or_comment(released):
    released.commit("Raise a rate", {"a.py": own("pay", salt=1) + own("ship")})
    released.commit("Move the mail", {"b.py": own("bill"), "d.py": own("mail")})
    released.commit("Explain", {"c.py": own("calm").replace(":\n", ":  # why\n")})
    released.write({"e.py": own("fresh")})
    kept = by_path(released, "--since", "v1")
    held = {path: [each["name"] for each in file["functions"]] for path, file in kept.items()}
    assert held == {"a.py": ["pay"], "e.py": ["fresh"]}
    assert sorted(functions(released, "--since", "v1", "--budget", 999)) == ["fresh", "pay"]
    assert figures(released, "risk", "--since", "v1").items() < figures(released, "risk").items()
    assert functions(released, "--since", "v1", "--rev", "HEAD") == ["pay"]
    assert functions(released, "--since", "v1", "d.py") == []
    assert "2 files that changed since v1." in released.run("scan", "--since", "v1").out


def test_since_a_release_branch_leaves_out_what_only_that_branch_did(released):
    released.git("checkout", "-qb", "release")
    hotfix = {"a.py": own("pay") + own("ship", salt=1)}
    released.commit("Fix for the release", hotfix | {"c.py": own("calm", salt=1)})
    released.git("checkout", "-q", "main")
    released.commit("Fix it here too", hotfix | {"b.py": own("mail", salt=1) + own("bill")})
    assert functions(released, "--since", "release") == ["mail"]


@pytest.mark.parametrize(
    "options", ["", "--budget 50", "--folders", "-f markdown", "-f html", "--functions"]
)
def test_since_says_so_when_nothing_changed(released, options):
    outcome = released.run("scan", "--since", "v1", *options.split())
    assert outcome.code == 0
    assert "There is no function that changed since" in outcome.out


def test_since_a_later_commit_than_the_one_scanned_says_so(released):
    released.commit("Raise a rate", {"a.py": own("pay", salt=1) + own("ship")})
    assert "a later commit" in released.run("scan", "--since", "HEAD", "--rev", "v1").err
    assert "a later commit" not in released.run("scan", "--since", "HEAD").err


def test_since_needs_a_commit_of_a_repository(released, folder):
    folder.write({"a.py": function()})
    for project, ref, words in [
        (released, "last week", "Give a tag, a branch or a commit"),
        (released, "", "names no commit"),
        (folder, "v1", "--since needs a git repository"),
    ]:
        outcome = project.run("scan", "--since", ref)
        assert (outcome.code, outcome.out) == (2, "")
        assert words in outcome.err


@pytest.fixture
def tested(folder):
    """Four like functions of 13 lines. Two reports speak of three of them."""
    folder.write({f"{name}.py": own(name) for name in ("all", "most", "none", "lost")})
    first = lcov("all.py", range(1, 14)) + lcov("most.py", range(1, 6), range(6, 14))
    second = lcov("most.py", [1, *range(6, 11)], [2, 3, 4, 5, 11, 12, 13])
    folder.write({"1.info": first, "2.info": second + lcov("none.py", [1], range(2, 14))})
    return folder


REPORTS = ("--coverage", "1.info", "--coverage", "2.info")


def test_lists_and_the_budget_go_by_the_untested_risk_and_no_risk_moves(tested):
    assert functions(tested, *REPORTS) == ["none", "lost", "most", "all"]
    assert list(by_path(tested, *REPORTS)) == ["none.py", "lost.py", "most.py", "all.py"]
    assert functions(tested, *REPORTS, "--budget", 999) == ["none", "lost", "most"]
    assert figures(tested, "risk", *REPORTS) == figures(tested, "risk")


def test_a_function_has_its_share_and_its_untested_lines_or_is_unknown(tested):
    shares = {"all": 1, "most": 9 / 12, "none": 0, "lost": None}
    assert figures(tested, "coverage", *REPORTS) == shares
    assert set(figures(tested, "coverage").values()) == {None}
    text = tested.run("scan", "--functions", *REPORTS).out
    assert "75% tested; no test runs lines 11-13" in text and "not in the coverage report" in text
    found = tested.run("explain", "most.py:most", "-f", "json", *REPORTS).json
    assert (found["function"]["untested"], found["advice"][0]["lines"]) == ([[11, 13]],) * 2


def test_folders_go_by_their_untested_risk(folder):
    folder.write({"big/a.py": own("big", 20), "small/b.py": own("small")})
    folder.write({"c.info": lcov("big/a.py", range(1, 44)) + lcov("small/b.py", [], range(1, 14))})
    options = ("scan", "--folders", "--coverage", "c.info")
    whole, small, big = folder.run(*options, "-f", "json").json["folders"]
    assert (big["path"], big["untested_risk"]) == ("big", 0)
    assert whole["untested_risk"] == small["untested_risk"] == small["expected_fixed_files"]
    for form in ("table", "csv", "markdown"):
        text = folder.run(*options, "-f", form).out
        assert "untested" in text.lower() and text.index("small") < text.index("big")
    assert folder.run(*options, "big").code == 0


@pytest.mark.parametrize("command", ["scan", "explain all.py"])
def test_a_missing_report_exits_2(tested, command):
    outcome = tested.run(*command.split(), "--coverage", "3.info")
    assert (outcome.code, outcome.out) == (2, "")
    assert "3.info" in outcome.err


@pytest.fixture
def labelled(repo):
    repo.commit("Start", {"a.py": own("big", 20) + own("mid", 8), "b.py": own("tiny", 0)})
    repo.commit("Fix it", {"a.py": own("big", 20, 1) + own("mid", 8)})
    return repo


def test_a_label_shows_at_once_and_leads_the_budget_and_moves_no_risk(labelled):
    before = figures(labelled, "risk")
    labelled.run("label", "add", "a.py:big", "clean")
    labelled.run("label", "add", "b.py:tiny", "defective")
    assert figures(labelled, "label") == {"big": "clean", "mid": None, "tiny": "defective"}
    assert figures(labelled, "risk") == before
    assert functions(labelled, "--budget", 999) == ["tiny", "mid"]
    assert "1 function labelled clean is hidden" in labelled.run("scan", "--functions").out
    assert "labelled defective" in labelled.run("explain", "b.py:tiny").out
    assert "no room for what is labelled defective" in labelled.run("scan", "--budget", 1).err


def test_a_clean_function_is_not_its_files_riskiest_until_its_code_changes(labelled):
    def is_named():
        texts = [labelled.run("scan", "-f", form).out for form in ("table", "csv", "sarif")]
        explained = labelled.run("explain", "a.py", "-f", "json").json
        return {*("big" in text for text in texts), explained["function"]["name"] == "big"}

    labelled.run("label", "add", "a.py:big", "clean")
    assert is_named() == {False}
    labelled.write({"a.py": own("big", 21, 1) + own("mid", 8)})
    assert is_named() == {True}
    assert figures(labelled, "label")["big"] is None
