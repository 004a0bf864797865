"""What a report of 100 MB adds to a run, in each format. Every line of it matches a real file.

python -m benchmarks.coverage
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from defectscan.coverage.read import read_coverage
from defectscan.features import Counts
from defectscan.pipeline.project import open_project
from defectscan.records import Function, SourceFile

_REPORT_BYTES = 100_000_000
_FILES, _LINES, _FUNCTION_LINES = 20_000, 650, 25
_STARTS = range(1, _LINES, _FUNCTION_LINES)
# Every fifth line is blank, and a third of the others, in stretches, never ran.
_HITS = {n: n // 8 % 3 for n in range(1, _LINES) if n % 5}

_LCOV = "".join(
    [f"FN:{n},f{n}\nFNDA:1,f{n}\n" for n in _STARTS] + [f"DA:{n},{_HITS[n]}\n" for n in _HITS]
)
_COBERTURA = "".join(f'\t\t\t\t\t\t<line number="{n}" hits="{_HITS[n]}"/>\n' for n in _HITS)
_JACOCO = "".join(f'<line nr="{n}" mi="1" ci="{_HITS[n]}" mb="0" cb="0"/>' for n in _HITS)
# How a report starts, what it says of a file in a folder, and how it ends.
_FORMATS: dict[str, tuple[str, Callable[[str, str], str], str]] = {
    "LCOV": ("", lambda folder, name: f"SF:/ci/{folder}/{name}\n{_LCOV}end_of_record\n", ""),
    "Cobertura": (
        "<coverage><sources><source>/ci</source></sources>",
        lambda folder, name: f'<class filename="{folder}/{name}">{_COBERTURA}</class>',
        "</coverage>",
    ),
    "JaCoCo": (
        "<report>",
        lambda folder, name: (
            f'<package name="{folder}"><sourcefile name="{name}">{_JACOCO}</sourcefile></package>'
        ),
        "</report>",
    ),
    "Go": (
        "mode: set\n",
        lambda folder, name: "".join(
            f"example.com/{folder}/{name}:{n}.2,{n + 1}.9 2 {_HITS[n]}\n" for n in list(_HITS)[::2]
        ),
        "",
    ),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        places = [(f"part{number % 200}", f"file{number}.c") for number in range(_FILES)]
        for part, name in places:
            (root / part).mkdir(exist_ok=True)
            (root / part / name).write_text(
                ("    total += weigh(item);\n" * 4 + "\n") * (_LINES // 5)
            )
        for title, (start, record, end) in _FORMATS.items():
            with open(root / "report", "w", encoding="utf-8") as report:
                size = report.write(start)
                for place in places:
                    size += report.write(record(*place)) if size < _REPORT_BYTES else 0
                report.write(end)
            # A process of its own for each, since a process has only one peak of memory.
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print(f"{title}, {size / 1e6:.0f} MB: {pool.apply(_cost, [root])}")


def _cost(root: Path) -> str:
    counts = Counts(*[1] * len(Counts._fields))
    functions = tuple(Function(f"f{n}", n, n + _FUNCTION_LINES - 1, counts, 0) for n in _STARTS)
    with open_project(root) as project:
        files = [SourceFile(p, "C", _LINES, 1, functions) for p in project.tree.paths if "/" in p]
        seconds, memory = time.process_time(), _peak_mib()
        coverage = read_coverage([root / "report"], project, files)
    seconds, memory = time.process_time() - seconds, _peak_mib() - memory
    return f"{len(coverage.files):,} files, {seconds:.1f} s of CPU, {memory:.0f} MiB"


def _peak_mib() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20


if __name__ == "__main__":
    main()
