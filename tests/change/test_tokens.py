"""What counts as the same code."""

import json
import random
import re
from pathlib import Path

import pytest

from defectscan.change.tokens import is_same_code, on_lines, read_tokens
from defectscan.metrics.languages import language_of


def tokens(suffix, text):
    return read_tokens(text.encode(), language_of(f"a.{suffix}"))


SAME = [
    ("rb", "f <<~E\n  a\nE", "f <<~E\n    a\n  E"),
    ("php", "<?php f(<<<E\n a\n E);", "<?php f(<<<E\n   a\n   E);"),
    ("sh", "if a; then b 1; fi # one", "if a\nthen\n  b \\\n    1\nfi"),
    ("sh", "cat <<-E\n\ta\n\tE", "cat <<-E\n\t\ta\nE"),
    ("swift", 'let x = """\n   a\n\n  """', 'let x = """\n     a\n\n    """'),
    ("swift", "f(a); g(b)", "f(\n  a\n)\ng(b)"),
    ("dart", "var x = f('a', 1);", 'var x = f(\n  "a",\n  1,\n);'),
    ("dart", "var x = 'a$b' r'c';", "var x = 'a$b' // why\n    r'c';"),
    ("dart", "var x = 'a\"' '''b'c''' 'd';", "var x = 'a\"'\n'''b'c'''\n'd';"),
    ("scala", "def f = g { x => a; b }", "def f = g { x =>\n  a\n  b\n}"),
    ("scala", 'val x = """a\n |b""".stripMargin', 'val x =\n  """a\n    |b""".stripMargin'),
    ("scala", "def f = g(1)", "def f =\n  g(1)\nend f"),
    ("py", 'def f():\n    """One."""\n    x = 1\n', "def f():\n  '''Two.'''\n  x = 1  # why\n"),
    ("py", "x = 'it\\'s'", 'x = u"it\'s"'),
    ("py", "f(a, b)", "f(\n    a,\n    b,\n)"),
    ("py", "f(a)", "f(\n    a,\n)"),
    ("py", "x = a + b", "x = (\n    a\n    + b\n)"),
    ("py", "x = a + \\\n    b", "x = a + b"),
    ("py", "x = {1: a + b}", "x = {\n    1: (\n        a + b\n    ),\n}"),
    ("py", "from a import b", "from a import (\n    b,\n)"),
    ("py", "if a: b; c", "if (a):\n    b\n    c;"),
    ("py", 'x = ("a"\n  "b")', 'x = "ab"'),
    ("py", "x = f'{a+b:.2f}'", 'x = f"{a + b:.2f}"'),
    ("py", "x = 0XFF", "x = 0xff"),
    ("js", "const f = a => g('x', [1])", 'const f = (a) =>\n  g("x", [\n    1,\n  ]);'),
    ("jsx", "f(<p>one two</p>)", "f(\n  <p>\n    one\n    two\n  </p>,\n)"),
    ("c", "#define A 1 // one\nint x;", "#  define A \\\n  1 /* two */\nint x;"),
    ("rb", "puts 'a'", 'puts "a" # b'),
    ("java", 'class A { String s = """\n  a\n  """; }', 'class A {\nString s = """\n a\n """; }'),
    ("rs", "fn f() { g::<u8>(a) }", "fn f() {\n    g::<u8>(\n        a,\n    )\n}"),
    ("go", "package a\nfunc f() { a(); b() }", "package a\nfunc f() {\n\ta()\n\tb()\n}"),
    ("rs", "fn f() { match a { B => {} _ => d } }", "fn f() { match a { B => {}, _ => d } }"),
    ("rs", "fn f<T>() where T: A {}", "fn f<T>()\nwhere\n    T: A,\n{\n}"),
    ("ts", "type A = 'a' | 'b'", "type A =\n  | 'a'\n  | 'b';"),
    ("py", "for a in (b, c):\n  (d, e) = a", "for a in b, c:\n  d, e = a"),
    ("vue", "<template>\n<p a='b'/>\n</template>", '<template>\n<p\n  a="b" />\n</template>'),
    ("c", "#define A(x) x", "#  define  A( x ) \\\n  x"),
    ("c", "#define A (x)", "#define A \\\n  (x)"),
    (
        "go",
        "package a\nfunc f() { if a { return }; *p = b }",
        "package a\nfunc f() {\nif a {\nreturn\n}\n*p = b\n}",
    ),
    ("go", "package a\nvar x = T{a, b - c, d}", "package a\nvar x = T{\na,\nb -\nc,\nd,\n}"),
    ("go", "package a\nvar x = T{a}", "package a\nvar x = T{\na,\n}"),
    ("kt", "fun f() { if (a) (b).c() else return }", "fun f() {\nif (a)\n(b).c()\nelse\nreturn\n}"),
    ("kt", "val x = f(a - b) + c to (d)", "val x = f(\na\n- b\n) +\nc to\n(d)"),
    ("kt", "val x = a + b", "val x = (\na\n+ b\n)"),
    ("kt", "fun f() { a { return@a }; -b }", "fun f() {\na {\nreturn@a\n}\n-b\n}"),
    ("rb", "a.b.c { |d| d }", "a\n  .b\n  .c { |d|\n  d\n}"),
    ("rb", "a # See C:\\\n(b)", "a\n(b)"),
    ("rb", "puts a, b", "puts \\\n  a,\n  b"),
    ("rb", "if a then [b] else c end; d; e", "if a\n  [b]\nelse\n  c\nend\nd\ne"),
    ("rb", 'x = f({ a: b }, %w[c d], "#{e}")', 'x = f(\n{\na: b,\n},\n%w[\nc\nd\n],\n"#{e}"\n)'),
    (
        "scala",
        "def f(a: A)(b: B)(c: C) = a orElse (b, c)",
        "def f(a: A)\n (b: B)\n (c: C) =\n a orElse\n (b, c)",
    ),
    ("scala", "def f = g(a)(b)(c) ++ (d)", "def f =\n g(a)\n  (b)\n  (c) ++\n  (d)"),
    ("rb", "class A def f() [a] end end", "class A\ndef f()\n[a]\nend\nend"),
    ("scala", "def f = if (a) (b, c) else d", "def f =\n if (a)\n  (b, c)\n else d"),
    ("swift", "func f() { return a - b }", "func f() {\nreturn\na\n- b\n}"),
    ("swift", "func f() { a = b; (c, d) = e }", "func f() {\na = b\n(c, d) = e\n}"),
]
DIFFERENT = [
    ("c", "#define A (x)", "#define A(x)"),
    ("cpp", "#define A/**/(x) x", "#define A(x) x"),
    ("py", "x = a in (b, c)", "x = a in b, c"),
    ("py", "x = lambda: (a, b)", "x = lambda: a, b"),
    ("py", "#!/usr/bin/python2\nf()", "#!/usr/bin/python3\nf()"),
    ("js", "const f = () => ({})", "const f = () => {}"),
    ("go", "//go:build linux\npackage a", "//go:build darwin\npackage a"),
    ("cs", 'var s = $"{a:N2}";', 'var s = $"{a:N3}";'),
    ("cs", 'var s = @"a\n b";', 'var s = @"a\n  b";'),
    ("cs", "int[,] a;", "int[] a;"),
    ("rb", 'f "a\n b"', 'f "a\n  b"'),
    ("vue", "<template>\nhttp://a\n</template>", "<template>\nhttp://b\n</template>"),
    ("sh", 'f "a" "b"', 'f "ab"'),
    ("sh", "f '$a'", 'f "$a"'),
    ("sh", 'f "$a"', "f $a"),
    ("sh", "a b", "a\nb"),
    ("sh", "#!/bin/sh\nf", "#!/bin/bash\nf"),
    ("sh", "#!/bin/sh\nf", "#!/bin/sh -e\nf"),
    ("sh", "x=(a)", "x=a"),
    ("sh", "x= a", "x=a"),
    ("sh", "f 10M", "f 10m"),
    ("sh", "f 2>a", "f 2 >a"),
    ("sh", "f ${a#b}", "f ${a#c}"),
    ("sh", "cat <<E\n# a\nE", "cat <<E\n# b\nE"),
    ("sh", "cat <<E\na:\n b\nE", "cat <<E\na:\nb\nE"),
    ("sh", "cat <<E\n$a\nE", "cat <<'E'\n$a\nE"),
    ("swift", "#if os(iOS)\nf()\n#endif", "#if os(tvOS)\nf()\n#endif"),
    ("swift", 'let x = """\n  a\n  """', 'let x = """\n    a\n  """'),
    ("swift", "let x = try? f()", "let x = try! f()"),
    ("dart", "var x = 'a' 'b';", "var x = 'a' ' b';"),
    ("scala", 'val x = """a\n |b"""', 'val x = """a\n | b"""'),
    ("dart", "var x = '$a';", "var x = r'$a';"),
    ("scala", "def f =\n if a then\n  b\n  c", "def f =\n if a then\n  b\n c"),
    ("py", 'q = """\n  a\n"""', 'q = """\n  b\n"""'),
    ("py", 'q = """\n  a\n"""', 'q = """\n    a\n"""'),
    ("py", 'q = """\n# a\n"""', 'q = """\n# b\n"""'),
    ("py", "if a:\n    b\n    c\n", "if a:\n    b\nc\n"),
    ("py", "x = (1,)", "x = (1)"),
    ("py", "f((a,))", "f((a))"),
    ("py", "f((a, b))", "f(a, b)"),
    ("py", "x = t[1,]", "x = t[1]"),
    ("py", "assert (a, b)", "assert a, b"),
    ("py", "x = a\n- b", "x = (a\n- b)"),
    ("py", "x = [(a for a in b)]", "x = [a for a in b]"),
    ("py", "x = (a + b) * c", "x = a + b * c"),
    ("py", 'x = "a"', 'x = b"a"'),
    ("py", 'x = "\\n"', 'x = r"\\n"'),
    ("py", 'x = f"{a:.2f}"', 'x = f"{a:.3f}"'),
    ("py", 'x = f"{a}"', 'x = f"{a!r}"'),
    ("py", 'x = ["a" "b"]', 'x = ["a", "b"]'),
    ("c", "#define A 1\n", "#define A 2\n"),
    ("c", "void f() {\n#ifdef A\ng();\n#endif\n}", "void f() {\n#ifndef A\ng();\n#endif\n}"),
    ("c", "char *x = 'a';", 'char *x = "a";'),
    ("c", "void f() { if (a); g(); }", "void f() { if (a) g(); }"),
    ("cs", "#if A\nclass B {}\n#endif", "#if C\nclass B {}\n#endif"),
    ("rb", "puts 'a\\n'", 'puts "a\\n"'),
    ("php", "<?php echo '$a';", '<?php echo "$a";'),
    ("js", "f(`\n// a\n`)", "f(`\n// b\n`)"),
    ("go", "package a\nvar q = `\n a`", "package a\nvar q = `\n\ta`"),
    ("vue", '<template>\n<p v-if="a"/>\n</template>', '<template>\n<p v-if="b"/>\n</template>'),
    ("lua", "x = 1", "x = 2"),
]


