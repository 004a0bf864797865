"""What holds of a function's risk, and what its signals say of it."""

import numpy as np
import pytest
from hypothesis import given, settings

from defectscan.model.store import bundled_model
from defectscan.pipeline.project import open_project
from defectscan.ranking.code import reordered
from defectscan.ranking.evidence import gather_evidence
from defectscan.ranking.risks import assess
from defectscan.ranking.state import read_inputs
from defectscan.ranking.training_result import top_changes
from defectscan.records import no_progress
from tests.ranking.test_risks import SHAPES, files_of
from tests.samples import edit, function, twins

_SIZES = [[n % 7, n % 11, 2 * n] for n in range(12)]


def evidence_of(repo):
    with open_project(repo.path) as project:
        found = read_inputs(project, no_progress)
    return gather_evidence(found.survey.files, bundled_model(), found.history)


def risks_by_name(evidence):
    names = [each.name for each in evidence.functions]
    return dict(zip(names, assess(evidence).functions.risks, strict=True))


def retrained(slope, offset):
    """The bundled model as training might leave it: `slope` times its log-odds, plus `offset`."""
    model = bundled_model()
    calibration = model.formula.calibration * slope + [0, offset]
    return model._replace(origin="project", formula=model.formula._replace(calibration=calibration))


@settings(max_examples=25, derandomize=True)
@given(SHAPES)
def test_a_function_is_never_riskier_than_its_file_and_a_larger_one_is_riskier(shapes):
    evidence = gather_evidence(files_of(shapes), bundled_model(), None)
    risks = assess(evidence)
    assert (risks.functions.risks > 0).all()
    assert (risks.functions.risks <= risks.files.risks[evidence.file_of]).all()
    own = risks.functions.risks[evidence.rows(0)]
    assert (np.diff(own[np.unique(shapes[0], return_index=True)[1]]) > 0).all()


def test_of_two_like_functions_in_a_file_the_fixed_one_is_riskier(repo):
    repo.commit("Start", {"a.py": function("mended") + function("calm"), **twins("b.py")}, day=0)
    for day in (700, 800, 900):
        edit(repo, "Fix a crash", "a.py", day=day)
    risks = risks_by_name(evidence_of(repo))
    assert risks["mended"] > 1.5 * risks["calm"] > 0


def test_a_function_takes_its_risk_along_when_it_moves(repo):
    mended, calm = function("mended", 6), function("calm", 6).replace("order", "cart")
    repo.commit("Start", {"a.py": mended + calm, **twins("b.py")}, day=0)
    for day in (700, 800, 900):
        edit(repo, "Fix a crash", "a.py", day=day)
    mended = (repo.path / "a.py").read_text().removesuffix(calm)
    repo.commit("Split", {"a.py": calm, "b.py": (repo.path / "b.py").read_text() + mended})
    risks = risks_by_name(evidence_of(repo))
    assert risks["mended"] > 2 * risks["calm"]


def test_a_count_of_fixes_names_the_month_where_its_first_year_is_only_partly_read(repo):
    settings = {".defectscan/config.toml": "function-years = 2"}
    repo.commit("Start", {"a.py": function("mended", 4), **settings}, day=0)
    # These are in February and August 2021, and functions are followed from June 2021.
    edit(repo, "Fix a leak", "a.py", day=150)
    edit(repo, "Fix a crash", "a.py", day=330)
    edit(repo, "Add a rate", "a.py", day=1000)
    risks = assess(evidence_of(repo))
    assert risks.functions.words(0, "fixes").text == "fixed once in August 2021"
    assert risks.files.words(0, "fixes").text == "fixed twice since 2021"


def test_signals_say_what_can_be_checked_in_the_log(repo):
    repo.commit("Start", {"a.py": function("mended", 4) + function("calm", 0)}, day=0)
    edit(repo, "Fix a leak", "a.py", day=10)
    edit(repo, "Fix a crash", "a.py", day=800)
    edit(repo, "Fix a hang", "a.py", day=810)
    edit(repo, "Add a rate", "a.py", day=820)
    risks = assess(evidence_of(repo))

    def said(forecast, index):
        return {w.text for name in forecast.parts if (w := forecast.words(index, name))}

    fixed = "fixed 3 times since 2020, twice in the last year"
    assert said(risks.functions, 0) >= {"11 lines, 4 branches", fixed, "3 commits in the last year"}
    assert {text for text in said(risks.functions, 1) if "its file" not in text} == {"3 lines"}
    assert said(risks.files, 0) == {"14 lines in 2 functions", fixed, "3 commits in the last year"}


def test_a_model_that_only_lifts_the_level_moves_no_risk():
    shipped, lifted = (
        gather_evidence(files_of(_SIZES), model, None)
        for model in (bundled_model(), retrained(2, 5))
    )
    assert lifted.code.risks.mean() > 2 * shipped.code.risks.mean()
    for before, after in zip(assess(shipped)[:2], assess(lifted)[:2], strict=True):
        assert after.risks == pytest.approx(before.risks)


def test_a_projects_own_weights_reorder_and_leave_the_level():
    evidence = gather_evidence(files_of(_SIZES), bundled_model(), None)
    own = {"functions_by_code": {"code": -50.0, "unknown": 9.0}, "files_by_code": {"code": -50.0}}
    before, after = assess(evidence), assess(evidence._replace(joining=own))
    assert after.files.risks.argmin() == before.files.risks.argmax()
    assert np.corrcoef(after.functions.log_odds, before.functions.log_odds)[0, 1] < -0.8
    assert after.files.risks.mean() == pytest.approx(before.files.risks.mean(), rel=0.1)
    assert after.functions.risks.mean() == pytest.approx(before.functions.risks.mean(), rel=0.2)


def test_shipped_scores_take_the_trained_order_with_ties_kept_and_extra_rows_apart():
    shipped, own = np.array([1.0, 2, 4, 8, 100]), np.array([9.0, 5, 5, 0, 7])
    assert reordered(shipped, own, own_rows=4).tolist() == [8, 3, 3, 1, 5.5]


def test_an_extra_file_moves_no_other_functions_risk():
    *own, extra = files_of([*_SIZES, [30, 30]])
    alone, joined = (
        assess(gather_evidence(own, retrained(-1, 0), None, extras)) for extras in ((), [extra])
    )
    assert joined.functions.risks[:-2] == pytest.approx(alone.functions.risks)


def test_files_without_a_function_have_a_risk_all_the_same():
    risks = assess(gather_evidence(files_of([[], []]), retrained(1, 1), None))
    assert (len(risks.functions.risks), len(risks.worth)) == (0, 0)
    assert 0 < risks.files.risks[0] < 0.1


def test_train_reports_places_in_the_list_that_scan_shows(repo):
    routes = "".join(f"router.add('/page{n}', views.page{n})\n" for n in range(300))
    repo.commit("Start", {"urls.py": routes, "a.py": function("a", 2) + function("b", 9)})
    before = evidence_of(repo)
    after = before._replace(joining={"functions_by_code": {"size": -50}})
    moves = [(each.name, each.before, each.after) for each in top_changes(before, after)]
    assert moves == [("a", 2, 1), ("b", 1, 2)]
