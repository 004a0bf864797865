import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.errors import UserError
from defectscan.spreadsheet import Row, guard_cell, parse_sheet, read_label, read_text, unguard_cell


def read_sheet(path, is_header, wanted):
    return parse_sheet(read_text(path), str(path), is_header, wanted)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sheet(path, lambda cells: "path" in cells, "'path'")

    return read


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_way_of_saving_gives_the_same_cells(read, delimiter, newline, encoding):
    lines = ["path|label", " café.c | yes ", "", "|", '"a,b;c.c"|no']
    sheet = read(newline.join(lines).replace("|", delimiter).encode(encoding))
    assert sheet.header == Row(1, ("path", "label"))
    assert sheet.rows == (Row(2, ("café.c", "yes")), Row(5, ("a,b;c.c", "no")))
    assert (sheet.delimiter, sheet.newline) == (delimiter, newline)


def test_the_lines_above_the_header_are_kept_as_they_stand(read):
    sheet = read("sep=|\r\nOur labels, March\r\n\r\npath|label\r\na.c|yes\r\n")
    assert sheet.preamble == ("sep=|", "Our labels, March", "")
    assert sheet.rows == (Row(5, ("a.c", "yes")),)


def test_a_title_that_could_be_a_header_loses_to_a_wider_row(read):
    assert read("path;;\npath;label;note\na.c;yes;\n").header.line == 2


def test_a_row_is_numbered_by_its_first_line(read):
    sheet = read('path,note\na.c,"two\nlines"\nb.c\n')
    assert sheet.rows == (Row(2, ("a.c", "two\nlines")), Row(4, ("b.c",)))
    assert sheet.rows[1].cell(1) == ""


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("path\na.c\ncafé.c\n".encode("cp1252"), "sheet.csv, line 3: .* Save it as UTF-8"),
        ("path\na.c\n".encode("utf-16-le"), "Save it as UTF-8"),
        ('path,label\na.c,no\n"b.c,yes\nc.c,no\n', "line 3: a cell does not end"),
        ("path\n" + "x" * 200_000, "line 2: a cell does not end"),
        ("\n \n", "is empty. Start it with a row that names 'path'"),
        ("a.c,yes\n", "has no header"),
    ],
    ids=["legacy", "utf-16", "open-quote", "huge-cell", "empty", "no-header"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as stream:
        stream.truncate(100 * 2**20 + 1)
    with pytest.raises(UserError, match="limit of 100 MiB"):
        read_sheet(tmp_path / "big.csv", bool, "anything")


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(UserError, match="Cannot read"):
        read_sheet(tmp_path, bool, "anything")


def test_label_words():
    assert {read_label(w) for w in ["1", "TRUE", "Yes", "y", "Buggy", " defective"]} == {True}
    assert {read_label(w) for w in ["0", "False", "NO", "N", "clean"]} == {False}
    assert {read_label(w) for w in ["", "maybe", "2", "-1"]} == {None}


@pytest.mark.parametrize("formula", ["=1+1", "+x", "-x", "@SUM(A1)", "\tx", " =x"])
def test_a_formula_is_guarded(formula):
    assert guard_cell(formula) == "'" + formula


@pytest.mark.parametrize("text", ["src/a.c", "operator=", "'quoted'", ""])
def test_other_text_is_left_alone(text):
    assert guard_cell(text) == unguard_cell(text) == text


@settings(derandomize=True, deadline=None)
@given(st.text("'=+-@ \ta"))
def test_guarding_can_be_undone(text):
    assert unguard_cell(guard_cell(text)) == text


@settings(derandomize=True, deadline=None)
@given(
    rows=st.lists(st.tuples(*[st.text('a,;\t"\n é').map("<{}>".format)] * 2), max_size=4),
    delimiter=st.sampled_from(",;\t"),
)
def test_what_the_standard_library_writes_is_read_back(tmp_path_factory, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("path", "note"), *rows])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(text.getvalue().encode())
    sheet = read_sheet(path, lambda cells: "path" in cells, "'path'")
    assert [row.cells for row in sheet.rows] == rows
