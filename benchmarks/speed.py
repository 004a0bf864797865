"""Wall time as a ratio to lizard's and radon's on the same files, and peak memory.

pip install big-code-analysis-cli
python -m benchmarks.speed FOLDER [NAME...]

Each round runs everything in turn, so that a busy moment is shared. A figure is the median.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.corpus import Clone, clones
from benchmarks.ranking_tables import print_table

NAMES = ("redis", "netty", "scrapy", "vite", "libuv", "commons-lang")
ROUNDS = 3
_PROGRAMS = Path(sys.executable).parent
_BASELINE = "The baseline"


class Cost(NamedTuple):
    seconds: float
    # Of the largest process.
    mebibytes: float


def run(folder: Path, cache: str, program: str, *arguments: object) -> Cost:
    command = [_PROGRAMS / program, *map(str, arguments)]
    environment = os.environ | {"DEFECTSCAN_CACHE_DIR": cache}
    start = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    # lizard exits 1 when it has a warning.
    assert process.returncode in ((0, 1) if program == "lizard" else (0,)), command[:2]
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def one_round(folder: Path, paths: Sequence[str]) -> Iterator[tuple[str, Cost]]:
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "files")
        listing.write_text("\n".join(paths))
        baseline = run(folder, scratch, "lizard", "-Ehalstead", "-t2", "-f", listing)
        if python := [folder / path for path in paths if path.endswith(".py")]:
            # From elsewhere, since radon stops at a project's settings that it cannot read.
            radon = run(Path(scratch), scratch, "radon", "cc", *python)
            baseline = baseline._replace(seconds=baseline.seconds + radon.seconds)
        yield _BASELINE, baseline
        yield (
            "`bca metrics`",
            run(folder, scratch, "bca", "metrics", "-Ojson", "--paths-from", listing),
        )
        for title, cache, command in (
            ("`scan --no-history --no-cache`", "none", "scan --no-history --no-cache"),
            ("A first `scan`", "scan", "scan"),
            ("A second `scan`", "scan", "scan"),
            ("A first `backtest`", "backtest", "backtest"),
            ("A first `train`", "tri", "train"),
            ("A first `train --model npe-svm`", "npe", "train --model npe-svm"),
        ):
            yield title, run(folder, f"{scratch}/{cache}", "defectscan", *command.split(), "-j2")
    subprocess.run(["git", "clean", "-qdfx"], cwd=folder, check=True)


def measure(clone: Clone) -> dict[str, Cost]:
    costs = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, clone.name)
        subprocess.run(["git", "clone", "--quiet", "--shared", clone.path, folder], check=True)
        scan = [_PROGRAMS / "defectscan", "scan", "--no-history", "--no-cache", "--format=json"]
        files = json.loads(subprocess.check_output(scan, cwd=folder))["files"]
        for _ in range(ROUNDS):
            for title, cost in one_round(folder, sorted(file["path"] for file in files)):
                costs[title].append(cost)
    return {title: Cost(*map(median, zip(*each, strict=True))) for title, each in costs.items()}


def main(corpus: Path, names: tuple[str, ...]) -> None:
    found = {clone.name: measure(clone) for clone in clones(corpus, names)}
    rows = [[_BASELINE, *(f"{each[_BASELINE].seconds:.1f} s" for each in found.values()), ""]]
    for title in list(next(iter(found.values())))[1:]:
        ratios = [each[title].seconds / each[_BASELINE].seconds for each in found.values()]
        peak = max(each[title].mebibytes for each in found.values())
        rows.append([title, *(f"{ratio:.2f}" for ratio in ratios), f"{peak:.0f} MiB"])
    print_table(["Work", *found, "Peak memory"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), tuple(sys.argv[2:]) or NAMES)
