"""The changes that must pass and those that must fail, in two languages."""

import re

import pytest

from defectscan.model.store import bundled_model, save_model
from defectscan.storage import MODEL_FILE
from tests.gate.samples import PYTHON, check, failing, passes, verdict


@pytest.fixture
def project(repo, code):
    repo.commit("Start", {code.path: code.function("settle", 30), "README.md": "Rates\n"})
    return repo


def test_01_comments_a_docstring_and_blank_lines_pass(method, project, code):
    docstring = '    """Settles.\n\n    if for while\n    """\n' if code is PYTHON else "/* if */\n"
    prose = docstring + (code.comment("if this or that", "    ") + "\n") * 200
    report = check(project, {code.path: code.function("settle", 30, first=prose)})
    assert passes(report)
    assert (report["files"], report["model"]["method"]) == (1, method)


def test_02_reformatting_passes(project, code):
    text = code.function("settle", 30).replace("(", "(\n            ").replace(", ", ",\n\t")
    if code is PYTHON:
        text = re.sub(r"if (.*):", r"if (\1):", text).replace('"', "'")
    assert passes(check(project, {code.path: text}))


def test_03_renaming_the_file_passes(project, code):
    files = {code.path: None, f"lib/tariffs{code.suffix}": code.function("settle", 30)}
    assert passes(check(project, files))


def test_03_renaming_the_function_passes(project, code):
    assert passes(check(project, {code.path: code.function("reconcile", 30)}))


def test_03_moving_the_function_passes(project, code):
    other = f"src/other{code.suffix}"
    project.commit("Add", {other: code.function("small", 2, start=90)})
    moved = code.function("small", 2, start=90) + code.function("settle", 30)
    assert passes(check(project, {code.path: code.function("stub", 0), other: moved}))


def test_04_simplifying_passes_though_still_above_the_limit(project, code):
    project.commit("Grow", {code.path: code.function("settle", 60)})
    assert passes(check(project, {code.path: code.function("settle", 45)}))


def test_05_one_guard_passes(project, code):
    assert passes(check(project, {code.path: code.function("settle", 30, first=code.guard)}))


def test_06_a_small_new_function_passes(project, code):
    text = code.function("settle", 30) + code.function("helper", 3, start=70)
    assert passes(check(project, {code.path: text}))


def test_06_deleting_a_file_passes(project, code):
    assert passes(check(project, {code.path: None}))


def test_06_touching_no_source_passes(project):
    report = check(project, {"README.md": "if if if\n"})
    assert passes(report)
    assert report["files"] == 0


def test_07_fifteen_branches_more_fail(method, project, code):
    [finding] = check(project, {code.path: code.function("settle", 45)})["findings"]
    assert (finding["path"], finding["function"], finding["accepted"]) == (
        code.path,
        "settle",
        None,
    )
    assert "branches grew from 30 to 45" in finding["reasons"][0]
    assert finding["before"] < finding["after"]
    # One line of heading and thirty branches of three lines come before the first new one.
    assert finding["line"] == 92


def test_08_a_large_new_function_fails(project, code):
    text = code.function("settle", 30) + code.function("refund", 30, start=100)
    [finding] = check(project, {code.path: text})["findings"]
    assert (finding["function"], finding["before"]) == ("refund", None)
    assert finding["now"]["branches"] == 30


@pytest.mark.parametrize("name", ["settle", "settle_again"])
def test_09_a_copy_fails(project, code, name):
    copy = f"src/copy{code.suffix}"
    [finding] = check(project, {copy: code.function(name, 30)})["findings"]
    assert (finding["path"], finding["function"]) == (copy, name)


def test_09_a_copy_above_its_original_fails(project, code):
    text = code.function("settle_again", 30) + code.function("settle", 30)
    assert failing(check(project, {code.path: text})) == ["settle_again"]


@pytest.mark.parametrize("name", ["settle", "refund"])
@pytest.mark.parametrize("place", ["first", "above"])
def test_10_a_comment_accepts_it_but_only_with_a_reason(project, code, name, place):
    def judged(words):
        comment = code.comment(words, "    " * (place == "first"))
        kept = code.function("settle", 30) * (name != "settle")
        return check(project, {code.path: kept + code.function(name, 45, **{place: comment})})

    report = judged("defectscan: accept mirrors the tariff table")
    assert report["passed"]
    assert [f["accepted"] for f in report["findings"]] == ["mirrors the tariff table"]
    report = judged("defectscan: accept")
    assert failing(report) == [name]
    assert "gives no reason" in report["findings"][0]["reasons"][-1]


