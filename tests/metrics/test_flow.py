"""v(g), ev(g) and iv(g) follow the same rules in every language."""

import ast
import inspect
from importlib import import_module

import pytest
from radon.visitors import ComplexityVisitor

WRAPPERS = {
    "c": "void t() { %s }",
    "cpp": "void t() { %s }",
    "java": "class A { void t() { %s } }",
    "cs": "class A { void t() { %s } }",
    "js": "function t() { %s }",
    "ts": "function t() { %s }",
    "php": "<?php function t() { %s }",
    "go": "func t() { %s }",
    "rs": "fn t() { %s }",
    "kt": "fun t() { %s }",
    "swift": "func t() { %s }",
    "dart": "void t() { %s }",
    "scala": "def t() = { %s }",
    "sh": "t() { %s; }",
    "rb": "def t\n%s\nend",
    "py": "def t():\n %s",
}
LIKE_C = ("c", "cpp", "java", "cs", "js", "ts", "php", "dart")

# The first four bodies in each language, and the values that they are defined to have.
DEFINED = [(3, 1, 1), (3, 3, 1), (2, 1, 2), (3, 3, 3)]
IN_C = [
    "for (;;) { if (a) x = 1; }",
    "while (c) { if (a) break; x = 1; }",
    "if (a) return; f();",
    "if (a && b) f();",
]
BODIES = dict.fromkeys(LIKE_C, IN_C) | {
    "php": [body.replace("x", "$x") for body in IN_C],
    "kt": ["for (i in s) { if (a) x++ }", *IN_C[1:]],
    "swift": [
        "for i in s { if a { x[i] = 1 } }",
        "while c { if a { break }; x = 1 }",
        "guard a else { return }; f()",
        "if a, b { f() }",
    ],
    # Scala has no `break`.
    "scala": ["for (i <- s) { if (a) x = 1 }", "while (c) { if (a) return; x = 1 }", *IN_C[2:]],
    "sh": [
        "for i in s; do if [ $a ]; then x=1; fi; done",
        "while [ $c ]; do if [ $a ]; then break; fi; x=1; done",
        "if [ $a ]; then return; fi; f",
        "if [[ $a && $b ]]; then f; fi",
    ],
    "go": [
        "for { if a { x++ } }",
        "for c { if a { break }; x++ }",
        "if a { return }; f()",
        "if a && b { f() }",
    ],
    "rs": [
        "for i in s { if a { x = 1; } }",
        "while c { if a { break; } x = 1; }",
        "if a { return; } f();",
        "if a && b { f(); }",
    ],
    "rb": [
        "for i in s do x = 1 if a end",
        "while c do break if a; x = 1 end",
        "return if a; f()",
        "f() if a && b",
    ],
    "py": [
        "for i in s:\n  if a: x = 1",
        "while c:\n  if a: break\n  x = 1",
        "if a: return\n f()",
        "if a and b: f()",
    ],
}


@pytest.mark.parametrize("suffix", WRAPPERS)
def test_the_defining_examples_hold(counts, suffix):
    assert [counts(suffix, WRAPPERS[suffix] % body)[:3] for body in BODIES[suffix]] == DEFINED


@pytest.mark.parametrize("suffix", LIKE_C)
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("switch (a) { case 1: case 2: f(); break; case 3: break; default: break; }", (4, 1, 3)),
        ("switch (a) { case 1: if (b) break; x = 1; break; }", (3, 3, 1)),
        ("while (a) { if (b) return; }", (3, 3, 1)),
        ("while (a) { if (b) continue; f(); }", (3, 3, 3)),
        ("if (a) x = 1; else if (b) f(); else x = 2;", (3, 1, 3)),
        ("if (f()) x = 1; if (b) g();", (3, 1, 2)),
        ("x = a ? f() : 1; x = b ? 1 : 2;", (3, 1, 2)),
        ("do { f(); } while (a);", (2, 1, 2)),
        ("if (c) x = 1; while (a) { if (b) { if (d) break; } if (e) x = 2; }", (6, 4, 1)),
    ],
)
def test_constructs_collapse_unless_a_jump_leaves_them(counts, suffix, body, expected):
    body = body.replace("x =", "$x =") if suffix == "php" else body
    assert counts(suffix, WRAPPERS[suffix] % body)[:3] == expected


def test_a_goto_is_unstructured(counts):
    assert counts("c", "void t() { if (a) goto out; if (b) goto out; x++; out: ; }")[:2] == (3, 3)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return f() if a else 1", (2, 1, 2)),
        ("return 1 if f() else 2", (2, 1, 1)),
        ("return [f(a) for a in b if a]", (3, 1, 3)),
        ("if a: pass\n elif b: pass\n elif c: f()", (4, 1, 4)),
        ("assert a and b, c or d", (2, 1, 1)),
    ],
)
def test_pythons_expressions_decide(counts, body, expected):
    assert counts("py", WRAPPERS["py"] % body)[:3] == expected


def test_python_has_one_complexity_whichever_version_it_is_written_in(counts):
    body = (
        "def t(a=1 if b else 2):\n"
        " class Local:\n  x = 1 if a else 2\n"
        " for i in a:\n  assert i or a\n else:\n  x = lambda: a and [j for j in a if j]\n"
        " try:\n  pass\n except* A:\n  pass\n else:\n  pass\n"
        " match a:\n  case 1 if a or b: pass\n  case _: pass\n"
    )
    assert counts("py", body)[0] == counts("py", body + " print 'old'\n")[0] == 11


@pytest.mark.parametrize(
    ("pattern", "branches"),
    [("_", 0), ("(other)", 0), ("int()", 1), ("(Point())", 1), ("None", 1), ("()", 1), ("(a,)", 1)],
)
def test_only_a_bare_name_is_a_case_that_catches_all(counts, pattern, branches):
    text = f"def t(a):\n match a:\n  case {pattern}: return f()\n"
    assert counts("py", text).cyclomatic_complexity == 1 + branches
    assert ComplexityVisitor.from_code(text).functions[0].complexity == 1 + branches


@pytest.mark.parametrize("module", "argparse asyncio.base_events dataclasses tarfile".split())
def test_pythons_complexity_is_radons(measured, module):
    text = inspect.getsource(import_module(module))
    ours = {f.start_line: f.counts.cyclomatic_complexity for f in measured("py", text).functions}
    functions = [
        node
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    radons = {f.lineno: ComplexityVisitor.from_ast(f).functions[0].complexity for f in functions}
    assert max(radons.values()) > 10
    assert {line: ours[line] for line in radons} == radons


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("zig", "fn t() void {\n while (c) {\n  if (a) { break; }\n }\n if (b) {\n  f();\n }\n}\n"),
        (
            "lua",
            "function t()\n while c do\n  if a then\n   break\n  end\n end\n"
            " if b then\n  f()\n end\nend\n",
        ),
    ],
)
def test_lizards_other_languages_have_all_three(counts, suffix, text):
    assert counts(suffix, text)[:3] == (4, 3, 2)
