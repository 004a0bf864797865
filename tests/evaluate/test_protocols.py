import numpy as np
import pytest

from defectscan.datasets import Dataset
from defectscan.evaluate.plan import ModelName, Protocol, make_plan
from defectscan.evaluate.protocols import make_splits, take_leaky_sample, take_sample


@pytest.fixture
def table():
    """60 distinct rows, 12 of them defective, each three times. One has a gap."""
    distinct = np.random.default_rng(0).uniform(1, 100, (60, 3))
    distinct[0, 1] = np.nan
    labels = np.tile(np.arange(60) < 12, 3).astype(np.int64)
    return Dataset("t", "t.csv", ("a", "b", "c"), np.tile(distinct, (3, 1)), labels)


def shared_rows(split):
    return set(split.train % 60) & set(split.test % 60)


@pytest.mark.parametrize("model", [ModelName.TRI_SSDPM, ModelName.SVM])
def test_strict_alone_keeps_equal_rows_on_one_side(table, model):
    assert not any(map(shared_rows, make_splits(table, make_plan((model,)))))
    assert all(map(shared_rows, make_splits(table, make_plan((model,), Protocol.PAPER))))


@pytest.mark.parametrize("protocol", Protocol)
def test_twenty_splits_differ_and_each_is_four_to_one_in_both_classes(table, protocol):
    splits = make_splits(table, make_plan((), protocol))
    assert len({tuple(split.test) for split in splits}) == 20
    for split in splits:
        assert sorted([*split.train, *split.test]) == list(range(180))
        assert 33 <= len(split.test) <= 39
        assert 6 <= table.labels[split.test].sum() <= 9


def test_ten_folds_test_each_row_once(table):
    splits = make_splits(table, make_plan((ModelName.NPE_SVM,)))
    assert len(splits) == 10
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(180))


def test_training_rows_owe_nothing_to_the_test_rows(table):
    for split in make_splits(table, make_plan(repeats=5)):
        changed = table.features.copy()
        changed[split.test] = -1000
        before, after = (
            take_sample(x, table.labels, split, 0.3) for x in (table.features, changed)
        )
        assert np.isfinite(before.train).all()
        np.testing.assert_array_equal(before.train, after.train)


def test_the_label_rate_is_a_share_of_each_class(table):
    split = make_splits(table, make_plan(repeats=1))[0]
    sample = take_sample(table.features, table.labels, split, 1 / 3)
    shown = sample.partial_labels
    assert np.bincount(shown[shown >= 0]).tolist() == (np.bincount(sample.truth) / 3).tolist()


def test_the_papers_test_rows_are_balanced_with_synthetic_ones(table):
    split = make_splits(table, make_plan((), Protocol.PAPER))[0]
    sample = take_leaky_sample(table.features, table.labels, split, 0.3)
    assert len(sample.train) + len(sample.test) == 2 * 144
    assert sample.test_truth.mean() == pytest.approx(0.5, abs=0.02)
