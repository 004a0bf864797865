import csv
import io
import json
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from defectscan.report.formats.machine import render_csv, render_json
from defectscan.report.formats.terminal import Screen, plain, render
from defectscan.report.formats.text import markdown_code, printable

ANY_TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from("\x1b\r\n\x9b\udcff"))
MARKUP = st.text("`|\\*_<>[]()!@#&;a ", min_size=1).filter(str.strip)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("größe/名前.py", "größe/名前.py"),
        ("a\x1b[31mb", r"a\x1b[31mb"),
        ("two\nlines", r"two\nlines"),
        ("caf\udce9.py", r"caf\xe9.py"),
        ("left\u202eright", r"left\u202eright"),
    ],
)
def test_what_a_terminal_would_obey_is_spelled_out(text, shown):
    assert printable(text) == shown


@given(ANY_TEXT)
def test_any_text_becomes_one_line_without_controls(text):
    categories = {unicodedata.category(character) for character in printable(text)}
    assert not categories & {"Cc", "Cs", "Zl", "Zp"}


def test_richs_markup_and_emoji_codes_stay_text():
    name = "[bold]x[/bold] [link=a] :smile: [/]"
    assert render(Screen(), plain(name), name) == f"{name}\n{name}\n"


@given(MARKUP)
@example(" ; ")
def test_markdown_in_a_tables_cell_stays_one_piece_of_code(text):
    tokens = MarkdownIt().enable("table").parse(f"| a | b |\n|-|-|\n| {markdown_code(text)} | c |")
    cell, after = [token for token in tokens if token.type == "inline"][2:]
    assert [(child.type, child.content) for child in cell.children] == [
        ("code_inline", printable(text))
    ]
    assert after.content == "c"


@given(ANY_TEXT)
def test_a_cell_stays_one_cell_and_is_never_a_formula(text):
    written = render_csv(["a", "b"], [[text, -1]]).encode().decode()
    _, (cell, number) = csv.reader(io.StringIO(written, newline=""))
    assert not cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    assert number == "-1"


def test_json_gives_back_any_name():
    name = 'a"\\\n\x1b\udcff名'
    assert json.loads(render_json({"path": name}).encode("ascii")) == {"schema": 1, "path": name}
