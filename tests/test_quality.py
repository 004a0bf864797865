import math

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from defectscan.quality import (
    auc,
    auc_intervals,
    calibration_error,
    grouped_auc_intervals,
    mean_interval,
    read_within,
    share_found,
    share_found_interval,
)


@pytest.mark.parametrize("seed", range(5))
def test_auc_agrees_with_scikit_learn_on_ties(seed):
    random = np.random.default_rng(seed)
    truth, scores = random.random(80) < 0.3, random.integers(0, 9, 80).astype(float)
    assert auc(truth, scores) == pytest.approx(roc_auc_score(truth, scores))


@pytest.mark.parametrize("truth", [[], [1, 1], [0, 0]])
def test_one_class_has_no_auc_and_no_interval(truth):
    scores = np.arange(len(truth), dtype=float)
    assert math.isnan(auc(truth, scores))
    assert math.isnan(auc_intervals(truth, {"a": scores}).rankers["a"].low)


def test_the_interval_of_a_useless_ranker_has_the_width_of_the_mann_whitney_null():
    truth = np.arange(600) < 200
    low, high = auc_intervals(truth, {"a": np.random.default_rng(1).random(600)}).rankers["a"]
    assert high - low == pytest.approx(2 * 1.96 * math.sqrt(601 / (12 * 200 * 400)), rel=0.12)


def test_pairing_tells_apart_two_rankers_whose_own_intervals_overlap():
    random = np.random.default_rng(0)
    truth = random.random(300) < 0.3
    worse = truth + random.normal(size=300)
    found = auc_intervals(truth, {"better": worse + 0.1 * truth, "worse": worse})
    assert found.rankers["better"].low < found.rankers["worse"].high
    assert found.differences["better", "worse"].low > 0
    assert found.differences["worse", "better"].high < 0


def test_the_share_found_runs_from_the_highest_score_and_shares_ties():
    gains, each = np.array([3.0, 1, 0, 0]), np.ones(4)
    assert share_found([9, 5, 5, 1], gains, each, 0.25) == 0.75
    assert share_found([9, 5, 5, 1], gains, each, 0.5) == 0.875
    assert share_found([9, 5, 5, 1], gains, np.array([6.0, 2, 1, 1]), 0.2) == pytest.approx(0.25)


def test_calibration_error_weighs_each_bin_by_its_rows():
    risks = np.array([0.25, 0.25, 0.25, 0.25, 1.0])
    assert calibration_error([1, 0, 0, 0, 1], risks) == 0
    assert calibration_error([1, 1, 1, 0, 0], risks) == pytest.approx((4 * 0.5 + 1) / 5)


def test_with_a_group_for_each_row_the_grouped_interval_is_the_bootstraps():
    random = np.random.default_rng(2)
    truth = random.random(900) < 0.2
    scores = {name: (truth + random.normal(size=900)).round(1) for name in "ab"}
    grouped, plain = (
        grouped_auc_intervals(truth, scores, np.arange(900)),
        auc_intervals(truth, scores),
    )
    assert grouped.rankers["a"] == pytest.approx(plain.rankers["a"], abs=0.005)
    assert grouped.differences["a", "b"] == pytest.approx(plain.differences["a", "b"], abs=0.007)


def test_copies_of_a_row_in_its_own_group_add_no_certainty():
    random = np.random.default_rng(3)
    truth, scores, groups = random.random(60) < 0.4, random.random(60), np.arange(60)
    once = grouped_auc_intervals(truth, {"a": scores}, groups)
    often = grouped_auc_intervals(np.tile(truth, 9), {"a": np.tile(scores, 9)}, np.tile(groups, 9))
    assert often.rankers["a"] == pytest.approx(once.rankers["a"])
    assert math.isnan(grouped_auc_intervals(truth, {"a": scores}, groups * 0).rankers["a"].low)


def test_the_interval_of_a_share_is_the_binomial_one():
    reach = 1.96 * math.sqrt(0.25 * 0.75 / 400)
    found = mean_interval((np.arange(400) < 100).astype(float))
    assert found == pytest.approx((0.25 - reach, 0.25 + reach), abs=0.006)


def test_rows_that_tie_where_the_effort_ends_share_what_is_left():
    read = read_within([9, 5, 5, 1], np.array([10.0, 20, 20, 50]), 0.2)
    assert read.tolist() == [1, 0.25, 0.25, 0]


def test_one_trial_has_no_interval():
    one, scores = np.array([1.0, 0, 0, 0]), np.arange(4.0)
    assert math.isnan(mean_interval(np.ones(1)).low)
    assert math.isnan(share_found_interval(scores, one, np.ones(4), 0.2).low)
    assert math.isnan(auc_intervals(one, {"a": scores}).rankers["a"].low)
    assert math.isnan(grouped_auc_intervals(one, {"a": scores}, np.arange(4)).rankers["a"].low)
