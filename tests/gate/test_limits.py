import numpy as np
import pytest

from defectscan.features import feature_matrix
from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure_in_detail
from defectscan.model.formula import Kernel, likeness_projection
from defectscan.model.store import bundled_model, save_model
from defectscan.storage import MODEL_FILE
from tests.gate.samples import PYTHON, check, failing, passes, verdict

PATH, CONFIG = PYTHON.path, ".defectscan/config.toml"
function = PYTHON.function


def with_history(repo, subjects, config="", mended="settle", today=30, also=()):
    """Each subject edits a line of `mended`. Then `settle` gains eight branches."""

    def text(edits, count=30):
        parts = {"settle": (count, 0), "other": (30, 500)}
        step = PYTHON.step.format(n=edits)
        return "".join(
            function(name, *parts[name], first=step * (name == mended)) for name in parts
        )

    repo.commit("Start", {PATH: text(0), CONFIG: config})
    for number, subject in enumerate(subjects, 1):
        repo.commit(subject, {PATH: text(number), **dict.fromkeys(also, f"x = {number}\n")})
    repo.commit("Later", day=today)
    return check(repo, {PATH: text(len(subjects), 38)})


def test_a_functions_recent_fixes_lower_its_margin(repo):
    [finding] = with_history(repo, ["Fix a crash", "fix: rounding"])["findings"]
    assert finding["reasons"][0].endswith("where one change may add 5")
    assert finding["reasons"][-1].endswith("this function, which had 2 fixes in the last year")


@pytest.mark.parametrize(
    ("subjects", "options"),
    [
        (["Fix a crash", "Add a rate"], {}),
        (["Fix a crash", "Fix a typo"], {}),
        (["Fix a crash"] * 2, {"today": 400}),
        (["Fix a crash"] * 9, {"mended": "other"}),
        (["Fix a crash"] * 2, {"also": [f"src/m{n}.py" for n in range(40)]}),
        (["Fix a crash"] * 2, {"config": "gate.branches-per-fix = 0"}),
    ],
    ids=["one", "no bug", "old", "its neighbour's", "sweeping", "turned off"],
)
def test_other_commits_do_not(repo, subjects, options):
    assert passes(with_history(repo, subjects, **options))


def test_three_nested_ifs_of_two_conditions_are_an_ordinary_fix(repo):
    with_history(repo, ["Fix a crash"] * 3)
    nest = "".join(f"{'    ' * n}if a{n} and b{n}:\n" for n in (1, 2, 3)) + " " * 16 + "g()\n"
    repo.git("reset", "--quiet", "--hard")
    text = (repo.path / PATH).read_text()
    assert passes(check(repo, {PATH: text.replace("total):\n", f"total):\n{nest}", 1)}))


@pytest.mark.parametrize(("before", "after"), [(10, 14), (112, 116), (30, 35)])
def test_an_ordinary_fix_passes_however_many_came_before(repo, before, after):
    for number in range(9):
        first = PYTHON.step.format(n=number)
        repo.commit("Fix a crash", {PATH: function("settle", before, first=first)})
    assert passes(check(repo, {PATH: function("settle", after, first=first)}))


@pytest.mark.parametrize(
    "guard",
    [
        f"    if {' or '.join('abcdefghijkl')}:\n        return 0\n",
        "    if not order.items or any(i.count < 0 for i in order.items):\n        raise Bad()\n",
        "    for i in order.items:\n        if i is None or i.count < 0:\n            return 0\n",
        "    if not order or total < 0:\n        return 0\n    if order.done:\n        return 1\n",
    ],
)
def test_a_guard_passes_under_the_lowest_margin_and_more_logic_does_not(repo, guard):
    limits = "[gate]\nbranch-margin-after-fixes = 1\nbranches-per-fix = 150\n"
    repo.commit("Start", {PATH: function("settle", 29), CONFIG: limits})
    repo.commit("Fix a crash", {PATH: function("settle", 30)})
    assert passes(check(repo, {PATH: function("settle", 30, first=guard)}))
    assert failing(check(repo, {PATH: function("settle", 33, first=guard)})) == ["settle"]


