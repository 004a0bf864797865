"""Each function is found, with its name, its span and its v(g)."""

import csv
import re
from pathlib import Path

import pytest

from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure
from defectscan.records import TOP_LEVEL

CASES = Path(__file__).with_name("cases")
EXPECTED = list(csv.DictReader((CASES / "expected.csv").read_text().splitlines()))
# In `kinds`, a comment at each function's name gives that name, its lines and its v(g).
EXPECTATION = re.compile(r"(?://|#) expect (.+?) (\d+) (\d+)")


def functions_of(path):
    measured = measure(path.read_bytes(), language_of(path.name))
    assert measured.doubt is None
    return [
        (function.name, function.start_line, function.end_line, function.counts[0])
        for function in measured.functions
        if function.name != TOP_LEVEL
    ]


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: f"{row['file']}:{row['function']}")
def test_a_function_that_trips_a_plain_reader_is_found(row):
    found = [
        (re.split(r"\.|::", name)[-1], *rest) for name, *rest in functions_of(CASES / row["file"])
    ]
    numbers = [int(row[column]) for column in ("start_line", "end_line", "v(g)")]
    assert (row["function"], *numbers) in found


@pytest.mark.parametrize("path", sorted((CASES / "kinds").iterdir()), ids=lambda path: path.name)
def test_every_function_is_found_and_nothing_else(path):
    expected = [
        (name, number, number + int(lines) - 1, int(complexity))
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        for name, lines, complexity in EXPECTATION.findall(line)
    ]
    assert sorted(functions_of(path)) == sorted(expected)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("export const Button = React.memo(({a}) => <b>{a}</b>);", ["Button"]),
        ("const Field = memo(forwardRef((props, ref) => <i />));", ["Field"]),
        ("const names = items.map((item) => item.name);", ["<map callback>"]),
        (
            'const V = () => <div><b>x & ok</b><a href="?a=1&b=2">x</a></div>;\nfunction f() {}',
            ["V", "f"],
        ),
    ],
)
@pytest.mark.parametrize("path", ["a.jsx", "a.tsx"])
def test_react_components_are_found_under_their_names(path, text, names):
    found = measure(text.encode(), language_of(path))
    assert [f.name for f in found.functions if f.name != TOP_LEVEL] == names
    assert found.doubt is None
