"""Encodings and line ends move nothing. Comments and layout move only the counts of lines."""

import random
import re
from pathlib import Path

import pytest

from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure, measure_in_detail

CASES = Path(__file__).with_name("cases")
FILES = sorted(path for path in CASES.rglob("*") if language_of(path.name))
COMMENTS = ("if (a) {", "it's", '"', "GENERATED CODE", "lizard forgives", "} end", "def f(): `")

# Each `~` is a place where the language allows a line break, and each space may be any blank.
SOURCES = {
    "c": "int ~ t ( ~ int a , ~ int b ) ~ { ~ if ( a ~ && ~ b ) ~ { ~ f ( ~ a ) ; ~ } ~ else ~ "
    "g ( ) ; ~ while ( a ) ~ if ( b ) ~ break ; ~ return a ~ ? 1 ~ : 2 ; ~ }",
    "cpp": "struct A ~ { ~ A ( T && a ) ~ : ~ b { a } ~ { ~ for ( auto && x ~ : a ) ~ "
    "f < T > ( ~ x || b ) ; ~ } ~ } ;",
    "java": "class A ~ { ~ @Override ~ public ~ int ~ t ( ) ~ throws E ~ { ~ switch ( a ) ~ { ~ "
    "case 1 : ~ case 2 : ~ f ( ) ; ~ break ; ~ } ~ return a ~ . b ( ~ x -> ~ x && c ) ; ~ } ~ }",
    "cs": "class A ~ { ~ int T ( ~ int? a ) ~ { ~ foreach ( var x in a ) ~ if ( x ~ ?? b ) ~ "
    "return 1 ; ~ return 2 ; ~ } ~ }",
    "ts": "function t ( ~ a : number ) ~ { ~ if ( a ) ~ { ~ return b ~ . map ( ( x ) => ~ x ~ "
    "|| 1 ) ; ~ } ~ }",
    "php": "<?php function t ( $a ) ~ { ~ if ( $a ~ && $b ) ~ { ~ f ( ~ $a ) ; ~ } ~ }",
    "rs": "fn t ( ~ a : u8 ) ~ -> u8 ~ { ~ match a ~ { ~ 1 ~ => f ( ) , ~ _ => 2 ~ } ~ }",
    "go": "func t ( ~ a int ) { ~ x := a && ~ b \n for x { ~ if a { ~ f ( ~ a ) ~ } else { ~ "
    "break ~ } ~ } ~ }",
    "kt": "fun t ( ~ a : Int ) = ~ if ( a ~ && b ) ~ f ( a ) ~ . g { ~ it ~ ?: 1 ~ } ~ else ~ 2",
    "swift": "func t ( ~ a : Int ) { ~ if a ~ && b { ~ f ( ~ a ) ~ .g { ~ $0 ~ ?? 1 ~ } ~ } ~ }",
    "dart": "int ~ t ( ~ int? a ) ~ { ~ if ( a ~ && b ) ~ f ( ~ a ) ~ ..g ( ) ; ~ } ~",
    "scala": "def t ( ~ a : Int ) = ~ if ( a && ~ b ) f ( ~ a ) else g { ~ 1 ~ }",
    "sh": "t () ~ { ~ if ~ a && ~ b | ~ c \n then ~ f $( ~ g ) \n fi \n }",
    "rb": "def t( ~ a , ~ b ) \n f( ~ a ) if a && ~ b \n a ~ .each { |x| ~ next ~ } \n end",
    "py": "def t ( ~ a , ~ b ~ ) : return f ( ~ a ~ if a ~ and b ~ else [ x ~ for x in b ] ~ )",
}


def essence(text, name):
    """All that layout must leave alone."""
    detail = measure_in_detail(text.encode(), language_of(name))
    assert detail.measurement.doubt is None
    rows = [(f.name, f.counts[:3], f.counts[7:], f.digest) for f in detail.measurement.functions]
    return sorted(zip(rows, detail.tokens, strict=True)), detail.measurement.vocabulary