def test_twenty_five_branches_in_a_row_are_a_tangle(repo):
    def dense(count):
        return "def f(x):\n" + "".join(f"    if x == {n}: x += 1\n" for n in range(count))

    assert passes(check(repo, {PATH: dense(24)}))
    assert failing(check(repo, {PATH: dense(25)})) == ["f"]


def test_a_project_may_also_set_a_limit_on_the_model(repo):
    steps = "".join(PYTHON.step.format(n=n) for n in range(300))
    assert passes(check(repo, {PATH: function("f", 15, first=steps)}))
    assert failing(check(repo, {CONFIG: "gate.limit = 99"})) == ["f"]
    assert passes(check(repo, {PATH: function("f", 15)}))


def test_growth_fails_even_where_labels_made_the_smaller_function_the_riskier(repo):
    text = function("settle", 30)
    [labelled] = measure_in_detail(text.encode(), language_of(PATH)).measurement.functions
    model, projection = bundled_model("tri-ssdpm"), likeness_projection(0.1)
    centre = model.formula.scale(feature_matrix([labelled.counts.without_layout()])) @ projection
    formula = model.formula._replace(kernels=(Kernel(projection, centre, np.array([3.0])),))
    save_model(model._replace(formula=formula), repo.path / MODEL_FILE)
    repo.commit("Start", {PATH: text})
    [finding] = check(repo, {PATH: function("settle", 45)})["findings"]
    assert finding["after"] < finding["before"]


def test_the_projects_pattern_says_what_a_fix_is(repo):
    config = "fix-pattern = '^PROJ-'"
    assert failing(with_history(repo, ["PROJ-1 rates", "PROJ-2 rates"], config)) == ["settle"]


def test_renaming_the_file_keeps_its_fixes(repo):
    with_history(repo, ["Fix a crash"] * 2)
    repo.git("mv", PATH, "src/fresh.py")
    assert failing(verdict(repo, "--staged")) == ["settle"]


def test_a_shallow_clone_says_that_fixes_may_be_missing(repo, clone):
    with_history(repo, ["Fix a crash"] * 2)
    report = check(clone(repo, "--depth=1"), {PATH: (repo.path / PATH).read_text()})
    assert report["passed"]
    assert "shallow" in report["notes"][0]


def test_growth_up_to_the_margin_passes_and_one_more_fails(repo):
    limits = "[tool.defectscan.gate]\nbranch-margin = 3\n"
    repo.commit("Start", {PATH: function("settle", 30), "pyproject.toml": limits})
    assert passes(check(repo, {PATH: function("settle", 33)}))
    [finding] = check(repo, {PATH: function("settle", 34)})["findings"]
    assert finding["remedy"] == "give lines 92-103, or a step in there, a function of its own"


def test_an_unstaged_edit_of_the_configuration_does_not_count(repo):
    repo.commit("Start", {PATH: function("settle", 30), CONFIG: ""})
    check(repo, {PATH: function("settle", 45)})
    repo.write({CONFIG: "[gate]\nmin-branches = 99\n"})
    assert failing(verdict(repo)) == ["settle"]
    assert passes(check(repo))


@pytest.mark.parametrize(
    "line",
    [
        "limit = 101",
        "limit = nan",
        "limit = '95%'",
        "limit = 0.95",
        "limit-after-fixes = -1",
        "branches-per-fix = -1",
        "branch-margin = 1.5",
        "min_branches = 3",
    ],
)
def test_a_bad_limit_is_refused_by_name(repo, line):
    repo.write({CONFIG: f"[gate]\n{line}\n"})
    outcome = repo.run("check", "--staged")
    assert outcome.code == 2
    assert CONFIG in outcome.err
    assert line.split()[0] in outcome.err
