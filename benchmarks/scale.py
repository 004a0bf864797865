"""Whether our counts are on NASA's scale, and whether cost grows in line with the input.

python -m benchmarks.scale FOLDER [nasa] [functions] [repositories]

Times are processor time, of every process. Memory is read from Linux's /proc.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.corpus import clones
from defectscan.errors import UnmeasurableError
from defectscan.features import Counts
from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure
from defectscan.records import TOP_LEVEL

MOST_GROWTH = 12
MOST_MEBIBYTES = 1024
# Real source in four languages, which is copied until there is enough.
SOURCES = (
    "redis/src/*.c",
    "netty/*/src/main/**/*.java",
    "scrapy/scrapy/**/*.py",
    "vite/packages/vite/src/node/*.ts",
)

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


def functions(corpus: Path) -> bool:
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


def write_files(corpus: Path, folder: Path, lines: int) -> None:
    originals = sorted(path for pattern in SOURCES for path in corpus.glob(pattern))
    random.Random(0).shuffle(originals)
    for number, original in enumerate(cycle(originals)):
        if lines <= 0:
            return
        # Equal files would be measured once.
        mark = "#" if original.suffix == ".py" else "//"
        data = original.read_bytes() + f"\n{mark} {number}\n".encode()
        path = folder / f"part{number // 100}/file{number}{original.suffix}"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        lines -= data.count(b"\n")


def write_commits(folder: Path, commits: int) -> None:
    """Three years of changes to 200 files, of which every fourth is a fix."""
    chance, stream = random.Random(0), []
    for number in range(commits):
        when = 1_600_000_000 + number * 94_000_000 // commits
        subject = "Add a case" if number % 4 else "Fix a crash"
        code = f"def f(a):\n    return a or {number}\n"
        stream.append(
            f"commit refs/heads/main\ncommitter A <a{number % 20}@example.com> {when} +0000\n"
            f"data {len(subject)}\n{subject}\n"
            f"M 644 inline src/file{chance.randrange(200)}.py\ndata {len(code)}\n{code}\n"
        )
    git = ["git", "-C", str(folder)]
    subprocess.run([*git, "init", "--quiet", "--initial-branch=main"], check=True)
    subprocess.run([*git, "fast-import", "--quiet"], input="".join(stream).encode(), check=True)
    subprocess.run([*git, "reset", "--quiet", "--hard"], check=True)


def mebibytes(process: int) -> float:
    """Of a process and all below it. A page that several share counts once."""
    with suppress(OSError, IndexError):
        folder = Path(f"/proc/{process}")
        own = int((folder / "smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
        children = (folder / f"task/{process}/children").read_text().split()
        return own + sum(mebibytes(int(child)) for child in children)
    return 0


def first_scan(title: str, write: Callable[[Path], None]) -> tuple[float, float]:
    """The processor time and peak memory of a scan of what `write` writes."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, result = Path(scratch, "project"), Path(scratch, "scan.json")
        folder.mkdir()
        write(folder)
        program = Path(sys.executable).with_name("defectscan")
        process = subprocess.Popen(
            [program, "scan", "-j2", "--format=json", "--output", result],
            cwd=folder,
            env=os.environ | {"DEFECTSCAN_CACHE_DIR": f"{scratch}/cache"},
            stderr=subprocess.DEVNULL,
        )
        peak = 0.0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, mebibytes(process.pid))
            time.sleep(0.1)
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        assert process.returncode == 0, title
        files = len(json.loads(result.read_bytes())["files"])
    taken = ended[2].ru_utime + ended[2].ru_stime
    print(f"| {title} | {files:,} | {taken:.1f} s | {peak:.0f} MiB |", flush=True)
    return taken, peak


def repositories(corpus: Path) -> bool:
    print("| A first scan of | Files | Time | Peak memory |\n|---|---|---|---|")
    by_lines = [
        first_scan(f"{lines:,} lines", partial(write_files, corpus, lines=lines))
        for lines in (500_000, 5_000_000)
    ]
    by_commits = [
        first_scan(f"{commits:,} commits", partial(write_commits, commits=commits))
        for commits in (10_000, 100_000)
    ]
    return all(
        large / small < MOST_GROWTH and peak < MOST_MEBIBYTES
        for (small, _), (large, peak) in (by_lines, by_commits)
    )


def nasa(corpus: Path) -> bool:
    libuv = clones(corpus, ("libuv",))[0].path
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
    return 2 < operators < 3 and 1.2 < operands < 2


if __name__ == "__main__":
    parts = {part.__name__: part for part in (nasa, functions, repositories)}
    passed = [parts[name](Path(sys.argv[1])) for name in sys.argv[2:] or parts]
    sys.exit(not all(passed))
