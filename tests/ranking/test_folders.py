"""`scan --folders`."""

import csv
import io

import pytest

from tests.samples import function

PATHS = (
    "setup.py",
    "packages/api/src/main/a.py",
    "packages/api/src/main/b.py",
    "packages/api-client/c.py",
)


@pytest.fixture
def monorepo(folder):
    folder.write({path: function(branches=5 * n + 1) for n, path in enumerate(PATHS)})
    return folder


def test_json_totals_every_depth_whatever_top_is(monorepo):
    files = monorepo.run("scan", "-f", "json").json["files"]
    found = monorepo.run("scan", "--folders", "-f", "json", "--top", 1).json["folders"]
    api = ["packages/api", "packages/api/src", "packages/api/src/main"]
    assert sorted(each["path"] for each in found) == sorted(
        [".", "packages", "packages/api-client", *api]
    )
    for each in found:
        inside = [f for f in files if each["path"] == "." or f"{each['path']}/" in f["path"]]
        assert (each["files"], each["lines"]) == (len(inside), sum(f["lines"] for f in inside))
        assert each["expected_fixed_files"] == pytest.approx(sum(f["risk"] for f in inside))
    expected = [each["expected_fixed_files"] for each in found]
    assert expected == sorted(expected, reverse=True)
    table = csv.DictReader(io.StringIO(monorepo.run("scan", "--folders", "-f", "csv").out))
    assert [row["path"] for row in table] == [each["path"] for each in found]


def test_the_table_is_a_tree_in_which_a_chain_of_folders_takes_one_row(monorepo):
    def folders(*options):
        text = monorepo.run("scan", "--folders", *options).out
        return [line.split()[-1] for line in text.splitlines() if line.endswith("/")]

    assert folders()[:2] == ["./", "packages/"]
    assert sorted(folders()[2:]) == ["api-client/", "api/src/main/"]
    assert folders("--top", 2) == ["./", "packages/"]


def test_a_folder_that_is_nearly_all_of_its_parent_gives_way_to_its_own_folders(folder):
    paths = ["app/setup.py", *(f"app/src/{part}/m{n}.py" for part in "ab" for n in range(10))]
    folder.write(dict.fromkeys(paths, function()))
    lines = folder.run("scan", "--folders").out.splitlines()
    rows = [(line.split()[2], line.split()[-1]) for line in lines if line.endswith("/")]
    assert rows == [("21", "app/"), ("10", "src/a/"), ("10", "src/b/")]


@pytest.mark.parametrize(
    "options", ["-f sarif", "-f gitlab", "-f html", "--functions", "--budget 99 -f csv"]
)
def test_what_could_not_show_the_folders_is_refused(monorepo, options):
    outcome = monorepo.run("scan", "--folders", *options.split())
    assert (outcome.code, outcome.out) == (2, "")
    assert "--folders" in outcome.err and "json" in outcome.err