@pytest.mark.parametrize(("suffix", "old", "new"), SAME)
def test_comments_and_a_formatters_work_are_no_change(suffix, old, new):
    assert tokens(suffix, old)
    assert is_same_code(tokens(suffix, old), tokens(suffix, new))


@pytest.mark.parametrize(("suffix", "old", "new"), DIFFERENT)
def test_what_changes_the_meaning_is_a_change(suffix, old, new):
    assert not is_same_code(tokens(suffix, old), tokens(suffix, new))


BODIES = {
    "go": "package a\nfunc f() {\n%s\n}",
    "kt": "fun f() {\n%s\n}",
    "kts": "%s",
    "rb": "def f\n%s\nend",
    "js": "function f() {\n%s\n}",
    "swift": "func f() {\n%s\n}",
    "scala": "def f = {\n%s\n}",
}
# By each language's rules, a line break at the bar ends the statement, and a space does not.
BREAKS = {
    "go": ["return|x", "break|a", "a = b|(c).d()", "a = b|*c", "type T struct {\nA|B\n}"],
    "kt": ["return|x", "return@a|x", "a = b|(c)", "a = b()|- c", "a = b|[c]", "g { a|++ b }"],
    "kts": ["a = 1|+ b"],
    "rb": ["return|x", "next|1", "yield|x", "puts|x", "a.b|:c", "a = @b|- c", "a(1)|{ b }"],
    "js": ["return|x", "break|a", "a|++ b"],
    "swift": ["a = b|(c)", "a = b()|[c]"],
    "scala": ["return|x"],
}


