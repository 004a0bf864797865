"""What both methods owe to their users, and to the stored format."""

import numpy as np
import pytest
from sklearn.base import clone

from defectscan.learn.npe_svm import NPESVM
from defectscan.learn.tables import bundled_tables
from defectscan.learn.tri_ssdpm import TriSSDPM
from defectscan.model.arrays import pack, unpack
from defectscan.model.formula import probability
from defectscan.quality import auc

CM1, KC1, _ = bundled_tables()
# With C and gamma given, the many fits here skip the grid search.
NPE_SVM = NPESVM(C=1.0, gamma=0.1)
each_method = pytest.mark.parametrize("estimator", [TriSSDPM(), NPE_SVM], ids=["tri", "npe"])


@pytest.mark.parametrize(
    "estimator", [TriSSDPM(), NPE_SVM, clone(NPE_SVM).set_params(trend=False)], ids=str
)
def test_the_stored_model_scores_as_the_estimator_does(estimator):
    labels = np.where(np.arange(len(CM1.labels)) % 3, CM1.labels, -1)
    fitted = clone(estimator).fit(CM1.features, labels)
    formula, _ = unpack(pack(fitted.export(), np.zeros(1)), "model")
    stored = probability(formula.log_odds(KC1.features))
    assert stored == pytest.approx(fitted.predict_risk(KC1.features), abs=1e-9)


@each_method
def test_the_risk_is_at_the_real_rate_of_defects_although_training_is_balanced(estimator):
    fitted = clone(estimator).fit(CM1.features, CM1.labels)
    assert fitted.predict_risk(CM1.features).mean() == pytest.approx(48 / 496, abs=0.005)
    assert 0.25 < fitted.predict(CM1.features).mean() < 0.5


@each_method
def test_what_is_learned_on_one_of_nasas_sets_ranks_another(estimator):
    fitted = clone(estimator).fit(CM1.features, CM1.labels)
    assert auc(KC1.labels, fitted.predict_risk(KC1.features)) > 0.76


@each_method
def test_the_seed_fixes_the_result(estimator):
    labels = np.where(np.arange(len(CM1.labels)) % 2, CM1.labels, -1)
    first, second = (clone(estimator).fit(CM1.features, labels) for _ in range(2))
    assert first.predict_risk(CM1.features).tolist() == second.predict_risk(CM1.features).tolist()


@pytest.mark.parametrize("estimator", [TriSSDPM(), NPESVM()], ids=str)
@pytest.mark.parametrize("defective", [1, 2, 4])
def test_a_few_defective_rows_are_enough(estimator, defective):
    by_size = CM1.features[np.argsort(CM1.features[:, 0])[::12]]
    labels = np.arange(len(by_size)) >= len(by_size) - defective
    assert auc(labels, clone(estimator).fit(by_size, labels).predict_risk(by_size)) > 0.9


def test_signs_follow_the_columns_names_in_any_order():
    random = np.random.default_rng(0)
    labels = np.arange(200) % 2
    rising = random.gamma(2, size=(200, 3)) + 2 * labels[:, None]
    fitted = TriSSDPM(feature_names=["LOC_COMMENTS", "age", "v(g)"]).fit(rising, labels)
    for member in fitted.estimators_:
        assert np.sign(member.coef_).tolist() == [0, 1, 1]