def test_11_the_index_is_judged_and_not_the_work_tree(project, code):
    good, bad = code.function("settle", 31), code.function("settle", 45)
    for staged, on_disk in ((good, bad), (bad, good)):
        check(project, {code.path: staged})
        project.write({code.path: on_disk})
        assert verdict(project, "--staged")["passed"] is (staged is good)


def test_12_a_first_commit_is_judged_against_nothing(repo, code):
    assert passes(check(repo, {code.path: code.function("small", 3)}))
    assert failing(check(repo, {code.path: code.function("settle", 30)})) == ["settle"]


def test_13_a_merge_answers_only_for_what_differs_from_both_parents(project, code):
    project.git("switch", "--quiet", "--create", "topic")
    theirs = code.function("settle", 45)
    project.commit(
        "Theirs", {code.path: theirs, f"src/b{code.suffix}": code.function("b", 40, 200)}
    )
    project.git("switch", "--quiet", "main")
    ours = code.function("ours", 40, start=300)
    project.commit("Ours", {code.path: ours + code.function("settle", 30)})
    project.git("merge", "--quiet", "--no-commit", "topic")
    assert passes(verdict(project, "--staged"))
    assert failing(check(project, {code.path: ours + code.function("settle", 60)})) == ["settle"]


def test_14_a_base_that_moved_on_is_judged_from_the_merge_base(project, code):
    project.commit("Grow", {code.path: code.function("settle", 60)})
    project.git("branch", "topic")
    project.commit("Simplify", {code.path: code.function("settle", 5)})
    project.git("switch", "--quiet", "topic")
    project.commit("Guard", {code.path: code.function("settle", 60, first=code.guard)})
    assert passes(verdict(project, "--base", "main"))
    project.commit("Grow", {code.path: code.function("settle", 75)})
    assert verdict(project, "--base", "main")["findings"][0]["was"]["branches"] == 60


@pytest.mark.parametrize(
    "files",
    [
        {".defectscan/config.toml": "[gate]\nbranch-margin = 99\noperand-margin = 9999\n"},
        {"pyproject.toml": "[tool.defectscan]\nexclude = ['src/']\n"},
        {".gitattributes": "src/* linguist-generated\n"},
    ],
    ids=["limits", "exclude", "attributes"],
)
def test_15_a_change_cannot_loosen_its_own_gate(project, code, files):
    project.git("switch", "--quiet", "--create", "topic")
    # The same files do take effect where they are the project's own.
    assert check(project, {code.path: code.function("settle", 45), **files})["passed"]
    project.commit()
    assert failing(verdict(project, "--base", "main")) == ["settle"]


def test_15_a_change_cannot_swap_the_model(method, project, code):
    limits = "[gate]\nrisky-branches = 999\nlimit = 99\n"
    project.commit("Trust the model alone", {".defectscan/config.toml": limits})
    project.git("switch", "--quiet", "--create", "topic")
    model = bundled_model(method)
    save_model(model._replace(reference=model.reference + 100), project.path / MODEL_FILE)
    assert passes(check(project, {code.path: code.function("settle", 90)}))
    project.commit()
    assert failing(verdict(project, "--base", "main")) == ["settle"]


@pytest.mark.parametrize("branches", ["--no-single-branch", "--single-branch"])
def test_16_a_shallow_clone_without_the_merge_base_is_refused(project, code, clone, branches):
    project.git("branch", "topic")
    project.commit("Move on")
    project.git("switch", "--quiet", "topic")
    project.commit("Grow", {code.path: code.function("settle", 45)})
    outcome = clone(project, "--depth=1", branches).run("check", "--base", "origin/main")
    assert (outcome.code, outcome.out) == (2, "")
    assert "fetch-depth: 0" in outcome.err


def test_17_a_file_that_cannot_be_measured_is_listed(project, code):
    deep = f"x = {'(' * 600}1{')' * 600};\n"
    report = check(project, {code.path: code.function("settle", 45) + deep})
    assert report["skipped"] == [{"path": code.path, "reason": "nested more than 500 levels deep"}]
    assert f"Not measured: {code.path}" in project.run("check").out


@pytest.mark.parametrize("first", ["settle", "settle_early"])
def test_18_a_split_passes(project, code, first):
    project.commit("Grow", {code.path: code.function("settle", 60)})
    halves = code.function(first, 30) + code.function("settle_late", 30, start=30)
    report = check(project, {code.path: halves})
    assert passes(report)
    assert not any("revert" in note for note in report["notes"])


def test_19_a_move_a_rename_and_a_guard_at_once_pass(project, code):
    moved = code.function("reconcile", 30, first=code.guard)
    files = {code.path: code.function("stub", 0), f"lib/other{code.suffix}": moved}
    assert passes(check(project, files))
