"""`explain`: what it lists of a file or a function."""

import os
from pathlib import Path

import pytest

from tests.samples import by_path, function, risks


@pytest.fixture
def shop(repo):
    """Of two fixes to `cart.py`, one changed `total` and a test, and one changed `tax`."""

    def cart(total, tax):
        return function("total", 24, total) + function("tax", 1, tax)

    others = {f"p{n}.py": function(branches=n % 3) for n in range(8)}
    repo.commit("Start", {"old.py": cart(0, 0), **others})
    repo.commit("Fix the total", {"old.py": cart(1, 0), "test_cart.py": "x = 1\n"})
    repo.git("mv", "old.py", "cart.py")
    repo.commit("Rename")
    repo.commit("Fix [bold]the\x1b[31m tax", {"cart.py": cart(1, 1)})
    repo.commit("Start the total higher", {"cart.py": cart(2, 1)})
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


def test_a_function_has_its_own_commits_and_fixes_and_explain_agrees_with_scan(shop):
    scanned = {each["name"]: each for each in by_path(shop)["cart.py"]["functions"]}
    counts = {name: (each["commits"], each["fixes"]) for name, each in scanned.items()}
    assert counts == {"total": (3, 1), "tax": (2, 1)}
    found = explained(shop, "cart.py:total")
    assert [fix["subject"] for fix in found["recent_fixes"]] == ["Fix the total"]
    assert found["function"].items() >= scanned["total"].items()
    assert found["function"]["reasons"] == [
        "fixed once in the last year",
        "3 commits in the last year",
        "51 lines, 24 branches",
    ]


def test_a_fix_of_years_ago_is_listed_and_is_not_counted_in_the_last_year(shop):
    shop.commit("Add a part", {"new.py": function("fresh", salt=77)}, day=900)
    found = explained(shop, "cart.py:total")
    assert (found["function"]["fixes"], len(found["recent_fixes"])) == (0, 1)
    assert found["function"]["reasons"][0] == "fixed once in 2020"


def test_a_function_that_moved_says_where_it_came_from(shop):
    files = {"cart.py": function("tax", 1, 1), "sums.py": function("total", 24, 2)}
    move = shop.commit("Give the total a module", files)
    found = explained(shop, "sums.py:total")
    assert [fix["subject"] for fix in found["recent_fixes"]] == ["Fix the total"]
    latest = found["function"]["moved_from"][0]
    assert (latest["path"], latest["commit"]) == ("cart.py", move)
    assert f"cart.py, on {latest['date']}: {move[:8]}" in shop.run("explain", "sums.py:total").out
    assert explained(shop, "p2.py:settle")["function"]["moved_from"] == []


def test_the_other_files_that_a_fix_changed_can_be_told_apart(repo):
    paths = ["app/sms/io/send.py", "app/mail/io/send.py", "app/chat/web/send.py"]
    for salt, subject in enumerate(["Start", "Fix sending"]):
        repo.commit(subject, {path: function(f"f{n}", 1, salt) for n, path in enumerate(paths)})
    text = repo.run("explain", "app/sms/io/send.py:f0").out
    assert "also changed f2 (web/send.py) and f1 (mail/io/send.py)" in text


def test_a_functions_features_stand_against_the_projects(shop):
    found = explained(shop, "cart.py:total")["function"]
    assert (found["rank"], found["of"], len(found["features"])) == (1, 10, 21)
    assert found["features"]["v(g)"] == {"value": 25, "median": 2, "percentile": 90}
    assert explained(shop, "cart.py:tax")["function"]["name"] == "tax"


def test_the_table_fits_eighty_columns_and_keeps_a_subject_as_text(shop, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for target in ("cart.py", "cart.py:tax"):
        text = shop.run("explain", target).out
        assert "Fix [bold]the\\x1b[31m tax" in text and "\x1b" not in text
        assert f"{risks(shop)['cart.py']:.0%}" in text
        assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    "command", ["scan", "scan --functions", "scan -f csv", "explain cart.py", "explain cart.py:tax"]
)
def test_reasons_are_in_plain_words_and_say_when_they_rest_on_the_code(shop, command):
    text = " ".join(shop.run(*command.split()).out.split())
    assert not [word for word in ("distinct", "operand", "busy area", "odds") if word in text]
    assert "code alone" not in text
    if "csv" not in command:
        without = " ".join(shop.run(*command.split(), "--no-history").out.split())
        assert "With no history, it rests on the code alone." in without


def test_a_file_with_no_function_or_left_out_is_explained(shop, folder):
    folder.write({"empty.py": ""})
    assert explained(folder, "empty.py")["function"] is None
    assert folder.run("explain", "empty.py").code == 0
    shop.commit("Add a test", {"test_a.py": function("check", salt=50)})
    shop.commit("Fix the check", {"test_a.py": function("check", salt=51)})
    assert explained(shop, "test_a.py")["function"]["name"] == "check"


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
