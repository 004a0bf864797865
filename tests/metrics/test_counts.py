"""Halstead's terms, the kinds of line, and what a file gives besides its functions."""

import pytest

from defectscan.features import Counts
from defectscan.metrics.languages import language_of
from defectscan.metrics.maintainability import maintainability
from defectscan.metrics.measure import measure_in_detail


@pytest.mark.parametrize(
    ("suffix", "text", "operators"),
    [
        ("c", 'int t(int a) { return f(a, "a + b") + a; }', "{ return ( , + ;"),
        ("java", 'class A { int t(int a) { return f(a, "a + b") + a; } }', "{ return ( , + ;"),
        ("cs", 'class A { int t(int a) => f(a, "a + b") + a; }', "=> ( , + ;"),
        ("js", "function t(a) { return f(a, 'a + b') + a }", "{ return ( , + ;"),
        ("php", '<?php function t($a) { return f($a, "a + b") + $a; }', "{ return ( , + ;"),
        ("go", 'func t(a int) int { return f(a, "a + b") + a }', "{ return ( , +"),
        ("rs", 'fn t(a: u8) -> u8 { f(a, "a + b") + a }', "{ ( , +"),
        ("kt", 'fun t(a: Int) = f(a, "a + b") + a', "= ( , +"),
        ("rb", 'def t(a)\n f(a, "a + b") + a\nend', "( , + end"),
        ("py", 'def t(a):\n return f(a, "a + b") + a', ": return ( , +"),
    ],
)
def test_a_string_is_one_operand_and_a_pair_of_brackets_one_operator(
    counts, suffix, text, operators
):
    size = len(operators.split())
    assert counts(suffix, text)[7:] == (size, 3, size, 4)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("c", "int t()\n{\n/* one\n\n three */\n\n#ifdef A\n a(); // both\n#endif\n}"),
        ("js", "function t() {\n/* one\n\n three */\n\n a(`\n\n`); // both\n b();\n}"),
        ("py", 'def t():\n """One\n\n three"""\n\n a("""\n\n""")  # both\n b()\n c()\n# after'),
    ],
)
def test_each_line_is_of_one_kind(counts, suffix, text):
    assert counts(suffix, text)[3:7] == (5, 3, 1, 1)


def test_a_nested_function_is_not_counted_in_its_parent(measured):
    text = "def outer():\n def inner(a):\n\n  # why\n  return a or 1\n return inner\n"
    outer, inner = measured("py", text).functions
    assert outer.counts == Counts(1, 1, 1, 2, 0, 0, 0, 2, 1, 2, 1)
    assert inner.counts == Counts(2, 1, 1, 2, 1, 1, 0, 3, 2, 3, 2)


def test_a_file_with_no_function_has_its_lines_and_vocabulary(measured):
    header = measured("h", "// limits\n#define MOST 9\n\nextern int size;\n")
    assert (header.functions, header.lines, header.vocabulary) == ((), 2, 3)


def test_rusts_inline_tests_are_marked(measured):
    text = (
        "#[cfg(not(test))]\nfn real() {}\n"
        "#[tokio::test]\nasync fn alone() {}\n"
        "#[cfg(test)]\nmod tests {\n fn helper() {}\n #[test]\n fn inner() {}\n}\n"
    )
    measurement = measured("rs", text)
    assert [row.name for row in measurement.functions if not row.is_test] == ["real"]
    assert (len(measurement.functions), measurement.lines, measurement.test_lines) == (4, 10, 8)


def test_a_name_spelled_like_a_keyword_is_an_operand(counts):
    assert counts("ts", "function t() { f(type, get); }") == counts(
        "ts", "function t() { f(a, b); }"
    )


def test_detail_has_each_functions_tokens_and_the_comments():
    detail = measure_in_detail(b"int t() {\n  // why\n  return 1;\n}\n", language_of("a.c"))
    assert detail.tokens == (("int", "t", "(", ")", "{", "return", "1", ";", "}"),)
    assert detail.comments == ((2, 2, "// why"),)


def test_a_larger_function_is_less_maintainable(counts):
    small = maintainability(counts("c", "int t() { return 1; }"))
    large = maintainability(counts("c", "int t() {\n" + "if (a) f(b, c);\n" * 300 + "}"))
    assert (small[1], large[1]) == ("A", "C")
    assert 0 <= large[0] < small[0] <= 100
