"""Tangle is the same in every language. Each expected value is counted by hand."""

import json

import pytest

from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure_in_detail
from defectscan.records import Block

BRACES = {
    "dart": "void f() {\n%s\n}",
    "c": "void f() {\n%s\n}",
    "cpp": "void f() {\n%s\n}",
    "java": "class A { void f() {\n%s\n} }",
    "cs": "class A { void f() {\n%s\n} }",
    "js": "function f() {\n%s\n}",
    "ts": "function f() {\n%s\n}",
    "php": "<?php function f() {\n%s\n}",
}
OTHERS = {
    "go": "package p\nfunc f() {\n%s\n}",
    "rs": "fn f() {\n%s\n}",
    "kt": "fun f() {\n%s\n}",
    "rb": "def f\n%s\nend",
    "py": "def f():\n%s\n",
    "swift": "func f() {\n%s\n}",
    "sh": "f() {\n%s\n}",
    "lua": "function f()\n%s\nend",
    "scala": "def f() = {\n%s\n}",
}


def detail_of(suffix, text):
    detail = measure_in_detail(text.encode(), language_of(f"sample.{suffix}"))
    assert detail.measurement.doubt is None
    return detail


def tangle(suffix, body):
    detail = detail_of(suffix, (BRACES | OTHERS)[suffix] % body)
    (function,), (shape,) = detail.measurement.functions, detail.shapes
    assert sum(block.tangle for block in shape.blocks if not block.nesting) == function.tangle
    return function.tangle


def rows(row, count=30):
    return "".join(row.replace("N", str(number)) for number in range(count))


@pytest.mark.parametrize("suffix", BRACES)
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("g();", 0),
        (rows("if (a == N) g();\n"), 30),
        ("while (a) { if (b) { if (c) g(); } }", 6),
        ("if (a) g(); else if (b) g(); else\nif (c) { if (d) g(); } else g();", 5),
        ("if (a) g(); else { if (b) g(); }", 3),
        ("switch (a) {" + rows("case N: return g(N);\n") + "default: break; }", 1),
        ("switch (a) { case 1: if (b) g(); break; case 2: g(); }", 3),
        ("switch (a) { case 1: case 2: " + rows("g(N);") + "break; case 3: g(); }", 2),
        ("while (a) { if (b) { g(c ? 1 : 2); g(d\n? 1\n: 2); } }", 5),
        ("g(a ? (b ? 1 : 2) : 3);", 3),
        ("if (a && b && c) g();", 2),
        ("if (a && b || c) g();", 3),
        ("g(a || b); g(c && d);", 0),
        ("return a && b || c;", 1),
    ],
)
def test_languages_spelled_like_c_agree(suffix, body, expected):
    assert tangle(suffix, body) == expected


@pytest.mark.parametrize(
    ("suffix", "body"),
    [
        ("go", "switch a {\n" + rows("case N:\n g(N)\n") + "}"),
        ("go", "select {\n" + rows("case <-cN:\n g(N)\n") + "}"),
        ("rs", "match a {" + rows("N => g(N),\n") + "_ => h() }"),
        ("kt", "when (a) {\n" + rows("N -> g(N)\n") + "}"),
        ("rb", "case a\n" + rows("when N then g(N)\n") + "end"),
        ("rb", "case a\n" + rows("in [N] then g(N)\n") + "end"),
        ("py", " match a:\n" + rows("  case N: g(N)\n")),
        ("cs", "return a switch {" + rows("N => g(N),\n") + "_ => 0 };"),
        ("java", "return switch (a) {" + rows("case N -> g(N);\n") + "default -> 0; };"),
        ("php", "return match ($a) {" + rows("N => g(N),\n") + "};"),
        ("swift", " switch a {\n" + rows(" case N:\n  g(N)\n") + " }"),
        ("sh", "case $a in\n" + rows("N) g N ;;\n") + "esac"),
        ("scala", " a match {\n" + rows("  case N => g(N)\n") + " }"),
    ],
)
def test_a_table_of_cases_counts_one(suffix, body):
    assert tangle(suffix, body) == 1


