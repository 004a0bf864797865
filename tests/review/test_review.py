"""The briefing, on real repositories."""

import re

import pytest

from tests.gate.samples import PYTHON
from tests.gate.test_formats import code_spans, commands

A, B = "src/a.py", "src/b.py"
function = PYTHON.function
FORMATS = ("table", "markdown", "json")


def briefed(repo, *arguments):
    outcome = repo.run("review", "--format", "json", *arguments)
    assert outcome.code == 0, outcome.err
    return outcome.json


def names(briefing):
    return [each["name"] for each in briefing["functions"]]


@pytest.fixture
def project(repo):
    """A fix wrote line 5 of `settle`, whose twin `refund` has had none."""
    text = function("settle", 6) + function("refund", 6, 30) + function("small", 1, 60)
    repo.commit("Start", {A: text})
    repo.text = text.replace("order[1] > 10", "order[1] >= 10")
    repo.fix = repo.commit("Fix a crash at the bound", {A: repo.text})
    return repo


def test_each_way_to_name_a_change_gives_the_same_briefing(project):
    project.git("switch", "--quiet", "--create", "topic")
    project.write({A: project.text.replace(">= 10", "> 11"), B: function("fresh", 4, 90)})
    found = [briefed(project, "--worktree")]
    project.git("add", "--all")
    found += [briefed(project, "--staged"), briefed(project)]
    project.commit()
    ways = (["HEAD"], ["main..topic"], ["main...HEAD"], ["main.."], ["--base", "main"])
    found += [briefed(project, *way) for way in ways]
    assert all(each | {"judged": ""} == found[0] | {"judged": ""} for each in found)
    fresh, settle = found[0]["functions"]
    # A heading, four branches of three lines and a return. Then one line out, and one in.
    assert (fresh["lines_changed"], settle["lines_changed"], found[0]["lines_changed"]) == (
        14,
        2,
        16,
    )
    assert (fresh["risk"], fresh["new"], settle["fixes"], settle["line"]) == (None, True, 1, 5)


def test_risk_and_fixes_are_those_of_a_scan_of_the_base(project):
    [file] = project.run("scan", "--format", "json").json["files"]
    [scanned] = [each for each in file["functions"] if each["name"] == "settle"]
    change = project.commit("Fix another crash", {A: project.text.replace("== 3", "== 4")})
    project.commit("Fix a third crash", {A: project.text.replace("== 3", "== 5")})
    [settle] = briefed(project, change)["functions"]
    assert (settle["risk"], settle["fixes"]) == (pytest.approx(scanned["risk"]), 1)
    assert settle["reasons"] == scanned["reasons"]


def test_of_equal_edits_the_one_among_more_branches_or_after_a_fix_comes_first(project):
    project.commit("Round", {A: project.text.replace("return total", "return round(total)")})
    assert names(briefed(project, "HEAD")) == ["settle", "refund", "small"]


@pytest.mark.parametrize(
    ("edit", "verdict"),
    [
        (lambda text: {A: text.replace(">= 10", "> 10")}, "undone"),
        (lambda text: {A: text[text.index("def refund") :]}, "gone"),
        (lambda text: {A: None}, "gone"),
        (
            lambda text: {A: None, B: text.replace(">= 10", "> 10").replace("settle", "close")},
            "undone",
        ),
    ],
    ids=["undone", "its function deleted", "its file deleted", "renamed and undone"],
)
def test_it_names_a_fix_whose_line_is_rewritten(project, edit, verdict):
    project.commit("Tidy", edit(project.text))
    briefing = briefed(project, "HEAD")
    [fix] = briefing["rewritten_fixes"]
    assert (fix["commit"], fix["function"], fix["lines"]) == (project.fix, "settle", [[5, 5]])
    assert [c for each in briefing["functions"] for c in each["rewrites_fixes"]] == [project.fix]
    assert fix["verdict"] == verdict
    for form in ("table", "markdown"):
        said = project.run("review", "HEAD", "-f", form).out
        assert ("Fix a crash at the bound" in said) == (verdict == "undone")


def test_a_fixs_line_is_followed_and_its_neighbours_are_not_blamed(project):
    moved = "import os\n\n\n" + project.text
    project.commit("Move", {A: None, B: moved})
    project.commit("Next door", {B: moved.replace('"step 1"', '"first"')})
    assert briefed(project, "HEAD")["rewritten_fixes"] == []
    project.commit("Undo", {B: moved.replace(">= 10", "> 10")})
    assert briefed(project, "HEAD")["rewritten_fixes"][0]["lines"] == [[8, 8]]


def test_a_closing_brace_is_no_line_of_a_fix(repo):
    repo.commit("Start", {"a.c": "int f(int x) {\n  return g(x);\n}\n"})
    repo.commit(
        "Fix a crash",
        {"a.c": "int f(int x) {\n  if (!x) {\n    return 0;\n  }\n  return g(x);\n}\n"},
    )
    repo.commit("Tidy", {"a.c": "int f(int x) {\n  return g(x);\n}\n"})
    assert briefed(repo, "HEAD")["rewritten_fixes"][0]["lines"] == [[2, 3]]


