"""Which language a file is in, by its name or by what it holds."""

import pytest

from defectscan.metrics.languages import language_of, language_of_file


@pytest.mark.parametrize(
    ("first_line", "name"),
    [
        (b"#!/usr/bin/env python3\n", "Python"),
        (b"\xef\xbb\xbf#! /usr/local/bin/python3.12 -u\r\n", "Python"),
        (b"#!/usr/bin/env -S uv run --script\n", "Python"),
        (b"#!/usr/bin/env -S NODE_ENV=test node --harmony\n", "JavaScript"),
        (b"#!/usr/bin/env -S npx tsx\n", "TypeScript"),
        (b"#!/usr/bin/ruby -w\n", "Ruby"),
        (b"#!/bin/sh\n", "Shell"),
    ],
)
@pytest.mark.parametrize("path", ["bin/deploy", "v1.2/deploy", "index.cgi", "tool-1.2"])
def test_a_script_is_known_by_its_first_line(path, first_line, name):
    assert language_of_file(path, lambda: first_line).name == name


def test_a_script_of_an_unknown_program_is_source_that_cannot_be_read():
    assert not language_of_file("report", lambda: b"#!/usr/bin/awk -f\n").readable


def test_a_file_with_no_suffix_and_no_such_line_is_no_source():
    assert language_of_file("LICENSE", lambda: b"MIT License\n#!/bin/sh") is None


@pytest.mark.parametrize("path", ["a.py", "logo.png", ".gitignore"])
def test_a_file_with_a_telling_name_is_not_read(path):
    assert language_of_file(path, pytest.fail) == language_of(path)


@pytest.mark.parametrize("path", ["show.html.erb", "a.blade.php", "Index.cshtml", "page.jsp"])
def test_a_template_is_source_that_cannot_be_read(path):
    assert not language_of(path).readable
