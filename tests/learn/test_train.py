import numpy as np
import pytest

from defectscan.features import FEATURE_NAMES, feature_matrix
from defectscan.learn.tables import bundled_tables
from defectscan.model.manifest import METHODS
from defectscan.model.store import bundled_model, project_model
from defectscan.pipeline.project import open_project
from defectscan.pipeline.survey import survey
from defectscan.quality import auc

LABELS = ".defectscan/labels.csv"
BODIES = {
    "flat": lambda n: "".join(f"    x = x * {k} + y\n" for k in range(6 + n % 7)),
    "branchy": lambda n: "".join(f"    if x > {k}:\n        y = g(x)\n" for k in range(6 + n % 7)),
}
SOURCES = {
    f"{kind}.py": "\n".join(f"def f{n}(x, y):\n{body(n)}    return y\n" for n in range(25))
    for kind, body in BODIES.items()
}


def labels(flat, branchy, count=10):
    words = {"flat": flat, "branchy": branchy}
    rows = [
        f"{kind}.py,f{n},{word}\n" for kind, word in words.items() if word for n in range(count)
    ]
    return "path,function,label\n" + "".join(rows)


@pytest.fixture
def project(folder):
    folder.write(SOURCES)
    return folder


def train(project, *options):
    return project.run("train", "--format", "json", *options).json


def stored_model(project):
    with open_project(project.path) as opened:
        return project_model(opened.tree.read_project_file)


def stored_files(project):
    return {path.name: path.read_bytes() for path in (project.path / ".defectscan").iterdir()}


def write_table(project, name, features, truth):
    header = ",".join([*FEATURE_NAMES, "defects"])
    rows = np.column_stack([features, truth])
    np.savetxt(project.path / name, rows, fmt="%.10g", delimiter=",", header=header, comments="")


@pytest.mark.parametrize("method", METHODS)
def test_twenty_contradicting_labels_lift_the_functions_like_them(project, method):
    project.write({LABELS: labels("defective", "clean")})
    result = train(project, "--model", method)
    assert result["rows"] | {"taken_up": 0} == {
        "nasa": 3710,
        "labelled": 20,
        "unlabelled": 30,
        "taken_up": 0,
    }
    with open_project(project.path) as opened:
        files = survey(opened).files
    features = feature_matrix([f.counts for file in files for f in file.functions[10:]])
    is_flat = np.repeat([file.path == "flat.py" for file in files], 15)
    before, after = bundled_model(method).risk(features), stored_model(project).risk(features)
    assert auc(is_flat, before) < 0.2 < 0.95 < auc(is_flat, after)
    assert (after - before)[is_flat].min() > 0.1
    assert after.mean() == pytest.approx(before.mean(), rel=0.1)
    measured = {each["ranker"]: each["auc"] for each in result["validation"]}
    assert measured["trained"] > 0.95 > 0.2 > max(measured["bundled"], measured["lines"])
    others = [
        (file["path"] == "flat.py", row["risk"])
        for file in project.run("scan", "--format", "json").json["files"]
        for row in file["functions"]
        if int(row["name"][1:]) >= 10
    ]
    assert auc(*zip(*others, strict=True)) > 0.9
    entered = {each["path"] for each in result["top_changes"] if each["before"] > 20}
    assert entered == {"flat.py"}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "text",
    [None, labels("defective", None, 1), labels("clean", "clean")],
    ids=["none", "one", "one class"],
)
def test_training_needs_no_second_class(project, method, text):
    project.write({LABELS: text} if text else {})
    # A small table, since NPE-SVM's search on NASA's takes seconds.
    table = bundled_tables()[0]
    write_table(project, "few.csv", table.features[::5], table.labels[::5])
    result = train(project, "--model", method, "--dataset", "few.csv")
    assert result["rows"]["labelled"] == (text.count("\n") - 1 if text else 0)
    assert result["rows"]["taken_up"] >= result["rows"]["unlabelled"] / 10
    assert result["validation"] is None
    assert stored_model(project).summary().tables == ["few"]
    assert stored_model(project).manifest.method == method


def test_a_label_of_a_file_covers_its_functions_and_a_functions_own_label_wins(project):
    project.write({LABELS: "path,function,label\nflat.py,,clean\nflat.py,f0,defective\n"})
    result = train(project)
    assert (result["rows"]["labelled"], result["rows"]["unlabelled"]) == (25, 25)
    assert result["labels"] == {"defective": 1, "clean": 1}