def test_moves_comments_and_layout_are_no_change(project):
    settle, rest = project.text.split("def refund")
    project.commit("Tidy", {A: f"# Words\ndef refund{rest}", B: settle.replace(", ", ",  ")})
    briefing = briefed(project, "HEAD")
    assert (briefing["lines_changed"], briefing["functions"]) == (0, [])
    assert project.run("review", "HEAD").out.startswith("No code changed")


def test_size_is_placed_among_the_projects_commits_and_tests_are_noticed(repo):
    for number in range(20):
        repo.commit("Add", {f"m{number}.py": function(f"f{number}", number, 30 * number)})
    # Those of up to 14 branches have fewer than these 47 lines.
    repo.commit("Add", {A: function("g", 15, 900)})
    briefing = briefed(repo, "HEAD")
    assert (briefing["larger_than"], briefing["tests_changed"]) == (15 / 20, False)
    assert "more than in 75% of this project's commits. No test" in repo.run("review", "HEAD").out
    repo.commit("Test", {"tests/test_a.py": function("test_g", 9)})
    briefing = briefed(repo, "HEAD~2..HEAD")
    assert (briefing["lines_changed"], briefing["tests_changed"]) == (47, True)


@pytest.mark.parametrize("form", ["table", "markdown"])
@pytest.mark.parametrize("change", ["one line", "no source", "nothing"])
def test_a_trivial_change_gets_one_line(project, form, change):
    files = {"one line": {A: project.text.replace("== 3", "== 4")}, "no source": {"a.md": "A"}}
    project.commit("Small", files.get(change))
    [line] = project.run("review", "HEAD", "--format", form).out.splitlines()
    assert ("1 fix in the last year" if change == "one line" else "Nothing was judged") in line


def test_the_gates_findings_are_in_it_and_it_still_exits_0(project):
    project.commit("Add", {B: function("knot", 30, 100)})
    assert [finding["function"] for finding in briefed(project, "HEAD")["findings"]] == ["knot"]
    for form in ("table", "markdown"):
        outcome = project.run("review", "HEAD", "--format", form)
        assert (outcome.code, "The gate fails it" in outcome.out) == (0, True)


def test_coverage_names_the_changed_lines_that_no_test_runs(project):
    project.commit("Add", {B: function("fresh", 1)})
    project.commit("More", {B: function("fresh", 2)})
    hits = "".join(f"DA:{line},{int(line not in (3, 4, 6, 7))}\n" for line in range(1, 9))
    project.write({"lcov.info": f"SF:{B}\n{hits}end_of_record\n"})
    [fresh] = briefed(project, "HEAD", "--coverage", "lcov.info")["functions"]
    assert fresh["untested"] == [[6, 7]]
    assert 0 < fresh["coverage"] < 1
    for form in ("table", "markdown"):
        assert (
            "lines 6-7 of" in project.run("review", "HEAD", "--coverage=lcov.info", "-f", form).out
        )
    assert project.run("review", "HEAD", "--coverage", "missing.info").code == 2


def test_a_root_commit_and_a_merge_are_briefed(project):
    assert sorted(names(briefed(project, "HEAD~"))) == ["refund", "settle", "small"]
    project.git("switch", "--quiet", "--create", "topic")
    project.commit("Add", {B: function("theirs", 2, 100)})
    project.git("switch", "--quiet", "main")
    project.commit("Add", {"c.py": function("ours", 2, 200)})
    project.git("merge", "--quiet", "--no-edit", "topic")
    assert names(briefed(project, "HEAD")) == ["theirs"]


def test_a_vast_change_fits_a_screen_and_a_comment(project):
    files = {f"{'long/' * 30}m{n}.py": f"def f{n}(x):\n    return x + {n}\n" for n in range(300)}
    files |= {f"vendor/{n}.js": "" for n in range(2000)} | {f"{n}.zsh": "" for n in range(2000)}
    knots = "".join(function(f"knot{n}", 30, 30 * n) for n in range(40))
    project.commit("Import", files | {A: None, B: knots})
    assert len(project.run("review", "HEAD").out.splitlines()) <= 24
    assert len(project.run("review", "HEAD", "--format", "markdown").out.encode()) < 65_536


@pytest.mark.parametrize(
    "arguments",
    [["nowhere"], ["main..nowhere"], ["nowhere..main"], ["HEAD", "--staged"], ["HEAD:src"]],
)
def test_an_unknown_commit_or_range_is_refused(project, arguments):
    outcome = project.run("review", *arguments)
    assert (outcome.code, outcome.out) == (2, "")


def test_the_last_commit_of_a_shallow_clone_is_no_root(project, clone):
    outcome = clone(project, "--depth=1").run("review", "HEAD")
    assert (outcome.code, "fetch-depth" in outcome.err) == (2, True)


@pytest.mark.parametrize("form", FORMATS)
def test_names_and_subjects_stay_text(repo, form):
    path, subject = "::error::##[error]@team.py", "Fix a crash @all #1 <b>`x` | ##[group] \x1b[2J"
    repo.commit("Start", {path: function("f", 3)})
    repo.commit(subject, {path: function("f", 3).replace("== 3", "== 4")})
    repo.commit("Undo", {path: function("f", 3)})
    text = repo.run("review", "HEAD", "--format", form).out
    assert "@all" in text
    assert not commands(text) and not re.search("##\\[|\x1b", text)
    if form == "markdown":
        assert "".join(code_spans(text)).count("@") == text.count("@")
