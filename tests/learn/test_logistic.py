import subprocess
import sys

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from defectscan.learn.logistic import fit_logistic


def sample(seed=0, count=600):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(count, 3))
    outcomes = random.random(count) < expit(rows @ [1.5, -1.0, 0.0] - 0.7)
    return rows, outcomes, random.uniform(0.2, 3, count)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("intercept", [True, False])
def test_it_agrees_with_scikit_learn(seed, intercept):
    rows, outcomes, weights = sample(seed)
    ours = fit_logistic(rows, outcomes, weights, ridge=0.05, intercept=intercept)
    theirs = LogisticRegression(C=1 / (0.05 * weights.sum()), fit_intercept=intercept, tol=1e-10)
    theirs.fit(rows, outcomes, weights)
    assert ours.log_odds(rows) == pytest.approx(theirs.decision_function(rows), abs=1e-4)


def test_a_bound_that_binds_gives_the_fit_without_that_column():
    rows, outcomes, _ = sample()
    bounded = fit_logistic(rows[:, :2], outcomes, lowest=0)
    assert bounded.slopes == pytest.approx([*fit_logistic(rows[:, :1], outcomes).slopes, 0], 1e-4)


def test_the_ridge_pulls_each_slope_to_its_own_prior():
    rows, outcomes, _ = sample()
    slopes = fit_logistic(rows, outcomes, ridge=[0, 0, 1e4], prior=[9, 9, 0.25]).slopes
    assert slopes == pytest.approx([1.5, -1.0, 0.25], abs=0.3)
    assert slopes[2] == pytest.approx(0.25, abs=1e-3)


def test_with_no_columns_the_intercept_makes_up_for_the_offset():
    fitted = fit_logistic(np.empty((4, 0)), [1, 0, 0, 0], offset=np.full(4, 2.0))
    assert fitted.intercept == pytest.approx(logit(0.25) - 2, abs=1e-5)


def test_rows_that_weigh_nothing_are_refused():
    with pytest.raises(ValueError, match="above zero"):
        fit_logistic(np.ones((2, 1)), [0, 1], [0, 0])


def test_a_missing_number_is_refused():
    with pytest.raises(ValueError, match="finite"):
        fit_logistic(np.array([[1], [np.nan]]), [0, 1])


def test_it_needs_no_scikit_learn():
    code = "import sys, defectscan.learn.logistic; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
