"""Wall time of each step of a working day, as a ratio to that of another version of defectscan.

python -m benchmarks.corpus FOLDER benchmarks/release.csv
python -m benchmarks.release FOLDER PROGRAM [NAME...]    PROGRAM is the other version's `defectscan`

The two take turns, so that a busy moment is shared. A figure is the median of the rounds. It needs
Linux, whose /proc tells the memory and the processor time.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.corpus import Clone, clones
from benchmarks.ranking_tables import print_table
from benchmarks.scale import mebibytes
from defectscan.api import Analysis

REPOSITORIES = Path(__file__).with_suffix(".csv")
OURS = Path(sys.executable).with_name("defectscan")
FIRST_SCANS, ROUNDS, COMMITS, HELD_EDITS = 5, 9, 100, 1000
# The other version reads all history again after each commit, so it is timed on a few of them.
EVERY = 5
_CALL = re.compile(rb"(?m)^[ \t]+[^#/*\n'\"]*?\b[a-z]\w{3,}(?<!while)(?<!switch)(?<!catch)(?=\()")


class Cost(NamedTuple):
    seconds: float
    # The processor time of the main process alone, and the memory of all processes together.
    own_seconds: float
    mebibytes: float


def run(folder: Path, cache: Path, *command: object, watch_memory: bool = False) -> Cost:
    start, peak, is_over = time.perf_counter(), 0.0, threading.Event()
    environment = os.environ | {"DEFECTSCAN_CACHE_DIR": str(cache)}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), cwd=folder, env=environment, **quiet) as process:

        def watch() -> None:
            nonlocal peak
            while watch_memory and not is_over.wait(0.2):
                peak = max(peak, mebibytes(process.pid))

        threading.Thread(target=watch).start()
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - start
        is_over.set()
        ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    # lizard and the gate exit 1 when they have a finding.
    assert process.returncode in (0, 1), command
    return Cost(seconds, sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), peak)


def git(folder: Path, *arguments: object) -> str:
    command = ["git", "-C", folder, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def editor(folder: Path, riskiest: dict) -> Callable[[], None]:
    """Gives a function that renames a call in the riskiest function, differently each time."""
    path, numbers = folder / riskiest["path"], count()
    data = path.read_bytes()
    body = sum(map(len, data.splitlines(keepends=True)[: riskiest["functions"][0]["start_line"]]))
    end = _CALL.search(data, body).end()
    return lambda: path.write_bytes(b"%s%d%s" % (data[:end], next(numbers), data[end:]))


class Race:
    """Both programs on one clone, each with a cache of its own."""

    def __init__(self, clone: Clone, scratch: Path, other: Path) -> None:
        self.folder, self.programs = scratch / clone.name, (OURS, other)
        git(scratch, "clone", "--quiet", "--shared", clone.path.resolve(), clone.name)
        self.caches: list[Path] = []
        self.figures: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))

    def first_scans(self) -> None:
        self.caches = [Path(tempfile.mkdtemp(dir=self.folder.parent)) for _ in self.programs]
        for side in (0, 1):
            cost = self.run(side, "scan", watch_memory=True)
            for step, figure in zip(_OF_A_FIRST_SCAN, cost, strict=True):
                self.figures[step][side].append(figure)

    def run(self, side: int, *arguments: str, watch_memory: bool = False) -> Cost:
        command = self.programs[side], *arguments
        return run(self.folder, self.caches[side], *command, watch_memory=watch_memory)

    def time(self, step: str, command: str, before: Callable[[], object] = lambda: None) -> None:
        for _ in range(ROUNDS):
            before()
            for side in (0, 1):
                self.figures[step][side].append(self.run(side, *command.split()).seconds)

    def replay(self) -> None:
        commits = git(self.folder, "rev-list", "--first-parent", f"-{COMMITS + 1}", "HEAD").split()
        git(self.folder, "checkout", "--quiet", "--force", commits.pop())
        self.first_scans()
        for number, commit in enumerate(reversed(commits)):
            if number % EVERY == 0 and number:
                self.run(1, "scan")
            git(self.folder, "checkout", "--quiet", commit)
            for side in (0,) if number % EVERY else (0, 1):
                self.figures["`scan` after a commit"][side].append(self.run(side, "scan").seconds)

    def hold(self, edit: Callable[[], None], edits: int) -> None:
        os.environ["DEFECTSCAN_CACHE_DIR"] = str(self.caches[0])
        ours, theirs = self.figures["A held `Analysis`: `review` after an edit"]
        theirs += self.figures["`review --worktree` after an edit"][1]
        with Analysis(self.folder) as analysis:
            for number in range(1, edits + 1):
                edit()
                start = time.perf_counter()
                analysis.refresh()
                assert analysis.review(worktree=True).lines_changed
                ours.append(time.perf_counter() - start)
                if edits == HELD_EDITS and number in (100, edits):
                    print(f"After {number:,} edits: {mebibytes(os.getpid()):.0f} MiB", flush=True)


_OF_A_FIRST_SCAN = ("A first `scan`", "Its main process's processor time", "Its peak memory, MiB")


def measure(race: Race, held_edits: int) -> None:
    race.replay()
    listing = race.folder.with_name("listing")
    race.run(0, "scan", "--format=json", f"--output={listing}")
    files = json.loads(listing.read_bytes())["files"]
    listing.write_text("\n".join(sorted(file["path"] for file in files)))
    lizard = OURS.with_name("lizard"), "-Ehalstead", "-t2", "-f", listing
    ours, lizards = race.figures["A first `scan`, over `lizard -Ehalstead`"]
    for _ in range(FIRST_SCANS - 1):
        race.first_scans()
        ours.append(race.figures[_OF_A_FIRST_SCAN[0]][0][-1])
        lizards.append(run(race.folder, race.caches[0], *lizard).seconds)
    race.time("A second `scan`", "scan")
    race.time("`scan --help`", "scan --help")
    edit = editor(race.folder, files[0])
    race.time("`scan` after an edit", "scan", edit)
    race.time("`review --worktree` after an edit", "review --worktree", edit)
    race.hold(edit, held_edits)
    race.time(
        "The pre-commit hook", "check --staged", lambda: (edit(), git(race.folder, "add", "-u"))
    )


def main(corpus: Path, other: Path, names: tuple[str, ...]) -> None:
    cells = defaultdict(list)
    chosen = clones(corpus, names, REPOSITORIES)
    for clone in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            race = Race(clone, Path(scratch), other.absolute())
            measure(race, HELD_EDITS if clone is chosen[0] else 20)
        for step, sides in race.figures.items():
            ours, theirs = map(median, sides)
            cells[step].append(f"{ours / theirs:.2f} ({ours:.3g} against {theirs:.3g})")
            print(clone.name, step, cells[step][-1], file=sys.stderr)
    print_table(["Step", *(clone.name for clone in chosen)], [[s, *c] for s, c in cells.items()])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), tuple(sys.argv[3:]))
