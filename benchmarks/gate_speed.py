"""The CPU time of the hook beside lizard's, and that of `review` beside a second scan's.

python -m benchmarks.gate_speed FOLDER [NAME...]

The hook judges every sixth of the thirty riskiest files, just after a pull of twenty commits: the
cache is what a scan before the pull left. The longest function of each file gets one more `if`,
which passes, or eight, which makes the verdict depend on history, or fifteen, which fails.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.corpus import clones
from defectscan.records import TOP_LEVEL

ROUNDS = 3
PROGRAM = (sys.executable, "-m", "defectscan")


def run(folder: Path, cache: Path, *command: str) -> tuple[float, bytes]:
    """Its seconds of CPU, and what it printed."""
    used = sum(os.times()[2:4])
    environment = os.environ | {"DEFECTSCAN_CACHE_DIR": str(cache)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    return sum(os.times()[2:4]) - used, done.stdout


def seconds(folder: Path, cache: Path, *command: str) -> float:
    """Each round starts from the same cache."""
    times = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as copy:
            shutil.copytree(cache, copy, dirs_exist_ok=True)
            times.append(run(folder, Path(copy), *command)[0])
    return statistics.median(times)


def git(folder: Path, *arguments: object) -> None:
    subprocess.run(["git", *map(str, arguments)], cwd=folder, check=True, capture_output=True)


def stage(folder: Path, files: list[dict], branches: int) -> None:
    git(folder, "reset", "--hard")
    for file in files:
        functions = [function for function in file["functions"] if function["name"] != TOP_LEVEL]
        last = max(functions, key=lambda f: f["end_line"] - f["start_line"])["end_line"]
        lines = (folder / file["path"]).read_bytes().splitlines(keepends=True)
        lines[last - 1 : last - 1] = [b"if (probe(%d)) note();\n" % n for n in range(branches)]
        (folder / file["path"]).write_bytes(b"".join(lines))
    git(folder, "add", "--update")


def measure(name: str, folder: Path, head: str) -> None:
    stale, fresh = folder.with_name("stale"), folder.with_name("fresh")
    git(folder, "checkout", "--detach", f"{head}~20")
    run(folder, stale, *PROGRAM, "scan")
    git(folder, "checkout", "--detach", head)
    shutil.copytree(stale, fresh)
    scanned = run(folder, fresh, *PROGRAM, "scan", "--format=json", "--top=30")[1]
    scan = seconds(folder, fresh, *PROGRAM, "scan")
    files = json.loads(scanned)["files"][::6]
    paths = [file["path"] for file in files]
    lizard = seconds(folder, stale, sys.executable, "-m", "lizard", "-Ehalstead", *paths)
    print(f"{name}: lizard {lizard:.2f} s, a second scan {scan:.2f} s", flush=True)
    for branches in (1, 8, 15):
        stage(folder, files, branches)
        hook = seconds(folder, stale, *PROGRAM, "check", "--staged")
        print(f"The hook, {branches} added: {hook / lizard:.2f} times lizard", flush=True)
    stage(folder, files, 1)
    first = run(folder, fresh, *PROGRAM, "review", "--staged")[0]
    again = seconds(folder, fresh, *PROGRAM, "review", "--staged")
    stage(folder, files, 2)
    edited = seconds(folder, fresh, *PROGRAM, "review", "--staged")
    for case, taken in (("first", first), ("again", again), ("after an edit", edited)):
        print(f"review, {case}: {taken / scan:.2f} times a second scan")


def main(corpus: Path, names: tuple[str, ...]) -> None:
    for clone in clones(corpus, names or ("redis",)):
        with tempfile.TemporaryDirectory() as scratch:
            git(Path(scratch), "clone", "--shared", clone.path.resolve(), clone.name)
            measure(clone.name, Path(scratch, clone.name), clone.commit)


if __name__ == "__main__":
    main(Path(sys.argv[1]), tuple(sys.argv[2:]))
