from itertools import product

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn import metrics
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC

from defectscan.evaluate.lines import Lines, lines_column
from defectscan.evaluate.lle import DistinctLLE
from defectscan.evaluate.outcomes import Scores, mean_of, score
from defectscan.evaluate.s4vm import S4VM, S4VMPlus, safest_labelling


def test_scores_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    for share in (0, 0.2, 0.6, 1):
        truth, risk = random.random(50) < 0.3, random.integers(0, 9, 50)
        called = random.random(50) < share
        expected = (
            metrics.accuracy_score(truth, called),
            *metrics.precision_recall_fscore_support(
                truth, called, average="binary", zero_division=0
            )[:3],
            metrics.roc_auc_score(truth, risk),
        )
        assert score(truth, called, risk) == pytest.approx(expected)


def test_a_mean_over_a_failure_is_no_score():
    assert mean_of([Scores(1, 1, 1, 1, 1), None]) is None


def test_lines_cuts_at_the_length_with_the_best_f1():
    rows = np.column_stack([np.zeros(7), [5, 10, 20, 30, 40, 50, 60]])
    lines = Lines(1).fit(rows, [0, 1, 0, 0, 1, 1, 1])
    assert lines.predict([[0, 39], [0, 40]]).tolist() == [0, 1]
    assert lines_column(["LOC_BLANK", "LOC_TOTAL"]) == lines_column(["depth", "SLOC"]) == 1


def test_lle_unrolls_a_curve_whose_rows_repeat():
    along = np.linspace(0, 4, 150)
    curve = np.column_stack([np.cos(along), np.sin(along)])
    embedded = DistinctLLE(1).fit(np.repeat(curve, 40, axis=0)).transform(curve)
    assert abs(spearmanr(along, embedded[:, 0]).statistic) > 0.99


def two_bands():
    """Two long bands, and one labelled row in each, at opposite ends."""
    random = np.random.default_rng(0)
    truth = np.arange(200) % 2
    rows = np.column_stack([random.uniform(-1, 1, 200), truth + random.normal(0, 0.04, 200)])
    rows[:2, 0] = -1, 1
    return rows, truth


def test_s4vm_moves_the_boundary_into_the_gap_between_unlabelled_rows():
    rows, truth = two_bands()
    partial = np.where(np.arange(200) < 2, truth, -1)
    assert LinearSVC().fit(scale(rows)[:2], truth[:2]).score(scale(rows), truth) < 0.9
    assert S4VM(separators=1).fit(rows, partial).score(rows, truth) > 0.98


def test_the_safest_labelling_is_never_worse_than_the_plain_one():
    changed = 0
    for seed, noise in product(range(10), (0.05, 0.4)):
        random = np.random.default_rng(seed)
        truth, plain = random.choice([-1.0, 1.0], (2, 30))
        candidates = np.where(random.random((4, 30)) < noise, -truth, truth)
        safest = safest_labelling(candidates, plain)
        assert (candidates @ safest >= candidates @ plain).all()
        changed += (safest != plain).any()
    assert changed >= 10


def test_s4vm_plus_reads_only_the_labels_that_it_chose():
    rows, truth = two_bands()
    first = S4VMPlus(0.1, samples=5).fit(rows, truth)
    assert len(set(first.chosen_)) == 20
    others_flipped = np.where(np.isin(np.arange(200), first.chosen_), truth, 1 - truth)
    second = S4VMPlus(0.1, samples=5).fit(rows, others_flipped)
    np.testing.assert_array_equal(first.decision_function(rows), second.decision_function(rows))
