"""Which language a file is in, by its name or by what it holds."""

import pytest

from defectscan.errors import UnmeasurableError
from defectscan.metrics.languages import language_of, language_of_file
from defectscan.metrics.measure import measure
from defectscan.metrics.registry import LANGUAGES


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
    assert not language_of_file("report", lambda: b"#!/usr/bin/sed -f\n").readable


def test_a_file_with_no_suffix_and_no_such_line_is_no_source():
    assert language_of_file("LICENSE", lambda: b"MIT License\n#!/bin/sh") is None


@pytest.mark.parametrize("path", ["a.py", "logo.png", ".gitignore"])
def test_a_file_with_a_telling_name_is_not_read(path):
    assert language_of_file(path, pytest.fail) == language_of(path)


@pytest.mark.parametrize(
    "suffix",
    "html.erb blade.php cshtml jsp json.jbuilder mustache ftl vm tmpl tpl templ Rmd bat sv".split(),
)
def test_a_template_or_a_language_without_a_reader_is_source_that_cannot_be_read(suffix):
    assert not language_of(f"show.{suffix}").readable


@pytest.mark.parametrize(
    ("path", "text", "other"),
    [
        ("de.ts", '\ufeff<?xml version="1.0"?>\n<TS/>', "XML"),
        ("de.ts", '<!DOCTYPE TS><TS version="2.1"></TS>', "XML"),
        ("tiles.tsx", '<tileset name="a"></tileset>', "XML"),
        ("fit.m", "% Fit a line\nfunction y = fit(x)\nend", "MATLAB"),
        ("family.pl", "parent(a, b).\nancestor(X, Y) :- parent(X, Y).", "Prolog"),
        ("light.fs", "#version 330\nvoid main() {}", "GLSL"),
        ("a.hh", "<?hh\nfunction f(): void {}", "Hack"),
    ],
)
def test_another_language_under_a_known_suffix_is_refused_by_name(path, text, other):
    with pytest.raises(UnmeasurableError, match=f"it holds {other}"):
        measure(text.encode(), language_of(path))


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("ts", "<TS>a;\nconst b = `\n<?xml version='1.0'?>`"),
        ("php", "<!DOCTYPE html>\n<?php f(); ?>"),
        ("m", '#import "A.h"\nint f() { return a\n % b; }'),
        ("pl", "use strict;\nprint <<END;\na :- b.\nEND\n"),
    ],
)
def test_a_language_that_resembles_another_is_still_measured(measured, suffix, text):
    assert measured(suffix, text).lines > 1


@pytest.mark.parametrize("suffix", "py c java go kt js ts rs cs rb php lua swift".split())
@pytest.mark.parametrize("code", ["größe = 1", 'a = "größe"', "f(maß)"])
def test_a_name_or_string_that_decoding_damaged_is_reported(suffix, code):
    text = f"{'<?php' if suffix == 'php' else ''}\n{code}\n"
    doubt = measure(text.encode("latin-1"), language_of(f"a.{suffix}")).doubt
    assert doubt.startswith("line 2: a name or a string is not UTF-8")


def test_a_replacement_character_that_was_typed_is_no_damage(measured):
    assert measured("py", "a = '\ufffd'").doubt is None


@pytest.mark.parametrize("known", LANGUAGES, ids=lambda known: known.suffixes.split()[0])
def test_each_registered_language_is_found_by_its_suffixes_and_reads_an_empty_file(known):
    languages = {language_of(f"a.{suffix}") for suffix in known.suffixes.split()}
    assert {(each.name, each.dialect) for each in languages} == {(known.name, known.dialect)}
    if known.reader:
        assert measure(b"", languages.pop()).functions == ()