def test_a_pinned_label_is_of_the_old_version_and_the_new_one_is_unlabelled(repo):
    repo.commit("Start", SOURCES)
    repo.run("label", "add", "flat.py:f0", "defective")
    head = repo.commit("Fix", {"flat.py": SOURCES["flat.py"].replace("+ y", "- y", 1)})
    result = train(repo)
    assert (result["rows"]["labelled"], result["rows"]["unlabelled"]) == (1, 50)
    assert result["model"]["commit"] == head


def test_the_same_labels_in_any_order_give_the_same_files_and_another_seed_does_not(project):
    header, *rows = labels("clean", "defective", 3).splitlines(keepends=True)
    project.write({"one.csv": header + "".join(rows), "two.csv": header + "".join(rows[::-1])})
    found = []
    for options in (["one.csv"], ["two.csv"], ["two.csv", "--seed", 1]):
        train(project, "--labels", *options)
        found.append(stored_files(project))
    assert found[0] == found[1]
    assert found[1]["model.npz"] != found[2]["model.npz"]


def test_the_table_reports_the_rows_and_an_unused_label_is_warned_of(project):
    project.write({LABELS: labels("clean", "defective") + "gone.py,f,clean\n"})
    outcome = project.run("train")
    assert "labels.csv, line 22 is not used: There is no file gone.py" in outcome.err
    for words in (
        "3,710  NASA's",
        "10 defective, 10 clean",
        "The bundled model",
        "tokens",
    ):
        assert words in outcome.out


def test_a_clearly_worse_model_does_not_replace_the_old_one(project, monkeypatch):
    project.write({LABELS: labels("clean", "defective")})
    train(project)
    before = stored_files(project)
    # Real training recovers from a bad table by leaning on the labels, so its result is spoiled.
    monkeypatch.setattr(
        "defectscan.learn.fitting.adjust",
        lambda formula, *_: formula._replace(calibration=-formula.calibration),
    )
    outcome = project.run("train")
    assert "worse than the bundled model" in outcome.out
    assert "is not stored" in outcome.out
    assert stored_files(project) == before
    assert project.run("scan", "--train", "--format", "json").json["model"]["origin"] == "project"


def test_a_table_with_its_labels_the_wrong_way_round_is_warned_of(project):
    table = bundled_tables()[0]
    write_table(project, "right.csv", table.features, table.labels)
    write_table(project, "wrong.csv", table.features, 1 - table.labels)
    assert project.run("train", "--dataset", "right.csv").err == ""
    assert "nearly the same risk" in project.run("train", "--dataset", "wrong.csv").err


def test_training_for_a_scan_stores_nothing(project):
    model = project.run("scan", "--train", "--format", "json").json["model"]
    assert (model["origin"], model["rows"]["unlabelled"]) == ("this run", 50)
    assert not (project.path / ".defectscan").exists()


def test_training_replaces_a_damaged_model(project):
    project.write({".defectscan/model.json": "<<<<<<< HEAD\n"})
    assert train(project)["stored"] == ".defectscan/model.json"
    assert stored_model(project).origin == "project"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["nowhere"], "nowhere does not exist"),
        (["--exclude", "*.py"], "holds no source file"),
        (["--labels", "nowhere.csv"], "nowhere.csv does not exist"),
        (["--labels", "bad.csv"], "bad.csv, line 2: 'maybe' is not a label"),
        (["--dataset", "nowhere.arff"], "Cannot read nowhere.arff"),
        (["--dataset", "other.csv"], "lacks 20 of the 21 features"),
        (["--dataset", "clean.csv"], "every row is clean"),
        (["--dataset", "negative.csv"], "line 2, column 'v(g)': '-5' is negative"),
        (["--dataset", "clean.csv", "--dataset", "clean.csv"], "hold the same rows"),
    ],
)
def test_bad_input_gets_one_message_and_the_old_model_stays(project, options, message):
    features = bundled_tables()[0].features[:20]
    write_table(project, "clean.csv", features, np.zeros(20))
    write_table(project, "negative.csv", features * [1, -1, *[1] * 19], np.arange(20) % 2)
    project.write({"bad.csv": "path,label\nflat.py,maybe\n", "other.csv": "loc,bug\n1,0\n9,1\n"})
    project.write({".defectscan/model.json": "the old one"})
    outcome = project.run("train", *options)
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err
    assert stored_files(project) == {"model.json": b"the old one"}
