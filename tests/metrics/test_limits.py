"""Under a cap on memory and time, a hard file is measured or refused, and nothing crashes."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps")

# Reads suffixes and texts, each as a start, a part, its repeats and an end, and prints outcomes.
CAPPED = """
import json, resource, sys
from defectscan.errors import UnmeasurableError
from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure

resource.setrlimit(resource.RLIMIT_AS, (250 << 20, 250 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for suffix, start, part, repeats, end in json.load(sys.stdin):
    try:
        found = measure((start + part * repeats + end).encode(), language_of("a." + suffix))
        print(found.doubt or found.functions[0].counts.cyclomatic_complexity)
    except UnmeasurableError as error:
        print(error)
"""


def outcomes(*files):
    run = subprocess.run(
        [sys.executable, "-c", CAPPED], input=json.dumps(files), capture_output=True, text=True
    )
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout.splitlines()


def test_a_file_that_needs_more_memory_than_there_is_costs_only_itself():
    assert outcomes(
        ("rb", "", "1;", 390_000, ""),
        ("js", "function t() {", "if (a) f();", 1, "}"),
    ) == ["there is not enough memory to measure it", "2"]


def test_a_table_of_data_is_skipped_before_it_is_parsed():
    tables = [
        ("rb", "A = [", "1,", 500_000, "]"),
        ("js", "a = [", '"b",', 100_000, "]"),
        ("php", "<?php $a = [", "[1, -2],", 100_000, "];"),
        ("rs", "const A: &[u8] = &[", "0x1f, ", 500_000, "];"),
    ]
    assert outcomes(*tables) == ["a table of data, of more than 300,000 tokens"] * len(tables)


def test_too_many_tokens_are_refused_before_they_are_read():
    assert outcomes(
        ("rb", "", "a;", 500_000, ""),
        ("c", "", "f(){}", 2_000_000, ""),
        ("py", "", "\n", 10_000_000, ""),
    ) == ["longer than 800,000 tokens", *["longer than 2,000,000 tokens"] * 2]


def test_a_function_of_ten_thousand_branches_is_measured():
    assert (
        outcomes(
            ("c", "void t() {\n", "if (a) f();\n", 10_000, "}"),
            ("py", "def t():\n", " if a: f()\n", 10_000, ""),
            ("ts", "function t() {\n", "if (a) f();\n", 10_000, "}"),
            ("swift", "func t() {\n", "if a { f() }\n", 10_000, "}"),
            ("dart", "void t() {\n", "if (a) f();\n", 10_000, "}"),
            ("scala", "def t() =\n", " if a then f()\n", 10_000, ""),
            ("sh", "t() {\n", "a && f\n", 10_000, "}"),
        )
        == ["10001"] * 7
    )


def test_what_is_left_open_thousands_of_times_is_reported():
    assert (
        outcomes(
            ("c", "", "/* a\n", 100_000, ""),
            ("cpp", "", 'R"x(a\n', 100_000, ""),
            ("java", "", '"a\n', 100_000, ""),
            ("py", "", "'a\n", 50_000, ""),
        )
        == ["line 1: a comment is never closed"] + ["line 1: a string is never closed"] * 3
    )


def test_a_million_levels_are_refused():
    suffixes = "c go py js rb swift dart scala sh".split()
    files = [(suffix, "", "(", 1_000_000, "") for suffix in suffixes]
    assert outcomes(*files) == ["nested more than 500 levels deep"] * len(files)