@pytest.mark.parametrize(("suffix", "code"), [(s, code) for s in BREAKS for code in BREAKS[s]])
def test_a_line_break_that_ends_a_statement_is_code_and_equals_a_semicolon(suffix, code):
    joined, broken, parted = (
        tokens(suffix, BODIES[suffix] % code.replace("|", gap)) for gap in (" ", "\n", "; ")
    )
    assert not is_same_code(joined, broken)
    assert is_same_code(broken, parted)


@pytest.mark.parametrize(
    ("suffix", "old", "new", "lines"),
    [
        ("c", "#define A(x) x\n", "#define A (x) x\n", 2),
        ("go", BODIES["go"] % "return g()", BODIES["go"] % "return\ng()", 3),
        ("rb", BODIES["rb"] % "a = b", BODIES["rb"] % "a = b\nc", 1),
    ],
)
def test_a_review_counts_the_lines_whose_meaning_changed(repo, suffix, old, new, lines):
    repo.commit("Start", {f"a.{suffix}": old})
    repo.write({f"a.{suffix}": new})
    assert repo.run("review", "--worktree", "--format", "json").json["lines_changed"] == lines


@pytest.mark.parametrize(
    ("suffix", "text", "lines"),
    [
        ("py", "from a import (\n  b,\n  c)\npackage = 1\ndef f():\n  import d\n", {1, 2, 3}),
        ("c", "#include <a.h>\n#define B 1\nint use;\n", {1}),
        ("go", 'package a\nimport (\n"b"\n)\nvar c = 1\n', {1, 2, 3, 4}),
        ("java", "package a;\nimport static b.C;\nclass D {}\n", {1, 2}),
        ("kt", "import a.B\nval c = 1\n", {1}),
        ("rs", "pub use a::{\n  b,\n};\nconst C: u8 = 1;\n", {1, 2, 3}),
        ("cs", "using A;\nclass B {\nvoid C() {\nusing D e = f;\n}\n}\n", {1}),
        ("js", "import a from 'a'\nconst b = require('b')\nuse(b)\n", {1, 2}),
        ("rb", "require 'a'\nuse B\n", {1}),
        ("php", "<?php\nuse A;\nclass B {\nuse C;\n}\n", {2}),
    ],
)
def test_imports_are_told_from_code(suffix, text, lines):
    assert {token.line for token in tokens(suffix, text) if token.is_import} == lines


