import csv
import io

import numpy as np
import pytest

SCORES = ("accuracy", "precision", "recall", "f1", "auc")
QUICK = ("--repeats", 2, "--label-rate", 0.5, "--jobs", 1)


def table(rows=100, width=3, defective=0.25, signal=1.5, copies=1, seed=0):
    """CSV whose first column is loc. Defective rows are larger by `signal`, in logarithms."""
    random = np.random.default_rng(seed)
    labels = np.arange(rows) < rows * defective
    values = np.exp(3 + signal * labels[:, None] + random.normal(size=(rows, width)))
    header = ",".join(["loc", *(f"x{n}" for n in range(1, width)), "defective"])
    lines = [
        ",".join([*(f"{value:.2f}" for value in row), "yes" if label else "no"])
        for row, label in zip(values, labels, strict=True)
    ]
    return "\n".join([header, *lines * copies, ""])


def models(*names):
    return [f"--model={name}" for name in names]


@pytest.fixture
def evaluate(folder):
    def evaluate(text, *options):
        folder.write({"t.csv": text})
        return folder.run("evaluate", "t.csv", *options)

    return evaluate


@pytest.fixture
def results(evaluate):
    def results(text, *options):
        outcome = evaluate(text, "--format", "json", *options)
        return {result["model"]: result for result in outcome.json["results"]}

    return results


def test_by_default_it_is_tri_ssdpms_experiment_under_strict(evaluate):
    report = evaluate(table(), "--format", "json", "--repeats", 1, "--jobs", 1).json
    assert (report["schema"], report["protocol"], report["inflated"]) == (1, "strict", False)
    assert [(result["label_rate"], result["model"]) for result in report["results"]] == [
        (rate, model)
        for rate in (0.2, 0.3, 0.4)
        for model in ("tri-ssdpm", "decision-tree", "naive-bayes", "adaboost", "lines")
    ]


def test_every_model_finds_a_plain_signal(results):
    names = ["tri-ssdpm", "npe-svm", "decision-tree", "naive-bayes", "adaboost", "s4vm-plus"]
    names += ["svm", "lle-svm", "plain-npe-svm", "lines"]
    found = results(table(signal=3), *models(*names), *QUICK)
    assert list(found) == names
    for result in found.values():
        assert result["auc"] > 0.85 and result["f1"] > 0.6 and result["f1_sd"] >= 0, result


def test_under_strict_shuffled_labels_score_as_chance_and_under_paper_they_do_not(results):
    noise = table(rows=400, width=5, defective=0.2, signal=0, copies=2)
    options = (*models("tri-ssdpm", "decision-tree"), "--classifier=tree", "--label-rate=0.8")
    options += ("--repeats=10", "--jobs=1")
    for result in results(noise, *options).values():
        assert result["auc"] == pytest.approx(0.5, abs=0.07), result
    assert results(noise, *options, "--protocol=paper")["tri-ssdpm"]["auc"] > 0.8


def test_under_strict_shuffled_labels_score_as_chance_on_nasas_data(results, shared):
    head, _, body = (shared / "data/nasa/promise/pc1.arff").read_text().rpartition("@data")
    rows, labels = zip(*(line.rsplit(",", 1) for line in body.split() if "," in line), strict=True)
    shuffled = np.random.default_rng(0).permutation(labels)
    text = "\n".join([head, "@data", *map(",".join, zip(rows, shuffled, strict=True))])
    found = results(text, *models("tri-ssdpm", "npe-svm"), *QUICK, "--repeats=5")
    assert [result["auc"] for result in found.values()] == pytest.approx([0.5] * 3, abs=0.08)


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_the_papers_protocol_says_it_is_inflated_and_names_the_classifier(evaluate, form):
    options = ("--model=tri-ssdpm", "--protocol=paper", "--format", form, *QUICK, "--repeats=1")
    out = evaluate(table(), *options).out
    assert "inflated" in out and "forest" in out


