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


def test_explain_gives_a_heading_to_advice_only_where_there_is_some(project):
    assert "What to do" not in project.run("explain", "small.py:small").out
    project.run("label", "add", "small.py:small", "defective")
    assert "What to do" in project.run("explain", "small.py:small").out


def test_explain_says_that_it_hides_all_of_a_clean_files_functions(project):
    project.run("label", "add", "big.py", "clean")
    assert "All are labelled clean." in project.run("explain", "big.py").out


def test_a_file_has_one_number_of_functions_in_its_reasons_and_its_measures(project):
    project.write({"script.py": SCRIPT + function("one", 9) + function("two", 8)})
    found = project.run("explain", "script.py", "--format", "json").json
    assert len(found["functions"]) == 3
    assert "47 lines in 2 functions" in found["reasons"]
    assert found["measures"]["functions"]["value"] == 2


def test_a_reason_is_not_said_again_of_a_file_that_has_no_other_past(project):
    project.commit("Add more", {f"p{n}.py": function(f"p{n}", 2, n) for n in range(8)})
    project.commit("Add a part", {"new.py": function("fresh", salt=77)}, day=500)
    reasons = project.run("explain", "big.py:big", "--format", "json").json["function"]["reasons"]
    assert reasons == ["fixed 3 times since 2020", "21 lines, 9 branches"]


def test_with_nothing_to_list_there_is_no_empty_table_and_no_empty_total(project):
    out = project.run("scan", "--budget", 1, "--format", "markdown").out
    assert "picks no function" in out
    assert "|" not in out
    assert "0 files" not in out


def test_a_file_in_a_plain_folder_is_said_to_be_ranked_alone_and_has_no_rank(folder):
    folder.write({"a.py": function("a", 9), "b.py": function("b", 2)})
    for target in ("b.py", "b.py:b"):
        outcome = folder.run("explain", target)
        assert "ranked alone" in outcome.err
        assert not [words for words in ("1 of 1.", "of 1 file", "s files") if words in outcome.out]
    (folder.path / ".defectscan").mkdir()
    outcome = folder.run("explain", "b.py")
    assert (outcome.err, "Rank 2 of 2 files." in outcome.out) == ("", True)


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