def test_a_token_has_its_line_kind_and_function():
    found = tokens("py", 'def f():\n    # why\n    return run("""a\n    b""", 2)\n')
    assert [(t.text, t.kind, t.function) for t in on_lines(found, 2, 3)] == [
        ("return", "other", 0),
        ("run", "name", 0),
        ("(", "other", 0),
        ('"a', "string", 0),
    ]
    assert on_lines(found, 4, 4)[0].kind == "string"


def test_a_notebooks_tokens_are_on_the_lines_of_its_file():
    text = json.dumps({"cells": [{"cell_type": "code", "source": ["a = 1\n", "b = 2"]}]}, indent=1)
    [line] = [token.line for token in tokens("ipynb", text) if token.text == "b"]
    assert "b = 2" in text.split("\n")[line - 1]


@pytest.mark.parametrize("name", "modern.swift modern.dart modern.scala modern.sh traps.sh".split())
def test_a_change_to_any_word_outside_the_comments_is_seen(name):
    sample = Path(__file__).parents[1] / "metrics/cases/kinds" / name
    suffix, text = sample.suffix[1:], sample.read_text(encoding="utf-8")
    # Scala's `end band` only repeats what the indentation says.
    text = re.sub(r"(?m)(//|# |#!|^/\*|^  end ).*", "", text)
    before = tokens(suffix, text)
    for word in random.Random(name).sample(list(re.finditer(r"\w+", text)), 60):
        changed = f"{text[: word.end()]}z{text[word.end() :]}"
        assert not is_same_code(before, tokens(suffix, changed)), word