@pytest.mark.parametrize(
    ("suffix", "body"),
    [
        ("go", "for a {\nif b {\ng()\n} else if c {\nif d {\ng()\n}\n}\n}"),
        ("rs", "while a { if b { g() } else if c { if d { g() } } }"),
        ("kt", "while (a) {\nif (b) g()\nelse if (c) {\nif (d) g()\n}\n}"),
        ("rb", "a.each do |b|\nif b\ng\nelsif c\ng if d\nend\nend"),
        ("py", " while a:\n  if b: g()\n  elif c:\n   if d: g()"),
        ("php", "while ($a) { if ($b) g(); elseif ($c) { if ($d) g(); } }"),
        (
            "lua",
            " while a do\n  if b then\n   g()\n  elseif c then\n   if d then g() end\n  end\n end",
        ),
        ("scala", " while (a)\n  if (b) g()\n  else if (c) { if (d) g() }"),
        ("scala", " while a do\n  if b then\n   g()\n  else if c then\n   if d then g()"),
        ("sh", "while a; do if b; then g; elif c; then if d; then g; fi; fi; done"),
        ("swift", " while a {\n  if b {\n   g()\n  } else if c {\n   if d { g() }\n  }\n }"),
    ],
)
def test_nesting_counts_and_else_if_does_not_nest(suffix, body):
    assert tangle(suffix, body) == 1 + 2 + 1 + 3


def test_python_asserts_are_free_and_comprehensions_cheap():
    assert tangle("py", rows(" assert aN\n")) == 0
    assert tangle("py", " if a:\n  return [b for b in a if b]") == 3
    assert tangle("py", " try: g()\n except A:\n  if a: g()\n else: g()") == 3


def test_blocks_say_where_the_tangle_is():
    text = "def f():\n if a:\n  g()\n for b in c:\n  if b:\n   g()\n  elif d:\n   g()\n"
    assert detail_of("py", text).shapes[0].blocks == (
        Block(2, 3, "if", 1, 0),
        Block(4, 8, "loop", 4, 0),
        Block(5, 8, "if", 3, 1),
    )


def test_a_notebooks_blocks_are_on_lines_of_its_file():
    cell = {"cell_type": "code", "source": ["def f():\n", " if a:\n", "  g()"]}
    text = json.dumps({"cells": [cell]}, indent=1)
    (block,) = detail_of("ipynb", text).shapes[0].blocks
    assert "if a" in text.split("\n")[block.start_line - 1]


def test_turning_a_callback_into_await_leaves_the_whole_as_it_was():
    before = detail_of("js", "function f() { if (a) {\ng().then(b => { if (b) h() }) } }")
    after = detail_of("js", "async function f() { if (a) { const b = await g(); if (b) h() } }")
    assert [function.tangle for function in before.measurement.functions] == [1, 1]
    assert [shape.parent for shape in before.shapes] == [None, 0]
    assert before.shapes[0].tangle_with_closures == after.shapes[0].tangle_with_closures == 3


def test_wrapping_a_body_in_an_if_adds_one_fork():
    body = rows("if (a == N) g();", 10)
    flat, wrapped = (
        detail_of("c", BRACES["c"] % text).measurement.functions[0]
        for text in (body, f"if (b) {{ {body} }}")
    )
    assert (flat.tangle, flat.forks, wrapped.tangle, wrapped.forks) == (10, 10, 21, 11)


@pytest.mark.parametrize(
    ("suffix", "start", "end"),
    [
        ("swift", "VStack(spacing: 8) { ForEach(items) { item in\n", "} }.padding()\n"),
        ("dart", "return Padding(child: Builder(builder: (context) {\n", "}));\n"),
    ],
)
def test_a_deep_but_plain_tree_of_views_is_no_tangle(suffix, start, end):
    assert tangle(suffix, start * 20 + end * 20) == 0
    # The views around it do not make a condition nested.
    assert tangle(suffix, start * 20 + "if (a) { g(); }\n" + end * 20) == 1
