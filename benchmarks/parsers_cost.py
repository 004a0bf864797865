"""What each language costs to measure, and how many of the hard cases each tool gets right.

pip install big-code-analysis-cli
python -m benchmarks.parsers_cost FOLDER

Times are processor time on a seeded sample of each language's files, and the least of three runs.
"""

import csv
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import lizard

from benchmarks.parsers import LANGUAGES, by_defectscan, by_lizard, sources
from benchmarks.parsers_reference import Found
from defectscan.metrics.languages import Language, language_of

SAMPLE_BYTES = 1_000_000
LARGEST_FILE = 100_000
CASES = Path(__file__).parents[1] / "tests/metrics/cases"
_EXPECTATION = re.compile(r"(?://|#) expect .+? (\d+) (\d+)")


def cases() -> Iterator[tuple[Path, Found]]:
    for row in csv.DictReader((CASES / "expected.csv").read_text().splitlines()):
        numbers = [int(row[column]) for column in ("start_line", "end_line", "v(g)")]
        yield CASES / row["file"], Found(numbers[0], numbers[1], numbers[2])
    for path in sorted((CASES / "kinds").iterdir()):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            for lines, complexity in _EXPECTATION.findall(line):
                yield path, Found(number, number + int(lines) - 1, int(complexity))


def cases_right() -> dict[str, list[tuple[bool, bool]]]:
    """For each function of each language, whether defectscan and lizard get it right."""
    right = defaultdict(list)
    for path, expected in cases():
        language, data = language_of(path.name), path.read_bytes()
        assert language
        ours, theirs = by_defectscan(data, language)[0], by_lizard(data, path, language.dialect)
        right[language.name].append((expected in ours, expected in theirs))
    return right


def samples(folder: Path) -> dict[str, list[tuple[Path, Language]]]:
    files = [(path, language, name) for path, language, name, _ in sources(folder, LANGUAGES)]
    random.Random(0).shuffle(files)
    chosen, sizes = defaultdict(list), dict.fromkeys(LANGUAGES, 0)
    for path, language, name in files:
        if sizes[name] < SAMPLE_BYTES and (size := path.stat().st_size) < LARGEST_FILE:
            chosen[name].append((path, language))
            sizes[name] += size
    return chosen


def run_defectscan(files: list[tuple[Path, Language]]) -> None:
    for path, language in files:
        by_defectscan(path.read_bytes(), language)


def run_lizard(files: list[tuple[Path, Language]]) -> None:
    analyse = lizard.FileAnalyzer(lizard.get_extensions(["halstead"]))
    for path, _ in files:
        analyse(str(path))


def run_bca(files: list[tuple[Path, Language]]) -> None:
    with tempfile.NamedTemporaryFile("w") as listing:
        print(*(path for path, _ in files), sep="\n", file=listing, flush=True)
        program = Path(sys.executable).with_name("bca")
        command = [str(program), "metrics", "-Ojson", "--paths-from", listing.name]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def seconds(work: Callable[[], None]) -> float:
    def clock() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = clock()
    work()
    return clock() - start


def main(folder: Path) -> None:
    right, chosen = cases_right(), samples(folder)
    heads = "Language|Cases|defectscan right|lizard right|defectscan|lizard|bca".split("|")
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for name in LANGUAGES:
        files = chosen[name]
        megabytes = sum(path.stat().st_size for path, _ in files) / 1e6
        runs = [partial(run, files) for run in (run_defectscan, run_lizard, run_bca)]
        rounds = [[seconds(run) for run in runs] for _ in range(3)]
        cells = [len(right[name]), *map(sum, zip(*right[name], strict=True))]
        costs = [f"{min(times) / megabytes:.2f} s" for times in zip(*rounds, strict=True)]
        print("|", " | ".join([name, *map(str, cells), *costs]), "|", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
