import csv
import io

import arff
import pytest

NAMES = (
    "loc v(g) ev(g) iv(g) n v l d i e b t lOCode lOComment lOBlank locCodeAndComment "
    "uniq_Op uniq_Opnd total_Op total_Opnd branchCount"
)
CART = """\
class Cart:
    def total(self, items):
        # Free things cost nothing.

        for item in items:
            if item.price:
                yield item.price
"""


@pytest.fixture
def project(repo):
    sources = {
        "src/cart.py": CART,
        "src/sign.c": "int sign(int x) {\n  return x < 0 ? -1 : 1;\n}\n",
    }
    repo.commit("Start", sources | {"tests/test_cart.py": "def test_it():\n    pass\n"})
    return repo


def rows(project, *arguments):
    return list(csv.DictReader(io.StringIO(project.run("metrics", "-f", "csv", *arguments).out)))


def test_csv_has_the_place_and_the_21_features_in_order(project):
    total, sign = rows(project)
    assert " ".join(total) == f"file function start_line end_line {NAMES}"
    assert list(total.values())[:4] == ["src/cart.py", "Cart.total", "2", "7"]
    assert [total[name] for name in ("v(g)", "lOComment", "lOBlank")] == ["3", "1", "1"]
    assert (sign["function"], sign["v(g)"]) == ("sign", "2")


def test_every_format_gives_the_same_figures(project):
    expected = [[float(row[name]) for name in NAMES.split()] for row in rows(project)]
    files = project.run("metrics", "--format", "json").json["files"]
    functions = [function for file in files for function in file["functions"]]
    assert [list(function["features"].values()) for function in functions] == expected
    table = arff.loads(project.run("metrics", "--format", "arff").out)
    columns = [[name for name, _ in table["attributes"]].index(name) for name in NAMES.split()]
    for row, features in zip(table["data"], expected, strict=True):
        assert [row[column] for column in columns] == pytest.approx(features)
    lines = project.run("metrics", "src/cart.py").out.splitlines()
    shown = [cell for line in lines if "Cart.total" in line for cell in line.split()[3:]]
    assert int(shown[2]) == functions[0]["tangle"] == 3
    assert list(map(float, shown[3:])) == pytest.approx(expected[0], rel=0.01, abs=0.001)


def test_options_choose_the_files(project):
    def functions(*arguments):
        return [row["function"] for row in rows(project, *arguments)]

    project.write({"src/cart.py": CART.replace("total", "sum")})
    assert functions("--include-tests", "--no-cache") == ["Cart.sum", "sign", "test_it"]
    assert functions("--exclude", "*.c", "--rev", "HEAD", "--jobs", "1") == ["Cart.total"]
    assert functions("tests/test_cart.py", "src/sign.c") == ["sign", "test_it"]


@pytest.mark.parametrize("form", ["table", "csv", "json", "arff"])
def test_what_was_not_understood_is_said_apart_from_the_result(project, form):
    project.write({"open.c": "int f(int x) {\n  if (x) {\n", "binary.c": bytes(100)})
    outcome = project.run("metrics", "--format", form, "--output", "../result")
    assert (outcome.code, outcome.out) == (0, "")
    assert "Skipped binary.c" in outcome.err and "Partly understood open.c" in outcome.err
    assert "Cart.total" in (project.path / "../result").read_text()


def test_a_file_that_is_not_source_exits_2(project):
    project.write({"notes.txt": "words"})
    outcome = project.run("metrics", "notes.txt")
    assert (outcome.code, outcome.out) == (2, "")
    assert "no source to measure in notes.txt" in outcome.err


def test_a_scans_footer_names_what_is_read_roughly_and_what_is_not_read(project):
    assert not {"effort", "read"} & set(project.run("scan").out.split())
    files = {"door.lua": "function open() end\n", "Rakefile": "", "app/build.gradle": ""}
    files |= dict.fromkeys(["db/1.sql", "db/2.SQL", "vendor/3.sql", "notes.txt"], "")
    project.commit("Add", files)
    footer = " ".join(project.run("scan").out.split())
    assert "Best effort Lua: functions may be missed" in footer
    assert "Not read 4 files (2 .sql, 1 .gradle, 1 Rakefile)" in footer


@pytest.mark.parametrize(
    ("path", "name", "text", "branch"),
    [
        (
            "Cart.swift",
            "Cart.total",
            "struct Cart {\nvar total: Int {\n%s}\n}\n",
            "if a { f(N) }\n",
        ),
        ("cart.dart", "Cart.total", "class Cart {\nint get total {\n%s}\n}\n", "if (a) f(N);\n"),
        ("Cart.scala", "Cart.total", "class Cart:\n def total =\n%s", "  if a then f(N)\n"),
        ("bin/deploy", "total", "#!/bin/sh\ntotal() {\n%s}\n", "if a; then f ${b#N}; fi\n"),
    ],
)
def test_a_functions_fixes_are_known_and_its_tangle_is_gated(repo, path, name, text, branch):
    def version(*numbers):
        return {path: text % "".join(branch.replace("N", str(each)) for each in numbers)}

    repo.commit("Start", version(1, 2))
    repo.commit("Fix a wrong total", version(1, 3))
    assert "Fix a wrong total" in repo.run("explain", f"{path}:{name}").out
    repo.commit("Add every discount", version(*range(45)))
    blocked = repo.run("check", "--base", "HEAD~")
    assert (blocked.code, name in blocked.out) == (1, True)
