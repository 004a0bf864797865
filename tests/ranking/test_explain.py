import os
from pathlib import Path

import pytest

from tests.samples import edit, function, risks


@pytest.fixture
def shop(repo):
    """Of two fixes to `cart.py`, one changed `total` and a test, and one changed `tax`."""

    def cart(total, tax):
        return function("total", 24, total) + function("tax", 1, tax)

    others = {f"p{n}.py": function(branches=n % 3) for n in range(8)}
    repo.commit("Start", {"old.py": cart(0, 0), **others})
    repo.commit("Fix the total", {"old.py": cart(1, 0), "test_cart.py": ""})
    repo.git("mv", "old.py", "cart.py")
    repo.commit("Rename")
    repo.commit("Fix [bold]the\x1b[31m tax", {"cart.py": cart(1, 1)})
    edit(repo, "Add a comment", "cart.py")
    return repo


def explained(repo, target, *options):
    outcome = repo.run("explain", target, "--format", "json", *options)
    assert outcome.code == 0, outcome.err
    return outcome.json


def test_a_files_fixes_are_listed_with_what_they_changed_across_a_rename(shop):
    fixes = explained(shop, "cart.py")["recent_fixes"]
    assert [(fix["functions"], fix["changes_a_test"]) for fix in fixes] == [
        (["tax"], False),
        (["total"], True),
    ]
    assert fixes[1]["subject"] == "Fix the total"


def test_a_functions_features_stand_against_the_projects(shop):
    found = explained(shop, "cart.py:total")["function"]
    assert (found["rank"], found["of"], len(found["features"])) == (1, 10, 21)
    assert found["features"]["v(g)"] == {"value": 25, "median": 2, "percentile": 90}
    assert explained(shop, "cart.py:tax")["function"]["name"] == "tax"


@pytest.mark.parametrize("method", ["tri-ssdpm", "npe-svm"])
def test_following_the_first_advice_gives_about_the_risk_that_it_names(shop, method):
    step = explained(shop, "cart.py:total", "--model", method)["advice"][0]
    assert step["text"].startswith("Split `total` into 3 functions")
    shop.write({"cart.py": "".join(function(f"part{n}", 8) for n in range(3))})
    real = explained(shop, "cart.py:part0", "--model", method)["function"]["risk"]
    assert abs(real - step["after"]) < (step["before"] - step["after"]) / 3


def test_a_small_function_gets_no_advice_to_rewrite(shop):
    assert explained(shop, "cart.py:tax")["advice"] == []


def test_the_table_fits_eighty_columns_and_keeps_a_subject_as_text(shop, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for target in ("cart.py", "cart.py:total"):
        text = shop.run("explain", target).out
        assert "Fix [bold]the\\x1b[31m tax" in text
        assert f"{risks(shop)['cart.py']:.0%}" in text
        assert max(map(len, text.splitlines())) <= 80


def test_a_file_with_no_function_no_history_or_left_out_is_explained(folder):
    folder.write({"empty.py": "", "test_a.py": function()})
    assert explained(folder, "empty.py")["function"] is None
    assert explained(folder, "test_a.py")["function"]["name"] == "settle"
    assert "rest on the code alone" in folder.run("explain", "empty.py").out


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("missing.py", "does not exist"),
        (".", "is a folder"),
        ("cart.py:totl", "Did you mean: total@1"),
        ("notes.txt", "not in a language"),
    ],
)
def test_a_wrong_target_is_refused_with_its_cause(shop, target, message):
    shop.write({"notes.txt": "Notes"})
    outcome = shop.run("explain", target)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize(
    "command", ["explain cart.py", "scan --rev HEAD~1", "scan --train", "metrics", "train"]
)
def test_no_cache_writes_none(shop, command):
    shop.run("label", "add", "cart.py:total", "defective")
    [cache] = Path(os.environ["DEFECTSCAN_CACHE_DIR"]).iterdir()
    cache.unlink()
    assert shop.run(*command.split(), "--no-cache").code == 0
    assert not cache.exists()
