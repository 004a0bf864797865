"""Swift, Dart, Scala and shell, on eight repositories that no weight was fitted to.

python -m benchmarks.corpus FOLDER benchmarks/parsers_trial.csv
python -m benchmarks.parsers_trial FOLDER exact [--show N] | cost | memory | gate | backtest

`exact` needs shfmt, and node with the package scalameta-parsers. Its `--show` lists disagreements
to be settled by reading: all where the judge has a function, and a seeded sample of the others.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.corpus import Clone, clones
from benchmarks.parsers import Score, by_defectscan, by_lizard
from benchmarks.parsers_cost import run_defectscan, run_lizard, seconds
from benchmarks.parsers_judges import by_scalameta, by_shfmt
from benchmarks.parsers_reference import Parsed
from benchmarks.ranking_tables import print_table
from defectscan.metrics.languages import Language, language_of_file

_COMMITS = 200
# For each suffix, what fills a file up to the limit of its tokens: a start, a part and its repeats.
_LARGEST = [
    ("c", "", "f(){}", 399_000),
    ("rb", "", "1;", 399_000),
    ("php", "<?php ", ";", 799_000),
    ("swift", "", "1;", 399_000),
    ("swift", "", "func f(){}\n", 114_000),
    ("dart", "", "f(){}", 159_000),
    ("dart", "f(){", ";", 799_000),
    ("scala", "", "1;", 399_000),
    ("scala", "", "def f=1\n", 159_000),
    ("sh", "", "a;", 999_000),
    ("sh", "", "f(){ a;}\n", 249_000),
    ("sh", "a", "&&a", 666_000),
]
_MEASURE = """
import sys
from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure_in_detail
measure_in_detail(sys.stdin.buffer.read(), language_of(sys.argv[1]))
"""


def _sources(clone: Clone) -> list[tuple[Path, Language]]:
    """Every file in the repository's own language, tests included."""
    listing = subprocess.check_output(["git", "-C", clone.path, "ls-files", "-z"], text=True)
    paths = [path for name in listing.split("\0") if (path := clone.path / name).is_file()]
    found = ((path, language_of_file(path.name, path.read_bytes)) for path in paths)
    return [(path, each) for path, each in found if each and each.name == clone.language]


def _by_lizard(paths: list[Path]) -> Iterator[Parsed]:
    for path in paths:
        found = by_lizard(path.read_bytes(), path, "")
        yield Parsed([each._replace(first_line=each.start_line) for each in found], is_whole=True)


def exact(trial: list[Clone], shown: int) -> None:
    judges = {"Scala": ("scalameta", by_scalameta), "Shell": ("shfmt", by_shfmt)}
    rows, disagreements = [], []
    for clone in trial:
        name, judge = judges.get(clone.language, ("lizard", _by_lizard))
        files, score, doubted = _sources(clone), Score(), 0
        for (path, language), theirs in zip(files, judge([path for path, _ in files]), strict=True):
            ours, is_doubted = by_defectscan(path.read_bytes(), language)
            score.add(path, theirs, ours, strict=True)
            doubted += is_doubted
        lines = [line for line in score.disagreements if not line.startswith("v(g)")]
        random.Random(0).shuffle(lines)
        # The judge's functions come first, and then each repository's others in turn.
        disagreements += [(line.startswith("extra"), at, line) for at, line in enumerate(lines)]
        counts = [len(files), doubted, *map(score.counts.__getitem__, ("functions", "spans"))]
        counts += [score.counts["extra"], score.counts["unparsed"]]
        same = f"{score.complexities:.1%}" if name == "shfmt" else ""
        rows.append([clone.name, name, *(f"{count:,}" for count in counts), same])
    heads = "Repository|Judge|Files|In doubt|Its functions|Same lines|Ours alone|Unjudged|Same v(g)"
    print_table(heads.split("|"), rows)
    print(len(disagreements), "disagreements on lines")
    print(*sorted(line for _, _, line in sorted(disagreements)[:shown]), sep="\n")


def cost(trial: list[Clone]) -> None:
    """Processor time for a megabyte, as the least of three runs. lizard does not read shell."""
    rows = []
    for clone in trial:
        files = _sources(clone)
        megabytes = sum(path.stat().st_size for path, _ in files) / 1e6
        runs = [run_defectscan] if clone.language == "Shell" else [run_defectscan, run_lizard]
        rounds = [[seconds(partial(run, files)) for run in runs] for _ in range(3)]
        costs = [f"{min(times) / megabytes:.2f} s" for times in zip(*rounds, strict=True)]
        rows.append([clone.name, *costs, ""][:3])
    print_table(["Repository", "defectscan", "lizard"], rows)


def memory() -> None:
    rows = []
    for suffix, start, part, repeats in _LARGEST:
        with tempfile.TemporaryFile() as file:
            file.write((start + part * repeats + "}" * start.count("{")).encode())
            file.seek(0)
            child = subprocess.Popen([sys.executable, "-c", _MEASURE, f"a.{suffix}"], stdin=file)
            _, status, usage = os.wait4(child.pid, 0)
        peak = "failed" if status else f"{usage.ru_maxrss // 1024} MiB"
        rows.append([suffix, f"{repeats:,} times `{part.strip()}`", peak])
    print_table(["Suffix", "File", "Peak"], rows)


def _run(clone: Clone, *arguments: str) -> Any:
    """A command's JSON, or None if it has too little to go by."""
    command = [sys.executable, "-m", "defectscan", *arguments, "--format", "json"]
    output = subprocess.run(command, cwd=clone.path, stdout=subprocess.PIPE).stdout
    return json.loads(output) if output else None


def gate(trial: list[Clone]) -> None:
    rows = []
    for clone in trial:
        replay = _run(clone, "check", "--replay", str(_COMMITS))
        rows.append([clone.name, str(len(replay["commits"])), str(replay["blocked"])])
    print_table(["Repository", "Commits", "Blocked"], rows)


def backtest(trial: list[Clone]) -> None:
    rows = []
    for clone in trial:
        row = [clone.name]
        if found := _run(clone, "backtest"):
            for unit, judged in (("functions", found["functions"]), ("files", found)):
                aucs = {each["ranker"]: each["auc"] for each in judged["results"]}
                row.append(f"{judged[f'fixed_{unit}']:,} of {judged[unit]:,}")
                rankers = ("defectscan", "lines", "hotspot")
                row += ["" if aucs.get(each) is None else f"{aucs[each]:.2f}" for each in rankers]
        rows.append(row)
    aucs_of = ["AUC", "Lines", "Hotspot"]
    print_table(["Repository", "Functions fixed", *aucs_of, "Files fixed", *aucs_of], rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("figure", choices=["exact", "cost", "memory", "gate", "backtest"])
    parser.add_argument("--show", type=int, default=0, metavar="N")
    options = parser.parse_args()
    trial = clones(options.folder, listing=Path(__file__).with_suffix(".csv"))
    if options.figure == "exact":
        exact(trial, options.show)
    elif options.figure == "memory":
        memory()
    else:
        {"cost": cost, "gate": gate, "backtest": backtest}[options.figure](trial)


if __name__ == "__main__":
    main()
