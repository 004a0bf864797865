"""What holds of any ranking, whatever the fitted weights are."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure
from defectscan.metrics.version import EXTRACTOR_VERSION
from defectscan.model.store import bundled_model
from defectscan.ranking.evidence import gather_evidence
from defectscan.ranking.risks import assess
from defectscan.ranking.weights import bundled_weights
from defectscan.records import SourceFile
from tests.samples import by_path, edit, function, risks, twins

SHAPES = st.lists(st.lists(st.integers(0, 30), min_size=1, max_size=4), min_size=1, max_size=8)


def files_of(shapes):
    """Each shape lists the branches of a file's functions."""
    files = []
    for index, shape in enumerate(shapes):
        text = "".join(function(f"f{n}", branches) for n, branches in enumerate(shape))
        found = measure(text.encode(), language_of("a.py"))
        files.append(
            SourceFile(f"{index}.py", "Python", found.lines, found.vocabulary, found.functions)
        )
    return files


def file_risks(shapes):
    return assess(gather_evidence(files_of(shapes), bundled_model(), None)).files.risks


def test_the_weights_were_fitted_to_todays_counts_and_model():
    manifest = bundled_weights().manifest
    assert manifest.extractor_version == EXTRACTOR_VERSION
    assert manifest.function_model == bundled_model().manifest.sha256


def test_no_signal_makes_a_file_safer_and_the_code_always_counts():
    for stage in bundled_weights().stages.values():
        assert min(stage.weights.values()) >= 0
        assert stage.weights["code"] > 0


@settings(max_examples=25)
@given(SHAPES, st.integers(0, 30))
def test_one_more_function_raises_a_files_risk(shapes, branches):
    grown = [[*shapes[0], branches], *shapes[1:]]
    assert file_risks(grown)[0] > file_risks(shapes)[0]


def test_two_huge_files_still_have_an_order():
    huge, larger = file_risks([[60] * 100, [60] * 110, [1]])[:2]
    assert huge < larger < 1


def test_a_file_has_one_risk_however_it_is_asked_for(repo):
    repo.commit("Start", {"src/a.py": function(branches=9), **twins("b.py", "tests/test_c.py")})
    edit(repo, "Fix a crash", "src/a.py")
    whole = risks(repo)["src/a.py"]
    assert risks(repo, "src") == risks(repo, "src/a.py") == {"src/a.py": whole}
    assert risks(repo, "src/a.py", "tests/test_c.py")["src/a.py"] == whole
    assert repo.run("explain", "a.py", "--format", "json", cwd="src").json["risk"] == whole


def test_the_level_follows_the_projects_own_rate_of_fixes(repo, clone):
    names = [f"m{n}.py" for n in range(20)]
    repo.commit("Start", twins(*names))
    calm = clone(repo)
    for n, name in enumerate(names[1:]):
        edit(repo, "Fix a crash", name, day=400 + n)
        edit(calm, "Fix a crash" if n == 0 else "Add a rate", name, day=400 + n)
    assert risks(repo)["m0.py"] > 2 * risks(calm)["m0.py"]


def test_every_file_has_a_reason_and_the_top_one_names_its_function(folder):
    plain = {f"p{n}.py": function(branches=1) for n in range(9)}
    folder.write({"a.py": "\n\n" + function("parse", 31), "empty.py": "", **plain})
    files = by_path(folder)
    assert all(file["reasons"] for file in files.values())
    expected = "`parse`, line 3: 65 lines, 31 branches"
    assert expected in files["a.py"]["reasons"]


@pytest.mark.parametrize(
    ("path", "is_lower"),
    [
        ("examples/a.py", True),
        ("code-samples/a.py", True),
        ("src/main/python/com/example/a.py", False),
        ("src/com/example/a.py", False),
        ("src/workbench/a.py", False),
        ("src/resample/a.py", False),
    ],
)
def test_examples_rank_lower_and_a_package_called_example_does_not(folder, path, is_lower):
    folder.write(twins(path, "src/b.py"))
    found = risks(folder)
    assert (found[path] < found["src/b.py"]) == is_lower
