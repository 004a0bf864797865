import pytest

from defectscan.features import Counts
from defectscan.labels.evidence import Match, gather, settle
from defectscan.labels.file import Label
from defectscan.records import Function

SMALL, LARGE = (
    Function(f"f{lines}", 1, lines, Counts(1, 1, 1, lines, 0, 0, 0, 2, 2, 2, 2), digest=lines)
    for lines in (10, 30)
)


def risk(features):
    return features[:, 0] / 100


@pytest.mark.parametrize(
    ("label", "weights"),
    [
        (Label("a.py", "", defective=True), [0.25, 0.75]),
        (Label("a.py", "", defective=False), [1, 1]),
        (Label("a.py", "", defective=False, mined=True), [0.5, 0.5]),
    ],
)
def test_a_defective_file_is_one_label_shared_by_risk_and_a_clean_one_is_many(label, weights):
    assert gather([Match(label, (SMALL, LARGE))], risk).weights == pytest.approx(weights)


def test_a_users_label_of_a_file_beats_a_later_mined_one_of_its_function():
    own = Match(Label("a.py", "", False, line=2), (SMALL, LARGE))
    mined = Match(Label("a.py", "f10", True, mined=True, line=3), (SMALL,))
    assert settle([own, mined]) == ([own], {3: 2})


def test_two_versions_of_a_function_are_two_labels_of_one_subject():
    old = Match(Label("a.py", "f10", True, "abc", line=2), (SMALL._replace(digest=0),))
    new = Match(Label("a.py", "f10", False, line=3), (SMALL,))
    evidence = gather(settle([old, new])[0], risk)
    assert (evidence.labels.tolist(), evidence.subjects.tolist()) == ([0, 1], [0, 0])