def test_the_jobs_do_not_change_the_result_and_the_seed_does(folder):
    folder.write({"t.csv": table()})
    names = models("tri-ssdpm", "npe-svm", "s4vm-plus", "lle-svm")
    command = ("evaluate", "t.csv", *names, "--format=json", *QUICK)
    alone = folder.run(*command).json
    assert folder.spawn(*command, "--jobs=2").json == alone
    assert folder.run(*command, "--seed=1").json["results"] != alone["results"]


def test_with_fewer_rows_than_features_only_the_improved_npe_fits(evaluate):
    wide = table(rows=24, width=40, defective=0.5)
    options = (*models("npe-svm", "plain-npe-svm"), "--protocol=paper", "--jobs=1")
    improved, plain = evaluate(wide, *options, "--format=json").json["results"]
    assert (improved["dimension"], improved["label_rate"], improved["failure"]) == (9, 1, None)
    assert 0 <= improved["auc"] <= 1
    assert [plain[name] for name in SCORES] == [None] * 5
    assert plain["failed_splits"] == 10 and "singular" in plain["failure"]
    shown = evaluate(wide, "--model=plain-npe-svm", "--jobs=1").out
    assert "plain-npe-svm failed in 10 of 10 splits: X Xᵀ is singular" in shown


def test_a_table_with_no_lines_still_scores_the_other_models(results):
    found = results(table().replace("loc", "churn"), "--model=naive-bayes", *QUICK)
    assert found["naive-bayes"]["auc"] > 0.8
    assert found["lines"]["auc"] is None and "no column is named loc" in found["lines"]["failure"]


def test_a_table_as_a_spreadsheet_saves_it_gives_the_same_results(evaluate):
    header, *lines = table().replace(",", ";").replace(".", ",").splitlines()
    rows = [f"Routine;{header};release", *(f"f{n};{line};2" for n, line in enumerate(lines))]
    saved = "\r\n".join(["Defects in 2020", "", *rows, "g;1;2;3;;2"])
    options = ("--model=tri-ssdpm", "--format=json", *QUICK)
    report = evaluate(saved, *options).json
    assert report["results"] == evaluate(table(), *options).json["results"]
    assert report["datasets"][0]["notes"] == [
        "Skipped 1 line above the header.",
        "Left out 1 column with text: 'Routine'.",
        "Left out 1 row with no label, the first on line 104.",
        "Left out 1 column with one value: 'release'.",
    ]


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_gaps_and_negative_values_are_counted_in_every_format(evaluate, form):
    outcome = evaluate(table() + "5,?,-3,no\n6,,1,no\n", "--model=tri-ssdpm", "-f", form, *QUICK)
    assert "Filled 2 missing values" in outcome.out + outcome.err
    assert "Shifted 1 column with negative values to start at 0: 'x2'" in outcome.out + outcome.err


def test_csv_and_the_table_hold_the_figures_of_the_json(evaluate):
    options = (table(), "--model=lines", *QUICK, "--format")
    (result,) = evaluate(*options, "json").json["results"]
    (row,) = csv.DictReader(io.StringIO(evaluate(*options, "csv").out))
    assert [float(row[name]) for name in SCORES] == [result[name] for name in SCORES]
    cells = [f"{result[name]:.3f}±{result[name + '_sd']:.2f}" for name in SCORES]
    assert evaluate(*options, "table").out.splitlines()[-1].split() == ["lines", "0.5", *cells]


def test_tables_of_one_name_stay_apart_and_the_mean_is_over_both(folder):
    folder.write({"a/t.csv": table(), "b/t.csv": table(signal=0)})
    report = folder.run("evaluate", "a/t.csv", "b/t.csv", "--model=lines", "-f", "json", "-j1").json
    assert [result["dataset"] for result in report["results"]] == ["a/t.csv"] * 3 + ["b/t.csv"] * 3
    assert report["means"][0]["f1"] == pytest.approx(np.mean([r["f1"] for r in report["results"]]))


