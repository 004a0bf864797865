"""What each released version stored opens whole."""

import csv
import json
import tomllib
from pathlib import Path

import msgspec
import pytest

from defectscan.features import feature_matrix
from defectscan.model.store import choose_model
from defectscan.pipeline.project import open_project
from tests.samples import edit

HERE = Path(__file__).parent


@pytest.fixture(params=["0.1.0", "0.2.0"])
def release(request):
    return HERE / request.param


def test_every_label_is_used_and_outlives_an_edit(shop, release):
    labels = (release / "labels.csv").read_bytes()
    shop.write({".defectscan/labels.csv": labels})
    # A name is no longer shown with the literal that it was stored with.
    stored = list(csv.DictReader(labels.decode().replace("['home']", "[...]").splitlines()))
    assert shop.run("label", "add", "src/part3.py:step3", "clean").code == 0
    listed = shop.run("label", "list", "--format", "json").json["labels"]
    columns = ("path", "function", "label", "commit", "source")
    assert [[label[column] or "" for column in columns] for label in listed[:-1]] == [
        [row[column] for column in columns] for row in stored
    ]
    assert [label for label in listed if label["unused"]] == []


def test_fingerprints_keep_the_labels_without_their_commits_until_the_code_changes(shop, clone):
    shop.commit("Label", {".defectscan/labels.csv": (HERE / "0.2.0/labels.csv").read_bytes()})
    shallow = clone(shop, "--depth=1")

    def shown():
        files = shallow.run("scan", "--format", "json").json["files"]
        return {f["name"]: f["label"] for file in files for f in file["functions"] if f["label"]}

    listed = shallow.run("label", "list", "--format", "json").json["labels"]
    assert (len(listed), [label for label in listed if label["unused"]]) == (26, [])
    kept = {"step11": "defective", "settle": "clean", "connect": "clean"}
    assert shown() == kept | {"step1": "clean"}
    edit(shallow, "Raise a rate", "src/part1.py")
    assert shown() == kept


def test_the_tickets_overrule_the_messages(shop):
    shop.write({".defectscan/tickets.csv": (HERE / "0.2.0/tickets.csv").read_bytes()})
    expected = {
        "SHOP-5 Round the tax": True,
        # The file has no row for this ticket, but one for a range that holds it.
        "SHOP-6 Fix the wording": False,
        "Round the rate, closes #7": True,
        "Fix the colours, closes #8": False,
    }
    for day, subject in enumerate(expected, 730):
        edit(shop, subject, "src/part3.py", day=day)
    commits = shop.run("fixes", "list", "--all", "--format", "json").json["commits"]
    assert {commit["subject"]: commit["fix"] for commit in commits[:4]} == expected


@pytest.mark.parametrize("method", ["tri-ssdpm", "npe-svm"])
def test_a_model_gives_the_same_risks_and_every_command_uses_it(shop, release, method):
    files = {f".defectscan/{path.name}": path.read_bytes() for path in (release / method).iterdir()}
    shop.commit("Share the model", files, day=730)
    risks = json.loads((release / "risks.json").read_text())
    with open_project(shop.path) as project:
        model = choose_model(project.tree.read_project_file)
    assert list(model.risk(feature_matrix(risks["counts"]))) == pytest.approx(risks[method])
    manifest = json.loads(files[".defectscan/model.json"])
    assert model.manifest.joining == manifest.get("joining", {})
    for command in (["scan"], ["explain", "src/cart.py"], ["check", "--staged"]):
        used = shop.run(*command, "--format", "json").json["model"]
        assert (used["origin"], used["method"]) == ("project", method)


@pytest.mark.parametrize("name", [".defectscan/config.toml", "pyproject.toml"])
def test_every_key_of_the_configuration_holds(shop, release, name):
    config = (release / "config.toml").read_text()
    as_a_tool = "[tool.defectscan]\n" + config.replace("[gate", "[tool.defectscan.gate")
    shop.write({name: as_a_tool if name == "pyproject.toml" else config})
    shop.write({"tests/test_cart.py": "def test_total(): pass\n"})
    with open_project(shop.path) as project:
        read = json.loads(msgspec.json.encode(project.config))
    stored = tomllib.loads(config)
    assert stored.pop("gate").items() <= read["gate"].items()
    assert stored.items() <= read.items()
    ranked = {file["path"]: file for file in shop.run("scan", "--format", "json").json["files"]}
    assert {"src/part11.py", "tests/test_cart.py"} <= set(ranked) and "src/part10.py" not in ranked
    assert shop.run("check", "--staged").code == 0
