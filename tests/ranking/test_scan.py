"""`scan` in each format and with each option. No test depends on an exact risk."""

import csv
import io
import os

import pytest

from tests.gate.samples import PYTHON, C

FORMATS = ("table", "json", "csv", "markdown", "sarif", "gitlab", "html")
SOURCES = {
    "src/tangle.py": PYTHON.function("tangle", 40) + PYTHON.function("helper", 1),
    "src/plain.c": C.function("plain", 2),
    "lib/middle.py": PYTHON.function("middle", 8),
    "lib/empty.py": "",
}


@pytest.fixture
def project(repo):
    repo.commit("Start", SOURCES | {"tests/test_a.py": "x = 1\n", "build.hs": ""})
    repo.commit("Fix the tangle", {"src/tangle.py": SOURCES["src/tangle.py"].replace("3:", "4:")})
    return repo


def scan(project, *arguments, **options):
    return project.run("scan", "--format", "json", *arguments, **options).json


def paths(found):
    return [file["path"] for file in found["files"]]


def rows(outcome):
    return list(csv.DictReader(io.StringIO(outcome.out)))


def test_json_holds_every_file_and_function_from_the_riskiest_down(project):
    found = scan(project)
    assert (found["schema"], found["model"]["origin"]) == (1, "bundled")
    assert (paths(found)[0], set(paths(found))) == ("src/tangle.py", set(SOURCES))
    risks = [file["risk"] for file in found["files"]]
    assert risks == sorted(risks, reverse=True) and 0 < risks[-1] < risks[0] < 1
    assert all(file["reasons"] for file in found["files"])
    first = found["files"][0]
    places = [(f["name"], f["start_line"], f["end_line"]) for f in first["functions"]]
    assert (places, first["lines"]) == ([("tangle", 1, 122), ("helper", 125, 129)], 127)
    assert found["left_out"] == [{"path": "tests/test_a.py", "reason": "test"}]
    assert found["skipped"] == [{"path": "build.hs", "reason": "Haskell is not supported"}]
    assert found["languages"] == {"Python": 3, "C": 1}


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_has_the_order_names_what_was_skipped_and_can_go_to_a_file(project, form):
    printed = project.run("scan", "--format", form)
    places = [printed.out.index(path) for path in paths(scan(project))]
    assert (printed.code, places) == (0, sorted(places))
    assert "build.hs" in (printed.err if form == "csv" else printed.out)
    saved = project.run("scan", "-f", form.upper(), "--output", "../new/report")
    assert (saved.out, (project.path / "../new/report").read_text()) == ("", printed.out)


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_copes_when_no_file_could_be_measured(folder, form):
    folder.write({"a.c": bytes(100)})
    outcome = folder.run("scan", "--format", form)
    assert outcome.code == 0
    assert "a.c" in outcome.out + outcome.err


def test_a_table_shows_twenty_and_data_holds_all_unless_told(folder):
    folder.write({f"file{n:02}.py": PYTHON.function("f", n) for n in range(23)})
    for form in FORMATS:
        for options, count in [
            ((), 23 if form in ("json", "csv", "html") else 20),
            (["--top=3"], 3),
        ]:
            text = folder.run("scan", "--format", form, *options).out
            assert sum(f"file{n:02}.py" in text for n in range(23)) == count, form


def test_functions_take_the_place_of_files_but_in_json_and_html(project):
    listed = rows(project.run("scan", "--functions", "--format", "csv"))
    assert [row["function"] for row in listed[:2]] == ["tangle", "middle"]
    assert len(listed) == 4
    for form in ("table", "markdown", "sarif", "gitlab"):
        assert "helper" in project.run("scan", "--functions", "--format", form).out
        assert "helper" not in project.run("scan", "--format", form).out
    assert scan(project, "--functions") == scan(project)
    assert "helper" in project.run("scan", "--format", "html").out


def test_a_file_has_one_risk_however_it_is_asked_for(project):
    [whole] = [file for file in scan(project)["files"] if file["path"] == "lib/middle.py"]
    for arguments in (["lib"], ["lib/middle.py", "src"], [project.path / "lib"], ["src/../lib/"]):
        assert whole in scan(project, *arguments)["files"]
    assert whole in scan(project, cwd="lib")["files"]
    assert set(paths(scan(project, "lib", "lib/empty.py"))) == {"lib/middle.py", "lib/empty.py"}


def test_a_revision_is_read_without_the_work_tree_or_later_commits(project):
    before, commit = scan(project), project.git("rev-parse", "HEAD")
    project.git("rm", "-r", "--quiet", "lib")
    project.commit("Fix more", {"src/plain.c": C.function("plain", 30)})
    project.write({"src/new.py": "x = 1\n"})
    assert scan(project, "--rev", "HEAD~") == before | {"revision": commit}
    assert paths(scan(project, "lib/middle.py", "--rev", commit)) == ["lib/middle.py"]
    assert "does not exist in 'HEAD~'" in project.run("scan", "src/new.py", "--rev", "HEAD~").err


def test_no_history_gives_what_a_plain_folder_does(project, folder):
    folder.write({path: (project.path / path).read_bytes() for path in SOURCES})
    without = scan(project, "--no-history")
    assert (without["history"], without["files"]) == (None, scan(folder)["files"])
    assert scan(project)["history"]["fixes"] == 1


def test_the_report_says_which_model_it_used(project):
    def model(*options):
        found = scan(project, *options)["model"]
        return found["method"], found["origin"]

    assert model("--model", "npe-svm") == ("npe-svm", "bundled")
    assert model("--train")[1] not in ("bundled", "project")
    assert project.git("status", "--porcelain") == ""
    assert project.run("train").code == 0
    assert model() == model("--model", "tri-ssdpm") == ("tri-ssdpm", "project")
    assert model("--model", "npe-svm") == ("npe-svm", "bundled")

    # Scoring with a stored model must not pay for the libraries that train it.
    outcome = project.spawn("scan", "--no-cache", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("| ")[2].strip() for line in outcome.err.splitlines()}
    assert "numpy" in imported and "the project's own" in outcome.out
    assert not imported & {"sklearn", "imblearn", "scipy", "matplotlib", "jinja2"}


def test_any_number_of_processes_and_any_hash_seed_give_the_same_bytes(project):
    project.write({f"many/{n}.py": PYTHON.function("f", 150, start=n % 25) for n in range(30)})
    one, two = (
        project.spawn(
            "scan", "-f", "html", "--no-cache", "-j", n, env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert one == two
    assert "many/29.py" in one.out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--format xml", "'xml' is not one of"),
        ("--top 0", "--top"),
        ("--budget many", "--budget"),
        ("--jobs 0", "--jobs"),
        ("--model forest", "--model"),
        ("--rev nowhere", "'nowhere' names no commit"),
        ("--exclude !", "--exclude"),
        ("--exclude *", "Loosen 'exclude'"),
        ("--output src", "Cannot write src"),
        ("src nowhere", "nowhere does not exist"),
    ],
)
def test_bad_usage_exits_2_and_names_its_cause(project, arguments, words):
    outcome = project.run("scan", *arguments.split())
    assert (outcome.code, outcome.out) == (2, "")
    assert words in outcome.err


def test_a_revision_needs_a_repository(folder):
    folder.write(SOURCES)
    assert "needs a git repository" in folder.run("scan", "--rev", "HEAD").err
