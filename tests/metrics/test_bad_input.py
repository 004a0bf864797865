"""Damaged source is reported or refused. It never gives a traceback, and never looks safe."""

import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from defectscan.errors import UnmeasurableError
from defectscan.metrics.languages import language_of
from defectscan.metrics.limits import MAX_BYTES, Allowance
from defectscan.metrics.measure import READER_FAILED, measure, measure_in_detail

CASES = Path(__file__).with_name("cases")
SAMPLES = [path for path in sorted(CASES.rglob("*")) if language_of(path.name)]
SPLINTERS = [*"(){}[]<>\"'`\\#$@?:;,=\n\0é", "/*", "*/", '"""', "${", "\n#if 0\n", "\n#else\n"]

# A function's head, a block's start and end, and the function's end.
BLOCKS = {
    "c": ("void t() {\n", "if (a) {\n", "}\n", "}\n"),
    "cpp": ("void t() {\n", "if (a) {\n", "}\n", "}\n"),
    "java": ("class A { void t() {\n", "if (a) {\n", "}\n", "} }\n"),
    "cs": ("class A { void t() {\n", "if (a) {\n", "}\n", "} }\n"),
    "js": ("function t() {\n", "if (a) {\n", "}\n", "}\n"),
    "ts": ("function t() {\n", "if (a) {\n", "}\n", "}\n"),
    "php": ("<?php function t() {\n", "if ($a) {\n", "}\n", "}\n"),
    "go": ("func t() {\n", "if a {\n", "}\n", "}\n"),
    "rs": ("fn t() {\n", "if a {\n", "}\n", "}\n"),
    "kt": ("fun t() {\n", "if (a) {\n", "}\n", "}\n"),
    "swift": ("func t() {\n", "if a {\n", "}\n", "}\n"),
    "dart": ("void t() {\n", "if (a) {\n", "}\n", "}\n"),
    "scala": ("def t() = {\n", "if (a) {\n", "}\n", "}\n"),
    "sh": ("t() {\n", "if a; then\n", "fi\n", "}\n"),
    "rb": ("def t\n", "if a\n", "end\n", "end\n"),
}


def nested(suffix, depth):
    if suffix == "py":
        return (
            "def t():\n"
            + "".join(" " * n + "if a:\n" for n in range(1, depth + 1))
            + " " * 999
            + "b"
        )
    head, start, end, tail = BLOCKS[suffix]
    return head + start * depth + end * depth + tail


def damaged(text, chance):
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(chance.choice((1, 2, 5, 30))):
        at = chance.randrange(len(pieces) + 1)
        added = chance.choice(([], [chance.choice(SPLINTERS)], chance.choices(pieces or [""], k=3)))
        pieces[at : at + chance.choice((0, 1, 1, 4))] = added
    start = chance.choice((0, 0, 0, chance.randrange(len(pieces) + 1)))
    return "".join(pieces[start : chance.choice((None, None, chance.randrange(len(pieces) + 1)))])


def check_any_text(text, suffix):
    try:
        detail = measure_in_detail(text.encode(), language_of(f"a.{suffix}"))
    except UnmeasurableError as error:
        assert READER_FAILED not in str(error), text
        return
    for function in detail.measurement.functions:
        cyclomatic, essential, design = function.counts[:3]
        assert 1 <= essential <= cyclomatic and essential != 2 and 1 <= design <= cyclomatic
        assert 1 <= function.start_line <= function.end_line <= text.count("\n") + 1
        assert min(function.counts) >= 0 and function.name
        assert sum(function.counts[3:7]) <= function.end_line - function.start_line + 1


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_damage_gives_sound_counts_or_a_refusal(path):
    chance = random.Random(path.name)
    text = path.read_text(encoding="utf-8")
    for _ in range(40):
        check_any_text(damaged(text, chance), path.suffix[1:])


@pytest.mark.parametrize("suffix", [*BLOCKS, "py", "vue", "ipynb", "lua", "pl"])
def test_another_languages_text_gives_sound_counts_or_a_refusal(suffix):
    chance = random.Random(suffix)
    for path in SAMPLES:
        check_any_text(damaged(path.read_text(encoding="utf-8"), chance), suffix)


@pytest.mark.parametrize("suffix", BLOCKS)
@pytest.mark.parametrize("damage", ["block", "parenthesis", "string"])
def test_what_is_left_open_is_reported_and_its_code_still_weighs(measured, suffix, damage):
    head, start, end, tail = BLOCKS[suffix]
    opened = {"block": start, "parenthesis": "f(a;\n", "string": 'f("a);\n'}[damage]
    measurement = measured(suffix, head + (start + end) * 5 + opened + tail)
    assert re.match(r"line \d+: ", measurement.doubt)
    assert sum(row.counts.cyclomatic_complexity for row in measurement.functions) >= 5


