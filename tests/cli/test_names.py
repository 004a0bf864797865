"""Files with odd names work in every command, and their names stay text in every format."""

import csv
import io
import os
import re
import sys
from urllib.parse import unquote_to_bytes

import pytest

from tests.gate.samples import PYTHON

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")

# Each with how a person is shown it.
NAMES = {
    "two words.py": "two words.py",
    'it\'s "quoted",;.py': None,
    "new\nline.py": r"new\nline.py",
    "re\rturn.py": r"re\rturn.py",
    "\x1b[31mred.py": r"\x1b[31mred.py",
    "-rf.py": "-rf.py",
    "=1+1.py": "=1+1.py",
    "caf\udce9.py": r"caf\xe9.py",
    "größe/名前.py": "größe/名前.py",
    "[bold]*?.py": "[bold]*?.py",
    ":(top)a:b.py": ":(top)a:b.py",
    "back\\slash.py": "back\\slash.py",
    "#!$(x) %s.py": "#!$(x) %s.py",
    " ends /x .py": None,
}
SHOWN = [shown for shown in NAMES.values() if shown]
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def sources(branches, ending=""):
    return {
        name: PYTHON.function("work", branches, start=100 * number) + ending
        for number, name in enumerate(NAMES)
    }


@pytest.fixture
def project(repo):
    repo.commit("Start", sources(2) | {f"calm{n}.py": PYTHON.function("calm", n) for n in range(6)})
    repo.commit("More", {"calm0.py": "x = 1\n"}, day=400)
    for day, (name, text) in enumerate(sources(3).items(), 800):
        repo.commit("Fix \x1b[2J[/bold] it", {name: text}, day=day)
    return repo


def run(project, *arguments, code=0):
    outcome = project.run(*arguments)
    assert outcome.code == code, outcome.err
    assert not CONTROLS.search(outcome.out + outcome.err)
    return outcome


def paths(records):
    return {record["path"] for record in records}


def test_json_and_sarif_give_each_name_back(project):
    for options in ([], ["--rev", "HEAD"]):
        files = run(project, "scan", "-f", "json", *options).json["files"]
        assert paths(file for file in files if file["fixes"]) == set(NAMES)
    assert paths(run(project, "metrics", "-f", "json", "--", *NAMES).json["files"]) == set(NAMES)
    [sarif] = run(project, "scan", "-f", "sarif", "--", *NAMES).json["runs"]
    places = (result["locations"][0]["physicalLocation"] for result in sarif["results"])
    uris = (place["artifactLocation"]["uri"] for place in places)
    assert {os.fsdecode(unquote_to_bytes(uri)) for uri in uris} == set(NAMES)
    assert len(run(project, "scan", "-f", "gitlab", "--", *NAMES).json) == len(NAMES)


@pytest.mark.parametrize(
    "command",
    ["scan", "scan --functions", "scan -f markdown", "scan -f markdown --functions", "metrics"],
)
def test_a_person_is_shown_each_name(project, command):
    text = run(project, *command.split(), "--", *NAMES).out
    assert [name for name in SHOWN if name not in text] == []


@pytest.mark.parametrize("command", ["scan", "scan --functions", "metrics"])
def test_csv_has_a_row_for_each_and_no_formula(project, command):
    text = run(project, *command.split(), "-f", "csv", "--", *NAMES).out
    cells = [row.get("path") or row["file"] for row in csv.DictReader(io.StringIO(text))]
    assert len(set(cells)) == len(NAMES)
    assert {"'=1+1.py", "'-rf.py", "new\nline.py", 'it\'s "quoted",;.py'} <= set(cells)


def test_arff_and_html_hold_them(project):
    rows = run(project, "metrics", "-f", "arff", "--", *NAMES).out.partition("@data")[2]
    assert len(rows.strip().split("\n")) == len(NAMES)
    assert "größe/名前.py" in run(project, "scan", "-f", "html").out


def test_each_can_be_explained(project):
    for name, shown in NAMES.items():
        assert (shown or "") in run(project, "explain", "--", f"{name}:work").out
        assert run(project, "explain", "-f", "json", "--", name).json["path"] == name


def test_each_can_be_labelled_and_trained_on(project):
    for number, name in enumerate(NAMES):
        run(project, "label", "add", "--", f"{name}:work", ("clean", "defective")[number % 2])
    assert paths(run(project, "label", "list", "-f", "json").json["labels"]) == set(NAMES)
    run(project, "label", "list")
    assert run(project, "train", "-f", "json").json["rows"]["labelled"] == len(NAMES)
    for name in NAMES:
        run(project, "label", "remove", "--", f"{name}:work")
    assert run(project, "label", "list", "-f", "json").json["labels"] == []
    run(project, "label", "suggest", "--count", "30")
    run(project, "label", "mine")
    assert set(NAMES) <= paths(run(project, "label", "list", "-f", "json").json["labels"])


def test_the_gate_and_the_backtest_see_each(project):
    run(project, "backtest")
    assert run(project, "backtest", "-f", "json").json["results"]
    project.write(sources(60))
    project.git("add", "--all")
    assert paths(run(project, "check", "-f", "json", code=1).json["findings"]) == set(NAMES)
    for form in ("table", "markdown", "sarif", "gitlab", "github"):
        run(project, "check", "-f", form, code=1)
    run(project, "check", "--replay", "3")


def test_a_skipped_or_missing_file_is_named_safely(folder):
    folder.write({"a.py": "", "\x1b[2J\udcff.c": bytes(100)})
    for form in ("table", "csv", "markdown", "html"):
        outcome = run(folder, "scan", "-f", form)
        assert r"\x1b[2J\xff.c" in outcome.out + outcome.err
    assert r"\x1b[2J.py does not exist" in run(folder, "scan", "\x1b[2J.py", code=2).err


def test_the_locale_and_an_odd_root_change_nothing(project):
    expected = project.run("scan", "-f", "json").json
    project.path = project.path.rename(project.path.with_name("-odd \udcff\n"))
    for locale in ("C", "en_US.ISO-8859-1"):
        assert (
            project.spawn("scan", "-f", "json", env=os.environ | {"LC_ALL": locale}).json
            == expected
        )
    assert r"<h1>-odd \xff\n</h1>" in run(project, "scan", "-f", "html").out
