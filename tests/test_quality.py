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
