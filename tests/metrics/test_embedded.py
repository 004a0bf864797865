"""Code inside notebooks and components, at places that a user can find."""

import json

import pytest

from defectscan.errors import UnmeasurableError
from defectscan.records import TOP_LEVEL


def notebook(*cells, language="python", indent=1, split=True):
    listed = [
        {
            "cell_type": kind,
            "outputs": [{"data": {"source": ["def output(): pass"]}}],
            "source": source.splitlines(keepends=True) if split else source,
        }
        for kind, source in cells
    ]
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": listed, "metadata": metadata}, indent=indent)


CELLS = (
    ("markdown", "def prose(): it's"),
    ("code", "%matplotlib inline\nfiles = !ls it's\nlen?\nif files:\n    !echo (\n"),
    ("code", "%%bash\nif [ it's"),
    ("code", "%%time\n\ndef total(a):\n    return (a\n        % 2 or 1)"),
)


def test_a_notebooks_function_has_its_cell_and_its_lines_in_the_file(measured):
    text = notebook(*CELLS)
    measurement = measured("ipynb", text)
    top, total = measurement.functions
    lines = text.splitlines()
    assert (top.name, top.counts[0]) == (TOP_LEVEL, 2)
    assert measurement.doubt == "cell 3: a cell under %%bash is not read"
    assert (total.name, total.cell, total.counts[0], total.counts.lines) == ("total", (4, 3), 2, 3)
    assert "def total" in lines[total.start_line - 1]
    assert "or 1)" in lines[total.end_line - 1]


def test_a_notebook_measures_the_same_on_one_line_with_whole_sources(measured):
    forms = (notebook(*CELLS), notebook(*CELLS, indent=None, split=False))
    spread, packed = ([row[3:] for row in measured("ipynb", form).functions] for form in forms)
    assert spread == packed


@pytest.mark.parametrize("magic", ["%%pyspark", "%%timeit -n 3", "%%writefile tools/a.py"])
def test_python_under_a_cell_magic_is_measured(measured, magic):
    found = measured("ipynb", notebook(("code", f"{magic}\ndef f(a):\n    return a or 1")))
    assert ([(row.name, row.counts[0]) for row in found.functions], found.doubt) == (
        [("f", 2)],
        None,
    )


def test_cells_in_other_languages_are_named_and_prose_is_not(measured):
    magics = ("%%markdown", "%%writefile notes.txt", "%%sql", "%%writefile a.c")
    found = measured("ipynb", notebook(*(("code", f"{magic}\nit's") for magic in magics)))
    assert found.doubt == "cell 3: a cell under %%sql is not read, and 1 more"


@pytest.mark.parametrize(
    "source",
    [
        'a = """INSERT INTO t VALUES (\n    ?, ?)"""',
        "a = '''\n%%b\n!c \\\n%d'''",
        "a = (b\n  %c)",
        "a = b \\\n  %c",
        'a = \'"""\' # (\n!ls (',
    ],
)
def test_a_magic_is_one_only_where_a_statement_starts(measured, source):
    found = measured("ipynb", notebook(("code", source), ("code", "def f(): pass")))
    assert ([row.name for row in found.functions], found.doubt) == (["f"], None)


def test_a_string_left_open_costs_no_later_cell(measured):
    found = measured("ipynb", notebook(("code", 'a = """b'), ("code", "def f(): pass")))
    assert [row.name for row in found.functions] == ["f"]
    assert found.doubt == "cell 1: a string is never closed"


def test_doubt_names_the_cell(measured):
    text = notebook(("code", "a = 1"), ("code", "\nb = 'open"))
    assert measured("ipynb", text).doubt == "cell 2, line 2: a string is never closed"


def test_a_notebook_is_read_in_its_kernels_language(measured):
    text = notebook(("code", "total <- function(a) {\n  if (a) 1 else 2\n}"), language="R")
    assert [(row.name, row.counts[0]) for row in measured("ipynb", text).functions] == [
        ("total", 2)
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"cells": [', "bad JSON at line 1"),
        ("[]", "cells are missing"),
        ('{"cells": [{"cell_type": "code", "source": [1]}]}', "malformed"),
        (notebook(language="julia"), "a notebook in julia"),
    ],
)
def test_what_is_no_notebook_of_ours_is_refused(measured, text, reason):
    with pytest.raises(UnmeasurableError, match=reason):
        measured("ipynb", text)


@pytest.mark.parametrize("suffix", ["vue", "svelte"])
def test_a_components_scripts_keep_their_lines(measured, suffix):
    text = (
        "<template><p>it's { here</p></template>\n"
        "<!-- <script>function old() {}</script> -->\n"
        '<script src="a.js" />\n'
        "<script>function first() {}</script>\n"
        '<script setup\n lang="ts" generic="T extends Map<A, B>">\n'
        "function total(a: T): number {\n  return a ? 1 : 2\n}\n"
        "</script>\n<style>p { color: red }</style>\n"
    )
    measurement = measured(suffix, text)
    rows = [
        (row.name, row.start_line, row.end_line, row.counts[0]) for row in measurement.functions
    ]
    assert (rows, measurement.doubt) == ([("first", 4, 4, 1), ("total", 7, 9, 2)], None)
