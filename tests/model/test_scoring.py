import numpy as np
import pytest

from defectscan.features import Counts, feature_matrix
from defectscan.learn.tables import reference_functions
from defectscan.model.formula import Kernel, pool_log_odds
from defectscan.model.manifest import METHODS
from defectscan.model.store import bundled_model

each_model = pytest.mark.parametrize("model", [*map(bundled_model, METHODS)], ids=METHODS)


def function(size):
    return Counts(size, 1, size, 3 * size, 0, 0, 0, 12, 3 + size, 7 * size, 5 * size)


@each_model
def test_scores_keep_an_order_where_percentiles_have_run_out(model):
    huge = feature_matrix([function(10**power) for power in (4, 5, 6)])
    assert model.percentile(huge).tolist() == [100, 100, 100]
    assert (np.diff(model.score(huge)) > 0.1).all()


@each_model
def test_a_percentile_is_the_share_of_nasas_functions_below(model):
    percentiles = model.percentile(reference_functions())
    for limit in (50, 90, 99):
        assert (percentiles < limit).mean() == pytest.approx(limit / 100, abs=0.005)


@each_model
def test_a_function_scores_the_same_alone_and_in_company(model):
    company = feature_matrix([function(1 + number % 97) for number in range(1000)])
    risks = model.risk(company)
    assert len(set(risks)) == 97
    assert model.risk(company[[40]])[0] == pytest.approx(risks[40], abs=1e-12)
    assert model.risk(feature_matrix([])).shape == (0,)


def test_pooling_averages_probabilities_and_does_not_round_to_certainty():
    log_odds = np.log([[1 / 9, 1, 3 / 2], [1e30, 1e30, 1e30]])
    assert np.exp(pool_log_odds(log_odds)) == pytest.approx([0.4 / 0.6, 1e30])


def test_a_kernels_gradient_is_its_slope():
    random = np.random.default_rng(0)
    kernel = Kernel(random.normal(size=(4, 2)), random.normal(size=(9, 2)), random.normal(size=9))
    row, steps = random.normal(size=(1, 4)) / 3, 1e-6 * np.eye(4)
    slopes = (kernel.value(row + steps) - kernel.value(row - steps)) / 2e-6
    assert kernel.gradient(row)[0] == pytest.approx(slopes, abs=1e-6)
