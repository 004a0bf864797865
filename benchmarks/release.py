"""Wall time of a scan, as a ratio to that of another version of defectscan.

python -m benchmarks.release FOLDER PROGRAM [NAME...]    PROGRAM is the other version's `defectscan`

The two take turns, so that a busy moment is shared. A figure is the median of the rounds.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.corpus import clones
from benchmarks.speed import run

NAMES = ("netty", "redis", "vite")
ROUNDS = 3
WORK = {"A first `scan`": "scan", "A second `scan`": "scan", "Start-up": "scan --help"}


def one_round(folder: Path, program: str) -> Iterator[float]:
    with tempfile.TemporaryDirectory() as cache:
        for command in WORK.values():
            yield run(folder, cache, program, *command.split()).seconds


def main(corpus: Path, other: Path, names: tuple[str, ...]) -> None:
    print("| Repository |", " | ".join(WORK), "|\n" + "|---" * (len(WORK) + 1) + "|")
    for clone in clones(corpus, names):
        programs = ("defectscan", str(other.absolute()))
        rounds = [[list(one_round(clone.path, each)) for each in programs] for _ in range(ROUNDS)]
        cells = []
        for work in range(len(WORK)):
            ours, theirs = (median(each[side][work] for each in rounds) for side in (0, 1))
            cells.append(f"{ours / theirs:.2f} ({ours:.2f} s against {theirs:.2f} s)")
        print(f"| {clone.name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), tuple(sys.argv[3:]) or NAMES)
