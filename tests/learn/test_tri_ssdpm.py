import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from defectscan.learn.tables import bundled_tables
from defectscan.learn.tri_ssdpm import Round, TriSSDPM, rows_to_accept

KC1 = bundled_tables()[1]
A_FIFTH = np.where(np.arange(len(KC1.labels)) % 5, -1, KC1.labels)


@pytest.mark.parametrize(
    ("error", "offered", "last", "accepted"),
    [
        # l' = floor(0.3 / 0.2 + 1) = 2, and ceil(0.5 * 2 / 0.3 - 1) = 3.
        (0.3, 1748, Round(), 3),
        # l' = floor(0.125 / 0.375 + 1) = 1, and 0.125 * 3 < 0.5 * 1.
        (0.125, 3, Round(), 3),
        # 0.125 * 4 is not below 0.5 * 1, so ceil(0.5 / 0.125 - 1) = 3 of the 4.
        (0.125, 4, Round(), 3),
        (0.125, 150, Round(0.25, 100), 150),
        (0.125, 500, Round(0.25, 100), 199),
        (0.0, 500, Round(), 500),
        # The error has not fallen.
        (0.25, 150, Round(0.25, 100), 0),
        (0.5, 150, Round(), 0),
        # No more rows are on offer than last time.
        (0.125, 100, Round(0.25, 100), 0),
        # l' = 3 is not above 0.24 / 0.01, so no subsample is larger than l'.
        (0.24, 500, Round(0.25, 3), 0),
    ],
)
def test_the_acceptance_rule_on_worked_examples(error, offered, last, accepted):
    assert rows_to_accept(error, offered, last) == accepted


def test_our_start_takes_the_place_of_the_papers_in_the_first_round_alone():
    assert rows_to_accept(0.3, 1748, Round(), start=200) == 333
    assert rows_to_accept(0.125, 500, Round(0.25, 100), start=200) == 199


@given(st.integers(0, 63), st.integers(1, 32), st.integers(0, 999), st.integers(1, 999))
def test_what_is_accepted_is_more_rows_with_fewer_expected_errors(error, earlier, offered, size):
    accepted = rows_to_accept(error / 64, offered, Round(earlier / 64, size))
    assert accepted == 0 or (size < accepted <= offered and error * accepted < earlier * size)


def test_the_papers_rule_takes_up_a_handful_where_ours_takes_a_real_share():
    paper = TriSSDPM(start_share=None).fit(KC1.features, A_FIFTH)
    ours = TriSSDPM().fit(KC1.features, A_FIFTH)
    assert 0 < paper.taken_up_.sum() < 20
    assert ours.taken_up_[A_FIFTH == -1].mean() > 0.1
    assert not ours.taken_up_[A_FIFTH != -1].any()


def test_with_another_classifier_the_class_is_the_vote_and_the_risk_the_corrected_mean():
    fitted = TriSSDPM(DecisionTreeClassifier(max_depth=3)).fit(KC1.features, A_FIFTH)
    scaled = fitted.scaler_.transform(np.log1p(KC1.features))
    votes = sum(tree.predict(scaled) for tree in fitted.estimators_)
    mean = np.mean([tree.predict_proba(scaled)[:, 1] for tree in fitted.estimators_], axis=0)
    odds = (A_FIFTH == 1).sum() / (A_FIFTH == 0).sum()
    assert {1, 2} <= set(votes)
    assert fitted.predict(KC1.features).tolist() == (votes >= 2).tolist()
    corrected = mean * odds / (mean * odds + 1 - mean)
    assert fitted.predict_risk(KC1.features) == pytest.approx(corrected, abs=1e-6)
    with pytest.raises(ValueError, match="can be stored"):
        fitted.export()


def test_without_smote_the_rare_class_is_seldom_predicted():
    share = {
        smote: TriSSDPM(smote=smote).fit(KC1.features, A_FIFTH).predict(KC1.features).mean()
        for smote in (True, False)
    }
    assert share[False] < 0.1 < 0.3 < share[True]
