"""The fit finds weights that were planted, and risks that come true."""

import numpy as np
import pytest

from defectscan.model.store import bundled_model
from defectscan.pipeline.project import open_project
from defectscan.ranking.fit import Examples, Year, fit_from_shipped, fit_order, fit_stages
from defectscan.ranking.risks import assess
from defectscan.ranking.snapshots import yearly_snapshots
from defectscan.ranking.weights import Weights, bundled_weights
from tests.samples import edit, function, twins


def planted(weights, rows=3000, level=-2.0, seed=0):
    random = np.random.default_rng(seed)
    signals = {name: random.normal(size=rows) for name in weights}
    log_odds = level + sum(weight * signals[name] for name, weight in weights.items())
    return Examples(signals, random.logistic(size=rows) < log_odds)


@pytest.mark.parametrize("odds", [1, 1 / 25])
def test_planted_weights_are_found_whatever_each_sets_level(odds):
    truth = {"a": 1.0, "b": 0.4, "idle": 0.0}
    sets = [planted(truth, level=level, seed=n) for n, level in enumerate((-3, -2, -1, 0))]
    # One project's code is larger throughout, which says nothing of the order within it.
    sets[0].signals["idle"] -= 5
    assert fit_order(list(truth), sets, odds) == pytest.approx(truth, abs=0.08)


def test_a_signal_that_goes_with_fewer_fixes_gets_no_weight():
    assert fit_order(["a", "b"], [planted({"a": 1, "b": -1})], 1)["b"] == 0


def test_a_row_counts_as_its_weight_says():
    first, second = planted({"a": 1, "b": 0}), planted({"a": 0, "b": 1}, seed=1)
    signals = {name: np.r_[first.signals[name], second.signals[name]] for name in "ab"}
    both = Examples(signals, np.r_[first.fixed, second.fixed], np.repeat([1, 1e-6], 3000))
    assert fit_order(["a", "b"], [both], 1) == pytest.approx({"a": 1, "b": 0}, abs=0.15)


def test_few_examples_leave_the_shipped_weights_and_many_outvote_them():
    shipped, truth = {"a": 1.0, "b": 0.0}, {"a": 0.0, "b": 1.0}
    few = fit_from_shipped(shipped, [planted(truth, rows=60)])
    many = fit_from_shipped(shipped, [planted(truth, level=0, seed=n) for n in range(5)])
    assert few == pytest.approx(shipped, abs=0.1)
    assert many == pytest.approx(truth, abs=0.3)


def test_examples_of_one_class_teach_nothing():
    assert fit_from_shipped({"a": 0.7}, [planted({"a": 1}, level=-50)]) == {"a": 0.7}


def test_fitted_risks_come_true_where_the_same_functions_are_fixed_each_year(repo):
    names = [f"m{n}.py" for n in range(20)]
    files = {name: text + function("calm", salt=99) for name, text in twins(*names).items()}
    repo.commit("Start", files, day=0)
    for day in (100, 500, 900, 1300):
        edit(repo, "Fix a crash", *names[:6], day=day)
    with open_project(repo.path) as project:
        snapshots = list(yearly_snapshots(project, 9))
    years = [Year("one", each.evidence(bundled_model()), each.outcome) for each in snapshots]
    assert [year.outcome.function_fixes.sum() for year in years] == [6, 6, 6]
    weights = Weights(fit_stages(years), bundled_weights().manifest)
    evidence, outcome = years[0][1:]
    risks = assess(evidence, weights)
    assert risks.files.risks == pytest.approx(outcome.file_fixes, abs=0.1)
    assert risks.functions.risks == pytest.approx(outcome.function_fixes, abs=0.1)
    # The code alone cannot tell them apart, so each gets the share that was fixed.
    blind = assess(evidence.without_history(), weights)
    assert blind.files.risks == pytest.approx(6 / 20, abs=0.01)
    assert blind.functions.risks == pytest.approx(6 / 40, abs=0.01)


def test_a_snapshot_is_the_same_whether_or_not_the_repository_holds_its_future(repo, clone):
    repo.commit("Start", twins("a.py", "b.py", "c.py"), day=0)
    edit(repo, "Fix a crash", "a.py", day=300)
    then = clone(repo)
    edit(repo, "Fix a leak", "b.py", day=700)
    with open_project(repo.path) as project:
        snapshot = next(yearly_snapshots(project, 1))
    assert snapshot.outcome.file_fixes.tolist() == [0, 1, 0]
    risks = assess(snapshot.evidence(bundled_model()))
    scanned = sorted(then.run("scan", "--format", "json").json["files"], key=lambda f: f["path"])
    assert risks.files.risks == pytest.approx([file["risk"] for file in scanned])
    assert risks.functions.risks == pytest.approx([f["functions"][0]["risk"] for f in scanned])


def test_a_signal_that_hardly_varies_here_keeps_its_shipped_weight():
    examples = planted({"a": 1, "youth": 1}, rows=200)
    examples.signals["youth"] /= 50
    assert fit_from_shipped({"a": 1.0, "youth": 0.3}, [examples])["youth"] < 0.4
