"""Statements of several lines, and code that a report leaves out."""

import re
import sqlite3
from contextlib import closing

import pytest

from defectscan.errors import UserError

PYTHON, SCRIPT, C = "py/till.py", "web/src/till.js", "native/till.c"
# What each tool printed: the lines that ran, and those that can.
FIGURES = {
    "coverage-py.xml": (PYTHON, 8, 11),
    "coverage-py.lcov": (PYTHON, 8, 11),
    "jest.lcov": (SCRIPT, 6, 11),
    "vitest4.lcov": (SCRIPT, 6, 11),
    # Vitest 3 printed 22 of 39, with a line that it was told to ignore.
    "vitest3.lcov": (SCRIPT, 21, 38),
    "vitest3.xml": (SCRIPT, 21, 38),
    "gcovr.lcov": (C, 8, 13),
    "gcovr.xml": (C, 8, 13),
}
# In `pay`, the call that never ran, and the one that did.
CALLS = {PYTHON: ((6, 7), (11, 14)), SCRIPT: ((5, 6), (12, 15)), C: ((13, 16), (18, 21))}
each_report = pytest.mark.parametrize("report", FIGURES)


@each_report
def test_a_file_has_the_figure_that_the_tool_gives(till, read, report):
    path, *figure = FIGURES[report]
    assert list(read(report).coverage.of_file(path)) == figure


@each_report
def test_a_continued_line_has_the_coverage_of_its_statement(till, read, report):
    path, found = FIGURES[report][0], read(report)
    (first, last), ran = CALLS[path]
    assert found.lines(path, "pay", first, last) == (list(range(first, last + 1)), [])
    assert found.lines(path, "pay", *ran) == ([], [])
    ((start, end),) = found.functions(path)["pay"].untested
    assert start == first and last <= end < ran[0]


@pytest.mark.parametrize(
    ("report", "function", "lines", "untested", "unknown"),
    [
        ("coverage-py.xml", "close", (18, 29), [23, 24, 25, 26], [19, 20, 21]),
        ("jest.lcov", "close", (24, 35), [28, 29, 30], [24, 25]),
        ("vitest4.lcov", "close", (24, 35), [28, 29, 30], [24, 25]),
        ("gcovr.xml", "pay", (23, 23), [], [23]),
    ],
)
def test_excluded_code_is_unknown(till, read, report, function, lines, untested, unknown):
    assert read(report).lines(FIGURES[report][0], function, *lines) == (untested, unknown)


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.js", "function f() {\n  each(a, (x) => {\n    drop(x)\n  })\n}\n"),
        ("a.js", "function f() {\n  if (a)\n    drop(x)\n}\n"),
        ("a.py", "def f():\n    with open(a):\n        drop(x)\n"),
        ("a.py", "def f():\n    keep(a,)\n    -drop(x)\n"),
        ("a.rb", "def f\n  keep(a.map do |x|\n    drop(x)\n  end)\nend\n"),
        ("a.kt", "fun f() {\n  keep(a.map {\n    drop(it)\n  })\n}\n"),
        ("a.c", "int f() {\n  switch (a) { case 1: {\n    drop(x);\n  }}\n}\n"),
    ],
)
def test_a_block_is_not_tested_by_the_line_that_opens_it(folder, read, path, source):
    folder.write({path: source, "r": f"SF:{path}\nDA:2,1\nend_of_record\n"})
    assert read("r").lines(path, "f", 3, 3) == ([], [3])


def test_the_head_of_a_function_is_tested_only_by_a_call(folder, read):
    folder.write({"a.py": "def f(\n    a=1,\n):\n    return a\n"})
    for calls, unknown in ((1, []), (0, [1, 2])):
        folder.write({"r": f"SF:a.py\nDA:1,1\nDA:4,{calls}\nend_of_record\n"})
        assert read("r").lines("a.py", "f", 1, 3) == ([], unknown)


def test_lines_that_stand_only_under_their_methods(till, read):
    text = (till.path / "gcovr.xml").read_text()
    till.write({"r": re.sub("</methods><lines>.*</lines>", "</methods>", text)})
    assert read("r").coverage.of_file(C) == (8, 13)


@pytest.mark.parametrize(
    ("report", "command"),
    [
        (".coverage", "coverage xml"),
        ("coverage-py.json", "coverage xml"),
        ("jest.json", "jest --coverageReporters=lcov"),
        ("jest-clover.xml", "jest --coverageReporters=lcov"),
        ("gcovr.json", "gcovr --lcov"),
        ("gcovr-jacoco.xml", "gcovr --lcov"),
        ("gcovr-sonarqube.xml", "the report it was made of"),
        ("jacoco.exec", "mvn jacoco:report"),
        ("opencover.xml", "XPlat Code Coverage"),
        ("index.html", "jest --coverageReporters=lcov"),
    ],
)
def test_another_format_gets_the_command_that_writes_ours(till, read, report, command):
    with closing(sqlite3.connect(till.path / ".coverage")) as data:
        data.execute("CREATE TABLE coverage_schema (version)")
    opencover = '<?xml version="1.0"?>\n<CoverageSession><Modules/></CoverageSession>'
    till.write({"jacoco.exec": b"\x01\xc0\xc0\x10\x07", "opencover.xml": opencover})
    till.write({"index.html": "<!doctype html>\n<html><title>Code coverage report for All files"})
    with pytest.raises(UserError, match=command):
        read(report)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("DA:3,0", "lines 4-11 of"),
        ("", "nothing of 8 changed lines"),
        ("DA:3,1", "Tests run every"),
    ],
)
def test_review_gives_changed_lines_the_coverage_of_their_statement(repo, call, words):
    parts = "".join(f"            part{n}=order.part{n},\n" for n in range(8))
    source = f"def pay(order):\n    if order.paid:\n        send(\n{parts}        )\n    return 1\n"
    repo.commit("Add", {"a.py": source})
    repo.write({"a.py": source.replace(",", " * 100,")})
    repo.write({"lcov.info": f"SF:a.py\nDA:1,1\nDA:2,1\n{call}\nDA:13,1\nend_of_record\n"})
    assert words in repo.run("review", "--worktree", "--coverage=lcov.info").out
