"""What version 0.1.0 stored opens whole."""

import csv
import json
import tomllib
from pathlib import Path

import msgspec
import pytest

from defectscan.features import feature_matrix
from defectscan.model.store import choose_model
from defectscan.pipeline.project import open_project

HERE = Path(__file__).parent
LABELS = (HERE / "labels.csv").read_bytes()
CONFIG = (HERE / "config.toml").read_text()


def test_every_label_is_used_and_outlives_an_edit(shop):
    shop.write({".defectscan/labels.csv": LABELS})
    # A name is no longer shown with the literal that it was stored with.
    stored = list(csv.DictReader(LABELS.decode().replace("['home']", "[...]").splitlines()))
    assert shop.run("label", "add", "src/part3.py:step3", "clean").code == 0
    listed = shop.run("label", "list", "--format", "json").json["labels"]
    assert [
        {column: label[column] or "" for column in stored[0]} for label in listed[:-1]
    ] == stored
    assert [label for label in listed if label["unused"]] == []


@pytest.mark.parametrize("method", ["tri-ssdpm", "npe-svm"])
def test_a_model_gives_the_same_risks_and_every_command_uses_it(shop, method):
    files = {f".defectscan/{path.name}": path.read_bytes() for path in (HERE / method).iterdir()}
    shop.commit("Share the model", files, day=730)
    risks = json.loads((HERE / "risks.json").read_text())
    with open_project(shop.path) as project:
        model = choose_model(project.tree.read_project_file)
    assert list(model.risk(feature_matrix(risks["counts"]))) == pytest.approx(risks[method])
    for command in (["scan"], ["explain", "src/cart.py"], ["check", "--staged"]):
        used = shop.run(*command, "--format", "json").json["model"]
        assert (used["origin"], used["method"]) == ("project", method)


@pytest.mark.parametrize(
    "files",
    [
        {".defectscan/config.toml": CONFIG},
        {
            "pyproject.toml": "[tool.defectscan]\n"
            + CONFIG.replace("[gate", "[tool.defectscan.gate")
        },
    ],
    ids=["config.toml", "pyproject.toml"],
)
def test_every_key_of_the_configuration_holds(shop, files):
    shop.write(files | {"tests/test_cart.py": "def test_total(): pass\n"})
    with open_project(shop.path) as project:
        read = json.loads(msgspec.json.encode(project.config))
    stored = tomllib.loads(CONFIG)
    assert stored.pop("gate").items() <= read["gate"].items()
    assert stored.items() <= read.items()
    ranked = {file["path"]: file for file in shop.run("scan", "--format", "json").json["files"]}
    assert {"src/part11.py", "tests/test_cart.py"} <= set(ranked) and "src/part10.py" not in ranked
    assert shop.run("check", "--staged").code == 0
