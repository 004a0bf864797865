import numpy as np
import pytest

from defectscan.features import feature_matrix
from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure_in_detail
from defectscan.model.formula import Kernel, likeness_projection
from defectscan.model.store import MODEL_FILE, bundled_model, save_model
from tests.gate.samples import PYTHON, check, failing, passes, verdict

PATH, CONFIG = PYTHON.path, ".defectscan/config.toml"
function = PYTHON.function
# No function is above 100, so only a file's fixes can fail it.
# With thirty branches in the file, it takes two.
ONLY_AFTER_FIXES = "[gate]\nlimit = 100\nrisky-branches = 999\nbranches-per-fix = 20\n"


def with_history(repo, subjects, config=ONLY_AFTER_FIXES, path=PATH, **others):
    repo.commit("Start", {PATH: function("settle", 30), CONFIG: config})
    for number, subject in enumerate(subjects):
        extra = dict.fromkeys(others.get("also", ()), f"x = {number}\n")
        repo.commit(subject, {path: function("settle", 30) + f"x = {number}\n", **extra})
    repo.commit("Later", day=others.get("today", 30))
    return check(repo, {PATH: function("settle", 45)})


def test_recent_fixes_lower_the_limit(repo):
    [finding] = with_history(repo, ["Fix a crash", "fix: rounding"])["findings"]
    assert finding["reasons"][-1].endswith("which had 2 fixes in the last year")
    assert finding["limit"] == 80


@pytest.mark.parametrize(
    ("subjects", "options"),
    [
        (["Fix a crash", "Add a rate"], {}),
        (["Fix a crash", "Fix a typo"], {}),
        (["Fix a crash"] * 2, {"today": 400}),
        (["Fix a crash"] * 2, {"path": "src/other.py"}),
        (["Fix a crash"] * 2, {"also": [f"src/m{n}.py" for n in range(12)]}),
    ],
    ids=["one", "no bug", "old", "elsewhere", "sweeping"],
)
def test_other_commits_do_not(repo, subjects, options):
    assert passes(with_history(repo, subjects, **options))


@pytest.mark.parametrize(
    ("subject", "other_branches", "expected"),
    [("Fix a crash", 0, ["helper", "settle"]), ("Add a rate", 0, []), ("Fix a crash", 200, [])],
)
def test_by_default_a_fix_tightens_a_small_file_and_not_a_vast_one(
    repo, subject, other_branches, expected
):
    others = function("other", other_branches, 500)
    repo.commit("Start", {PATH: others + function("settle", 29)})
    repo.commit(subject, {PATH: others + function("settle", 30)})
    assert passes(check(repo, {PATH: others + function("settle", 30, first=PYTHON.guard)}))
    grown = others + function("settle", 36) + function("helper", 12, 100)
    assert failing(check(repo, {PATH: grown})) == expected


@pytest.mark.parametrize(("conditions", "expected"), [(1, []), (6, []), (11, ["settle"])])
def test_one_guard_of_several_conditions_passes_after_fixes(repo, code, conditions, expected):
    repo.commit("Start", {code.path: code.function("settle", 29)})
    repo.commit("Fix a crash", {code.path: code.function("settle", 30)})
    join = " or " if code is PYTHON else " || "
    guard = code.guard.replace(join, " + ").replace(
        "< 0", join.join(["< 0", *"abcdefghij"][:conditions])
    )
    assert failing(check(repo, {code.path: code.function("settle", 30, first=guard)})) == expected
    assert failing(check(repo, {code.path: code.function("settle", 33)})) == ["settle"]


def test_many_short_branches_are_risky_whatever_their_percentile(repo):
    def dense(count):
        return "def f(x):\n" + "".join(f"    if x == {n}: x += 1\n" for n in range(count))

    assert passes(check(repo, {PATH: dense(24)}))
    [finding] = check(repo, {PATH: dense(25)})["findings"]
    assert finding["now"]["percentile"] < finding["limit"]


def test_a_long_function_of_fewer_branches_is_risky_by_its_percentile(repo):
    steps = "".join(PYTHON.step.format(n=n) for n in range(300))
    assert passes(check(repo, {PATH: function("f", 15)}))
    assert failing(check(repo, {PATH: function("f", 15, first=steps)})) == ["f"]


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
    config = f"fix-pattern = '^PROJ-'\n{ONLY_AFTER_FIXES}"
    assert failing(with_history(repo, ["PROJ-1 rates", "PROJ-2 rates"], config)) == ["settle"]


def test_renaming_the_file_keeps_its_fixes(repo):
    with_history(repo, ["Fix a crash"] * 2)
    repo.git("mv", PATH, "src/fresh.py")
    assert failing(verdict(repo, "--staged")) == ["settle"]


def test_a_shallow_clone_says_that_fixes_may_be_missing(repo, clone):
    with_history(repo, ["Fix a crash"] * 2)
    report = check(clone(repo, "--depth=1"), {PATH: function("settle", 45)})
    assert report["passed"]
    assert "shallow" in report["notes"][0]


def test_growth_up_to_the_margin_passes_and_one_more_fails(repo):
    limits = "[tool.defectscan.gate]\nbranch-margin = 3\n"
    repo.commit("Start", {PATH: function("settle", 30), "pyproject.toml": limits})
    assert passes(check(repo, {PATH: function("settle", 33)}))
    [finding] = check(repo, {PATH: function("settle", 34)})["findings"]
    assert finding["remedy"] == "move at least 1 branch into another function"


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
