"""What lists and a budget leave out, and what labels put first."""

import csv
import io

import pytest

from tests.samples import edit, function

SCRIPT = "import sys\n" + "".join(f"if sys.argv[{n}]:\n    print({n})\n" for n in range(3))


@pytest.fixture
def project(repo):
    files = {
        "version.py": "total = 1\nVERSION = str(total)\nprint(VERSION)\n",
        "tiny.py": "def tiny(x):\n    total = 1\n    return total if x else x\n",
        "script.py": SCRIPT,
        "big.py": function("big", 9),
        "small.py": function("small", 2),
    }
    repo.commit("Start", files)
    for _ in range(3):
        edit(repo, "Fix a crash", "version.py", "tiny.py", "big.py")
    return repo


def listed(project, *options):
    rows = csv.DictReader(io.StringIO(project.run("scan", "--format", "csv", *options).out))
    return [row["path"] for row in rows]


def test_a_list_takes_a_top_level_only_where_it_has_logic_and_json_holds_all(project):
    assert set(listed(project, "--functions")) == {"big.py", "small.py", "tiny.py", "script.py"}
    files = project.run("scan", "--format", "json").json["files"]
    assert all(len(file["functions"]) == 1 for file in files)
    assert len(files) == 5


def test_a_budget_takes_a_tiny_function_last_or_if_it_is_labelled_defective(project):
    assert listed(project, "--budget", 3) == []
    assert listed(project, "--budget", 1000)[3:] == ["tiny.py"]
    project.run("label", "add", "tiny.py:tiny", "defective")
    assert listed(project, "--budget", 3) == ["tiny.py"]


def test_a_clean_function_is_hidden_until_its_code_changes(project):
    project.run("label", "add", "big.py:big", "clean")
    for options in (["--functions"], ["--functions", "--format", "markdown"], []):
        out = project.run("scan", *options).out
        assert "1 function labelled clean is hidden." in out
        assert "big" not in out.replace("big.py", "")
    assert listed(project, "--functions")[-1] == "big.py"
    edit(project, "Tune", "big.py")
    assert listed(project, "--functions", "--top", 1) == ["big.py"]
    assert "hidden" not in project.run("scan").out


def test_a_defective_function_comes_first_in_every_format(project):
    assert listed(project, "--functions", "--top", 1) == ["big.py"]
    project.run("label", "add", "small.py:small", "defective")
    assert listed(project, "--functions", "--top", 1) == ["small.py"]
    found = project.run("scan", "--functions", "--top", 1, "--format", "json").json
    assert [file["path"] for file in found["files"]] == ["small.py"]


def test_explain_shows_one_risk_and_no_grade(project):
    out = project.run("explain", "big.py:big").out
    assert "Rank 1 of 4 functions" in out
    assert "grade" not in out
    assert "code risk" not in out


@pytest.mark.parametrize("options", [("--budget", 20), ("--functions", "--top", 1)])
def test_a_files_untested_risk_is_that_of_all_its_code_whatever_is_shown(repo, options):
    repo.commit("Start", {"a.py": function("tested", 30) + function("bare", 1)})
    lines = range(1, 69)
    hits = "".join(f"DA:{line},{int(line != 67)}\n" for line in lines)
    repo.write({"lcov.info": f"SF:a.py\n{hits}end_of_record\n"})
    [whole], [part] = (
        repo.run("scan", "--coverage", "lcov.info", "--format", "json", *each).json["files"]
        for each in ((), options)
    )
    assert [each["name"] for each in part["functions"]] == ["bare"]
    assert part["untested_risk"] == whole["untested_risk"] < whole["risk"] / 5
