"""The time of the agents' hook, beside that of version 0.2.0's `review --worktree`.

python -m benchmarks.agent_speed FOLDER RELEASED [NAME...]

RELEASED is the `defectscan` program of version 0.2.0. Both caches are warm. Each round adds a new
statement to one of the riskiest functions, which have many fixes, in a new conversation. So the
hook reads that function's fixes and their tests, and speaks. A second edit there follows.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.agent_replay import event, git
from benchmarks.corpus import clones
from defectscan.records import TOP_LEVEL

ROUNDS = 7
PROGRAM = str(Path(sys.executable).with_name("defectscan"))
REVIEW, HELP = "0.2.0's review --worktree", "scan --help"
BASELINES = {
    "A first edit": REVIEW,
    "A second edit": REVIEW,
    "The stop": REVIEW,
    "A prompt": REVIEW,
    "An edit of a file that is not source": HELP,
}


class Stopwatch:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # By case, the seconds of CPU and of the clock for each run.
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def run(self, case: str, program: str, *arguments: str, data: bytes = b"") -> bytes:
        cache = self.folder.with_name("ours" if program == PROGRAM else "released")
        environment = os.environ | {"DEFECTSCAN_CACHE_DIR": str(cache)}
        used, began = _cpu_seconds(), time.perf_counter()
        output = subprocess.check_output(
            [program, *arguments], input=data, cwd=self.folder, env=environment
        )
        self.times[case].append((_cpu_seconds() - used, time.perf_counter() - began))
        return output

    def hook(self, case: str, conversation: int, name: str, path: str | None = None) -> bytes:
        data = event(self.folder, str(conversation), name, path)
        output = self.run(case, PROGRAM, "agent", "hook", "claude", data=data)
        assert b"systemMessage" not in output, output
        return output

    def medians(self, case: str) -> list[float]:
        return [statistics.median(column) for column in zip(*self.times[case], strict=True)]


def _cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def add_statement(path: Path, line: int, number: int) -> None:
    lines = path.read_bytes().splitlines(keepends=True)
    margin = lines[line - 1].removesuffix(lines[line - 1].lstrip())
    lines.insert(line - 1, b"%bprobe(%d);\n" % (margin, number))
    path.write_bytes(b"".join(lines))


def measure(watch: Stopwatch, released: str) -> None:
    watch.run("warming", PROGRAM, "agent", "setup", "claude")
    watch.run("warming", PROGRAM, "agent", "remove", "claude")
    files = json.loads(watch.run("warming", released, "scan", "--format=json"))["files"]
    spoke = 0
    # The first round is not counted, since the first review of version 0.2.0 still fills its cache.
    for number, file in enumerate(files[: ROUNDS + 1]):
        if number == 1:
            watch.times.clear()
            spoke = 0
        function = next(each for each in file["functions"] if each["name"] != TOP_LEVEL)
        git(watch.folder, "reset", "--hard")
        watch.hook("A prompt", number, "UserPromptSubmit")
        for probe, case in enumerate(("A first edit", "A second edit")):
            add_statement(watch.folder / file["path"], function["end_line"], probe)
            spoke += bool(watch.hook(case, number, "PostToolUse", file["path"]))
        watch.run(REVIEW, released, "review", "--worktree")
        watch.hook("The stop", number, "Stop")
        watch.hook("An edit of a file that is not source", number, "PostToolUse", "README.md")
        watch.run(HELP, PROGRAM, "scan", "--help")
    print(f"{watch.folder.name}: the hook spoke in {spoke} of {ROUNDS} rounds")
    for case, baseline in BASELINES.items():
        (cpu, clock), (base_cpu, base_clock) = watch.medians(case), watch.medians(baseline)
        print(
            f"  {case}: {cpu:.2f} s of CPU, {cpu / base_cpu:.2f} of {baseline} ({base_cpu:.2f} s). "
            f"By the clock {clock:.2f} s, {clock / base_clock:.2f} of it."
        )


def main(corpus: Path, released: str, names: tuple[str, ...]) -> None:
    for clone in clones(corpus, names or ("scrapy",)):
        with tempfile.TemporaryDirectory() as scratch:
            git(Path(scratch), "clone", "--shared", clone.path.resolve(), clone.name)
            measure(Stopwatch(Path(scratch, clone.name).resolve()), released)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], tuple(sys.argv[3:]))
