import numpy as np
import pytest
from scipy import linalg
from sklearn.svm import SVC

from defectscan.learn.npe import NPE, SingularError, intrinsic_dimension, rebuilding_weights
from defectscan.learn.npe_svm import NPESVM
from defectscan.learn.svm import TunedSVM
from defectscan.quality import auc


def sample(rows, features, seed=0):
    labels = np.arange(rows) % 2
    random = np.random.default_rng(seed)
    return random.normal(size=(rows, features)) * np.arange(1, features + 1) + labels[
        :, None
    ], labels


def textbook_weights(rows, labels, neighbours):
    weights = np.zeros((len(rows), len(rows)))
    for index, row in enumerate(rows):
        by_distance = np.argsort(np.linalg.norm(rows - row, axis=1))[1:]
        near = [j for j in by_distance if labels[index] in (-1, labels[j])][:neighbours]
        gram = (rows[near] - row) @ (rows[near] - row).T
        solved = np.linalg.solve(
            gram + 1e-3 * np.trace(gram) * np.eye(len(near)), np.ones(len(near))
        )
        weights[index, near] = solved / solved.sum()
    return weights


@pytest.mark.parametrize("improved", [True, False])
def test_the_directions_solve_the_generalised_eigenproblem(improved):
    rows, labels = sample(90, 8)
    x = (rows - rows.mean(axis=0)).T
    misfit = np.eye(90) - textbook_weights(rows, labels, 16)
    expected = linalg.eigh(x @ misfit.T @ misfit @ x.T, x @ x.T)[1][:, :4]
    found = NPE(4, improved=improved).fit(rows, labels).components_
    cosines = (found * expected).sum(axis=0) / np.linalg.norm(expected, axis=0)
    assert np.abs(cosines) == pytest.approx(1, abs=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_both_solvers_give_the_same_directions_down_to_their_signs(seed):
    plain, improved = (NPE(6, improved=each).fit(*sample(90, 8, seed)) for each in (False, True))
    assert plain.components_ == pytest.approx(improved.components_, abs=1e-8)


def test_neighbours_share_the_class_unless_the_row_has_none():
    rows, _ = sample(40, 3)
    labels = np.array([0] * 25 + [1] * 5 + [-1] * 10)
    found = rebuilding_weights(rows, labels, 16).toarray()
    assert found == pytest.approx(textbook_weights(rows, labels, 16))
    assert np.count_nonzero(found, axis=1).tolist() == [16] * 25 + [4] * 5 + [16] * 10


@pytest.mark.parametrize("kind", ["fewer rows than features", "collinear features"])
def test_the_improved_one_fits_where_the_plain_one_is_singular(kind):
    rows, labels = sample(12, 20) if kind.startswith("fewer") else sample(60, 4)
    rows = np.column_stack([rows, rows[:, 0] + rows[:, 1]]) if kind.startswith("coll") else rows
    with pytest.raises(SingularError):
        NPE(3, improved=False).fit(rows, labels)
    assert np.linalg.matrix_rank(NPE(3).fit_transform(rows, labels)) == 3


def test_repeated_rows_change_nothing():
    rows, labels = sample(60, 5)
    repeated = np.r_[np.arange(60), np.zeros(5000, dtype=int)]
    once, often = NPE(3).fit(rows, labels), NPE(3).fit(rows[repeated], labels[repeated])
    assert often.components_ == pytest.approx(once.components_)


@pytest.mark.parametrize("dimension", [1, 2, 4])
def test_the_estimated_dimension_is_that_of_the_manifold(dimension):
    random = np.random.default_rng(0)
    curved = np.sin(random.uniform(size=(1000, dimension)) @ random.normal(size=(dimension, 12)))
    assert intrinsic_dimension(curved, 16) == dimension


def test_merging_repeated_rows_gives_the_same_svm():
    rows, labels = sample(40, 3)
    repeated = np.r_[np.arange(40), np.arange(10).repeat(5)]
    ours = TunedSVM(C=2.0, gamma=0.1, balanced=False).fit(rows[repeated], labels[repeated])
    theirs = SVC(C=2.0, gamma=0.1).fit(rows[repeated], labels[repeated])
    assert ours.decision_function(rows) == pytest.approx(theirs.decision_function(rows), abs=0.01)


@pytest.mark.parametrize("scoring", ["auc", "accuracy"])
def test_the_search_finds_the_narrow_kernel_that_stripes_need(scoring):
    rows = np.random.default_rng(0).uniform(-2, 2, size=(400, 1))
    labels = np.sin(5 * rows[:, 0]) > 0
    tuned = TunedSVM(scoring=scoring).fit(rows[:200], labels[:200])
    smooth = TunedSVM(C=1.0, gamma=0.25).fit(rows[:200], labels[:200])
    assert (
        smooth.score(rows[200:], labels[200:]) < 0.7 < 0.9 < tuned.score(rows[200:], labels[200:])
    )


@pytest.mark.parametrize("trend", [True, False])
def test_the_svm_learns_a_ring_that_no_line_can(trend):
    rows = np.random.default_rng(0).normal(size=(400, 2))
    labels = np.linalg.norm(rows, axis=1) > 1.2
    fitted = NPESVM(2, log=False, trend=trend).fit(rows[:200], labels[:200])
    assert auc(labels[200:], fitted.predict_risk(rows[200:])) > 0.95