@pytest.mark.parametrize(
    ("figure", "words"),
    [
        ("means", ["Means over t, paper protocol (inflated)", "Precision", "naive-bayes"]),
        ("sets", ["Scores on each set", "plain-npe-svm d=9 (failed)"]),
        ("dimension", ["Dimension d", "plain-npe-svm (failed)", "14"]),
        ("time", ["Training rows", "Processor seconds", "plain-npe-svm (failed)"]),
    ],
)
def test_each_figure_is_drawn_and_a_failure_is_named_in_it(evaluate, folder, figure, words):
    options = (*models("naive-bayes", "plain-npe-svm"), "--protocol=paper", *QUICK)
    outcome = evaluate(table(rows=24, width=40), *options, "--figure", figure, "--plot=f.svg")
    assert (outcome.code, outcome.err) == (0, "")
    picture = (folder.path / "f.svg").read_text()
    assert [word for word in words if f"<!-- {word}" not in picture] == []


def test_the_dimension_figure_runs_from_1_to_15(evaluate):
    options = (*models("lines", "plain-npe-svm"), "--figure=dimension", "--plot=d.png", *QUICK)
    report = evaluate(table(rows=24, width=40), *options, "--format=json").json
    assert [mean["dimension"] for mean in report["means"]] == [None, *range(1, 16)]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (table(defective=0), (), "t.csv has one class only: none of its 100 rows is defective"),
        (table(defective=0.04), (), "t.csv has 4 defective rows, too few to give one to each of 5"),
        (
            table(defective=0.09),
            models("svm"),
            "9 defective rows, too few to give one to each of 10",
        ),
        (table(rows=12, copies=9), (), "3 distinct defective rows"),
        (table() + "1,oops,3,no\n", (), "t.csv, line 102, column 'x1': 'oops' is not a number"),
        ("loc,defective\n" + "1,yes\n1,no\n" * 9, (), "t.csv: no column differs"),
        (table(), ["./t.csv"], "t.csv is given twice"),
        (table(), ["absent.csv"], "Cannot read absent.csv"),
        (table(), ["--label-rate=20"], "--label-rate 20 is not a share"),
        (table(), ["--label-rate=nan"], "--label-rate nan is not a share"),
        (table(), ["--dimension=3"], "None of these models has a dimension"),
        (table(), ["--model=svm", "--classifier=tree"], "--classifier is for tri-ssdpm"),
        (table(), ["--figure=sets"], "Add --plot sets.png"),
        (table(), ["--plot=f.doc"], "End its name in .png"),
        (table(), ["--output=t.csv"], "--output would overwrite t.csv"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "\n" not in value else "",
)
def test_bad_input_is_refused_with_its_cause(evaluate, text, options, message):
    outcome = evaluate(text, *options)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(6))
def test_any_model_scores_or_says_why_not_on_a_tiny_table_of_few_values(results, seed):
    random = np.random.default_rng(seed)
    rows = random.choice([0, 0, 0, 1, 2, 10**9], (24, seed % 3 + 1))
    lines = [",".join(map(str, [*row, n % 3 == 0])) for n, row in enumerate(rows)]
    text = "\n".join([",".join([*"pqr"[: rows.shape[1]], "defective"]), *lines])
    names = ["adaboost", "naive-bayes", "tri-ssdpm", "s4vm-plus", "svm", "lle-svm", "npe-svm"]
    rate = f"--label-rate={0.1 if seed < 3 else 1}"
    found = results(text, *models(*names), "--protocol=paper", "--repeats=1", "-j1", rate)
    assert list(found) == names
    for result in found.values():
        assert result["failure"] or 0 <= result["auc"] <= 1


def test_nasas_original_files_are_fit_for_the_plain_npe(folder, shared):
    """Their constant columns would make it singular."""
    path = shared / "data/nasa/mdp-original/MW1.arff"
    options = (*models("lines", "plain-npe-svm"), *QUICK, "--format=json")
    report = folder.run("evaluate", path, *options).json
    assert "Left out 3 columns with one value" in report["datasets"][0]["notes"][0]
    assert report["results"][1]["failure"] is None
