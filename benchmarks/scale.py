"""Whether our counts are on NASA's scale, and whether time grows in line with the input.

python -m benchmarks.scale FOLDER
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.corpus import clones
from defectscan.errors import UnmeasurableError
from defectscan.features import Counts
from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure
from defectscan.records import TOP_LEVEL

MOST_GROWTH = 12

# A function's head, one branch of it, and its end.
FUNCTIONS = {
    "py": ("def f(a):\n", "    if a > {n} and g(a):\n        a += {n}\n", "    return a\n"),
    "c": ("int f(int a) {\n", "if (a > {n} && g(a)) a += {n};\n", "}\n"),
    "cpp": ("int f(int a) {\n", "if (a > {n} && g<T>(a)) a += {n};\n", "}\n"),
    "java": ("class A { int f(int a) {\n", "if (a > {n} && g(a)) a += {n};\n", "} }\n"),
    "go": ("func f(a int) {\n", "if a > {n} && g(a) { a += {n} }\n", "}\n"),
    "kt": ("fun f(a: Int) {\n", "if (a > {n} && g(a)) a += {n}\n", "}\n"),
    "js": ("function f(a) {\n", "if (a > {n} && g(a)) a += {n};\n", "}\n"),
    "ts": ("function f(a: number) {\n", "if (a > {n} && g(a)) a += {n};\n", "}\n"),
    "rs": ("fn f(a: u32) {\n", "if a > {n} && g(a) { a += {n}; }\n", "}\n"),
    "cs": ("class A { int F(int a) {\n", "if (a > {n} && G(a)) a += {n};\n", "} }\n"),
    "rb": ("def f(a)\n", "a += {n} if a > {n} && g(a)\n", "end\n"),
    "php": ("<?php function f($a) {\n", "if ($a > {n} && g($a)) $a += {n};\n", "}\n"),
}


def shapes(head: str, branch: str, end: str) -> dict[str, Callable[[int], str]]:
    comment = "=begin\n" if head.startswith("def f(a)\n") else "/* a\n"
    return {
        "Branches": lambda size: (
            head + "".join(branch.replace("{n}", str(n)) for n in range(size)) + end
        ),
        "One line": lambda size: f"{head}    g({'a, 1, b, 2, c, ' * size}0);\n{end}",
        "Open comments": lambda size: head + comment * 10 * size,
        "Open strings": lambda size: head + '    a = "b\n' * size,
    }


def seconds(text: str, suffix: str) -> tuple[float, bool]:
    """The least processor time of three runs, and whether the text was refused."""
    language, data = language_of(f"a.{suffix}"), text.encode()
    assert language
    times, is_refused = [], False
    for _ in range(3):
        start = time.process_time()
        try:
            measure(data, language)
        except UnmeasurableError:
            is_refused = True
        times.append(time.process_time() - start)
    return min(times), is_refused


def growth() -> bool:
    print("Time for 20,000 repeats over time for 2,000. * marks a refusal.\n")
    names = list(shapes("", "", ""))
    print("| Language |", " | ".join(names), "|\n" + "|---" * (len(names) + 1) + "|")
    worst = 0.0
    for suffix, function in FUNCTIONS.items():
        cells = []
        for shape in shapes(*function).values():
            (small, _), (large, is_refused) = (seconds(shape(n), suffix) for n in (2_000, 20_000))
            worst = max(worst, large / small)
            cells.append(f"{large / small:.1f}{'*' * is_refused} ({large:.2f} s)")
        print(f"| .{suffix} |", " | ".join(cells), "|", flush=True)
    return worst < MOST_GROWTH


def against_nasa(libuv: Path) -> None:
    functions: list[Counts] = []
    for path in sorted(libuv.glob("src/**/*.[ch]")):
        if language := language_of(path.name):
            measured = measure(path.read_bytes(), language).functions
            functions += [function.counts for function in measured if function.name != TOP_LEVEL]
    operators = statistics.median(f.total_operators / f.lines for f in functions)
    operands = statistics.median(f.total_operands / f.lines for f in functions)
    design = sum(f.design_complexity for f in functions)
    cyclomatic = sum(f.cyclomatic_complexity for f in functions)
    structured = statistics.mean(f.essential_complexity == 1 for f in functions)
    print(f"| | libuv ({len(functions):,} functions) | CM1 and PC1 |\n|---|---|---|")
    print(f"| Median operators a line | {operators:.2f} | 2.4 |")
    print(f"| Median operands a line | {operands:.2f} | 1.4 to 1.8 |")
    print(f"| Sum of iv(g) over sum of v(g) | {design / cyclomatic:.2f} | 0.60 to 0.66 |")
    print(f"| Functions with ev(g) = 1 | {structured:.0%} | 71 to 75% |\n", flush=True)


if __name__ == "__main__":
    against_nasa(clones(Path(sys.argv[1]), ("libuv",))[0].path)
    sys.exit(not growth())