def test_python_goes_on_after_a_bracket_left_open(measured):
    measurement = measured("py", "def a():\n    f(1\n\ndef b(c):\n    return c or 1\n")
    assert measurement.doubt == "line 2: a bracket is never closed"
    assert [(row.name, row.counts[0]) for row in measurement.functions] == [("a", 1), ("b", 2)]


@pytest.mark.parametrize("suffix", ["c", "cpp", "java", "go"])
def test_code_outside_any_function_is_reported(measured, suffix):
    measurement = measured(suffix, "if (a) { f(); }\nwhile (b) { if (c) { g(); } }\n")
    assert "outside any" in measurement.doubt
    assert measurement.functions[0].counts.cyclomatic_complexity > 2


@pytest.mark.parametrize("suffix", [*BLOCKS, "py"])
def test_nesting_is_measured_up_to_the_limit_and_refused_past_it(measured, suffix):
    assert measured(suffix, nested(suffix, 490)).functions[0].counts[0] == 491
    with pytest.raises(UnmeasurableError, match="nested more than 500"):
        measured(suffix, nested(suffix, 510))


@pytest.mark.parametrize("suffix", BLOCKS)
def test_a_long_chain_of_branches_is_not_nesting(counts, suffix):
    head, start, end, tail = BLOCKS[suffix]
    link = {"rb": "elsif a\n", "sh": "elif a; then\n"}.get(suffix, "} else " + start)
    assert counts(suffix, head + start + link * 2_000 + end + tail)[0] == 2_002


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        (b" " * (MAX_BYTES + 1), "a.c", "larger than 10 MiB"),
        ("int a;".encode("utf-16-le"), "a.c", "without a byte-order mark"),
        (random.Random(0).randbytes(4000), "video.ts", "binary"),
        (b"main = 1", "a.hs", "Haskell is not"),
        (b"/* a\n" * 50_000, "a.js", "too many syntax errors"),
    ],
    ids=["large", "no mark", "binary", "language", "open comments"],
)
def test_a_refusal_gives_its_reason(data, name, reason):
    with pytest.raises(UnmeasurableError, match=reason):
        measure(data, language_of(name))


def test_no_parser_is_imported_before_a_file_needs_it():
    program = (
        "import sys, defectscan.metrics.measure\n"
        "sys.exit(any(name.startswith(('lizard', 'radon', 'tree_sitter')) for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize(
    ("suffix", "text", "doubt"),
    [
        ("py", "def t(a)\n    return a\n", "line 1: 'def' has no colon"),
        ("py", "def t(a):\n    f()\n  g()\n", "line 3: the indentation fits no block"),
        ("py", "a = 1\n    return a\n", "line 2: the indentation fits no block"),
        ("py", "def t(a):\n    if a:\n", "line 2: a block has no body"),
        ("lua", "a = 1\nfunction t(a)\n if a then\n  f()\nend\n", "line 2: a function never ends"),
        ("c", "int a;\n#if 0\nint t() {}\n", "line 2: '#endif' is missing"),
        ("c", "int a;\nif (a) f();\n", "line 2: there is code outside any function"),
        ("java", "class A {\n if (a) f();\n}\n", "line 2: there is code outside any function"),
        ("go", "package a\nt(a int) {\n}\n", "line 2: there is code outside any function"),
        ("kt", "val a = 1\nif (a) f()\n", "line 2: there is code outside any function"),
        ("kts", "class A {\n for (a in b) f()\n}\n", "line 2: there is code outside any function"),
        ("rs", "use a;\nif a { f(); }\n", "line 2: there is code outside any function"),
        ("rb", "t(a)\n  f(a.end, end: 1)\nend\n", "line 3: 'end' closes nothing"),
        ("sh", "a\nif b; then c\n", "line 2: 'if' is never closed"),
        ("sh", "a\ndone\n", "line 2: 'done' closes nothing"),
        ("sh", "a\ncat <<END\nb\n END\n", "line 2: a here-document is never closed"),
        ("swift", "let a = 1\n/* b\nfunc c() {}\n", "line 2: a comment is never closed"),
        ("scala", "val a = 1\n/* b\ndef c = 1\n", "line 2: a comment is never closed"),
        ("js", "t(a) {\n  f();\n}\n", "line 1: a block follows what is no function's head"),
    ],
)
def test_a_function_whose_head_or_end_is_broken_is_reported(measured, suffix, text, doubt):
    assert measured(suffix, text).doubt == doubt


def test_an_interrupt_inside_the_parser_stays_an_interrupt(measured, monkeypatch):
    def interrupt(allowance):
        raise KeyboardInterrupt

    monkeypatch.setattr(Allowance, "is_spent", interrupt)
    with pytest.raises(KeyboardInterrupt):
        measured("js", "function t() {}")
