"""What `train` learns about joining the signals, from a project's years and from its labels."""

from importlib.resources import files

import numpy as np
import pytest

from defectscan.model.manifest import METHODS
from defectscan.quality import auc
from defectscan.ranking.weights import bundled_weights
from tests.samples import by_path, edit, function

LABELS = ".defectscan/labels.csv"


def history(repo, fixed_each_year):
    """Forty functions of four sizes. Each year, one commit a function fixes those listed."""
    sources = {f"m{n}.py": function(f"f{n}", 2 + 4 * (n % 4), n) for n in range(40)}
    repo.commit("Start", sources, day=0)
    repo.commit("Add notes", {"notes.txt": "Hello"}, day=1)
    for year, numbers in enumerate(fixed_each_year):
        for step, number in enumerate(numbers):
            edit(repo, "Fix a crash", f"m{number}.py", day=10 + 366 * year + step)
    repo.commit("Add notes", {"notes.txt": "Bye"}, day=366 * len(fixed_each_year) + 5)


def risks(repo, *options):
    found = by_path(repo, "--top", 99, *options)
    return np.array([found[f"m{n}.py"]["functions"][0]["risk"] for n in range(40)])


def test_a_project_whose_small_functions_break_learns_that_from_its_years(repo, monkeypatch):
    # Ten fixes a year are few beside the shipped weights, which count as 300.
    monkeypatch.setattr("defectscan.ranking.tuning.SHIPPED_WORTH", 3)
    history(repo, [[], range(0, 40, 4), range(1, 40, 4)])
    before, for_one_scan = risks(repo), risks(repo, "--train")
    result = repo.run("train", "--format", "json").json
    after, is_small = risks(repo), np.arange(40) % 4 < 2
    assert (result["joining"]["years"], result["joining"]["fixed_functions"]) == (2, 20)
    assert result["backtest"]["fixed_functions"] == 10
    assert result["backtest"]["own_auc"] > result["backtest"]["shipped_auc"]
    assert after[is_small].mean() > before[is_small].mean()
    assert auc(is_small, after) >= auc(is_small, before)
    assert after.tolist() == for_one_scan.tolist()
    assert after.mean() == pytest.approx(before.mean(), rel=0.25)


def test_years_that_mislead_about_the_last_one_are_not_used(repo, monkeypatch):
    monkeypatch.setattr("defectscan.ranking.tuning.SHIPPED_WORTH", 3)
    small, large = range(0, 40, 4), range(3, 40, 4)
    history(repo, [small, small, large])
    result = repo.run("train", "--format", "json").json
    assert (result["joining"]["years"], result["joining"]["weights"]) == (0, {})
    assert "this project's past years are not used" in repo.run("train").out


def test_labels_that_the_last_years_fixes_contradict_are_said_to_cost(repo):
    history(repo, [range(3, 40, 4)])
    words = {0: "defective", 3: "clean"}
    rows = [f"m{n}.py,f{n},{words[n % 4]}\n" for n in range(40) if n % 4 in words]
    repo.write({LABELS: "path,function,label\n" + "".join(rows)})
    out = repo.run("train").out
    assert "With your labels the last year's AUC falls" in out
    assert out.splitlines()[-1].startswith("It ranks worse, and is now in use.")


def test_a_young_project_with_no_labels_keeps_the_shipped_weights_and_says_why(repo):
    history(repo, [])
    out = repo.run("train").out
    assert "Nothing is learned from past fixes" in out
    assert out.splitlines()[-1].startswith("It made nothing measurably better.")
    assert "ommit" not in out
    assert repo.run("scan", "--format", "json").json["model"]["origin"] == "project"
    assert '"joining": {}' in (repo.path / ".defectscan/model.json").read_text()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("source", "moves"), [("user", True), ("mined", False)])
def test_only_users_labels_reach_the_joining_weights(repo, method, source, moves):
    """Mined labels come from the history, so its signals would seem to foretell them."""
    history(repo, [])
    rows = [f"m{n}.py,f{n},{'clean' if n % 4 else 'defective'},{source}\n" for n in range(8)]
    repo.write({LABELS: "path,function,label,source\n" + "".join(rows)})
    repo.write({"few.csv": few_rows()})
    result = repo.run("train", "--model", method, "--dataset", "few.csv", "--format", "json").json
    weights, shipped = result["joining"]["weights"], bundled_weights().stages["functions"].weights
    assert result["joining"]["labelled"] == 8 * moves
    assert (weights.get("functions", shipped)["size"] < shipped["size"]) == moves


def few_rows():
    """A small table, since NPE-SVM's search on NASA's takes seconds."""
    lines = (files("defectscan.bundled") / "nasa/CM1.csv").read_text().splitlines(keepends=True)
    return "".join(lines[::5])