@pytest.mark.parametrize("suffix", SOURCES)
def test_comments_and_layout_move_only_the_counts_of_lines(suffix):
    chance = random.Random(suffix)
    mark = "#" if suffix in ("py", "rb", "sh") else "//"

    def respace(gap):
        if gap[0] == " ":
            inline = f" /* {chance.choice(COMMENTS)} */ " if mark == "//" else " "
            return chance.choice((" ", "\t", "   ", inline))
        blank_lines = "\n" if suffix == "rb" else "\n\n\t"
        return chance.choice((" ", "\n", blank_lines, f" {mark} {chance.choice(COMMENTS)}\n"))

    plain = essence(SOURCES[suffix].replace("~", ""), f"a.{suffix}")
    assert plain[0]
    for _ in range(60):
        text = re.sub(" ~ | ", respace, SOURCES[suffix])
        assert essence(text, f"a.{suffix}") == plain, text


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_file_measures_the_same_however_it_is_saved(path):
    text, language = path.read_text(encoding="utf-8"), language_of(path.name)
    mark = {".py": b"#", ".rb": b"#", ".sh": b"#", ".lua": b"--"}.get(path.suffix, b"//")
    forms = [
        text.replace("\n", "\r\n").encode(),
        text.replace("\n", "\r").encode(),
        re.sub(r"(?m)^(?:    )+", lambda indent: "\t" * (len(indent[0]) // 4), text).encode(),
        text.encode("utf-8-sig"),
        ("\ufeff" + text).encode("utf-16-le"),
        ("\ufeff" + text).encode("utf-16-be"),
        text.encode() + mark + " Grüße, ½\n".encode("latin-1"),
    ]
    plain = measure(text.encode(), language)
    assert [measure(form, language) for form in forms] == [plain] * len(forms)


@pytest.mark.parametrize(
    ("suffix", "before", "after"),
    [
        (
            "py",
            "def t(a):\n  if a: x = 'a'; f(a, 1)\n  return a or b",
            'def t(a):\n    """Why."""\n    if a:\n        x = "a"\n        f(\n a,\n 1,\n)\n'
            "    return (\n a\n or b\n)",
        ),
        (
            "jsx",
            "const t = a => { f('a', 1)\n return <b>one two</b> }",
            'const t = (a) => {\n f(\n"a",\n1,\n);\n return (\n<b>\n one\n two\n</b>\n);\n};',
        ),
        ("sh", "t() { if a; then b 1; fi; }", "t()\n{\n if a\n then\n  b \\\n 1\n fi\n}"),
        (
            "scala",
            "def t = { a(); b match { case 1 => c } }",
            "def t =\n a()\n b match\n  case 1 => c",
        ),
        ("dart", "t() => f('a', 1);", 't() => f(\n  "a",\n  1,\n);'),
        ("rb", "def t(a); if a then f('a') end; end", 'def t(a)\n if a\n f(\n"a",\n)\n end\nend'),
    ],
)
def test_what_a_formatter_adds_moves_nothing(suffix, before, after):
    assert essence(before, f"a.{suffix}") == essence(after, f"a.{suffix}")


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", "def t(a):\n if a:\n  f()\n%s g()\n"),
        ("scala", "def t =\n if a then\n  f()\n%s g()\n"),
        ("scala", "def t =\n if a then\n  if b then f()\n%s else g()\n"),
    ],
)
def test_moving_a_statement_into_a_block_moves_the_digest(measured, suffix, text):
    outside, inside = (measured(suffix, text % indent).functions[0] for indent in ("", " "))
    assert outside.digest != inside.digest


def test_a_letter_that_ends_in_a_backslashs_byte_does_not_continue_a_comment():
    text = "#define A 1 // 表\nint t(int a) { // 表\n  return a ? 1 : 2;\n}\n"
    legacy, modern = (measure(text.encode(name), language_of("a.c")) for name in ("sjis", "utf-8"))
    assert legacy == modern


def test_a_lone_backslash_leaves_the_indentation_to_the_next_line(counts):
    assert counts("py", "def t(a):\n\\\n    return a or 1\n").cyclomatic_complexity == 2
