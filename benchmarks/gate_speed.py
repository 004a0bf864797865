"""The time of `check --staged` on five risky files, over that of `lizard -Ehalstead` on them.

python -m benchmarks.gate_speed FOLDER

The files are every sixth of the riskiest thirty. The longest function of each gets one more `if`,
which passes, or fifteen, which fails and so reads tokens and history too.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpus import clones
from defectscan.records import TOP_LEVEL

ROUNDS = 5


def defectscan(folder: Path, *arguments: str) -> bytes:
    command = [sys.executable, "-m", "defectscan", *arguments]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout


def seconds(command: list[str], folder: Path, cache: str) -> tuple[float, float]:
    """On the clock, and of CPU."""
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    environment = os.environ | {"DEFECTSCAN_CACHE_DIR": cache}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def stage(folder: Path, files: list[dict], branches: int) -> None:
    subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=folder, check=True)
    for file in files:
        functions = [function for function in file["functions"] if function["name"] != TOP_LEVEL]
        last = max(functions, key=lambda f: f["end_line"] - f["start_line"])["end_line"]
        lines = (folder / file["path"]).read_bytes().splitlines(keepends=True)
        lines[last - 1 : last - 1] = [b"if (probe(%d)) note();\n" % n for n in range(branches)]
        (folder / file["path"]).write_bytes(b"".join(lines))
    subprocess.run(["git", "add", "--update"], cwd=folder, check=True)


def compare(folder: Path, paths: list[str]) -> str:
    """Cold has no cache. Warm has what a scan of the last commit leaves, and not the new files."""
    check = [sys.executable, "-m", "defectscan", "check", "--staged"]
    times: dict[str, list[tuple[float, float]]] = {"lizard": [], "cold": [], "warm": []}
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as cold, tempfile.TemporaryDirectory() as warm:
            Path(warm, "cache.sqlite3").write_bytes((folder.parent / "cache.sqlite3").read_bytes())
            lizard = [sys.executable, "-m", "lizard", "-Ehalstead", *paths]
            times["lizard"].append(seconds(lizard, folder, cold))
            times["cold"].append(seconds(check, folder, cold))
            times["warm"].append(seconds(check, folder, warm))
    medians = {
        name: list(map(statistics.median, zip(*runs, strict=True))) for name, runs in times.items()
    }
    clock, cpu = medians.pop("lizard")
    return f"lizard {clock:.2f} s; " + "; ".join(
        f"{name} {ours[0] / clock:.2f}x (CPU {ours[1] / cpu:.2f}x)"
        for name, ours in medians.items()
    )


def main(corpus: Path) -> None:
    for clone in clones(corpus, ("redis", "netty")):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["DEFECTSCAN_CACHE_DIR"] = scratch
            folder = Path(scratch, clone.name)
            subprocess.run(["git", "clone", "--quiet", "--shared", clone.path, folder], check=True)
            files = json.loads(defectscan(folder, "scan", "--format=json", "--top=30"))["files"][
                ::6
            ]
            for branches in (1, 15):
                stage(folder, files, branches)
                result = compare(folder, [file["path"] for file in files])
                print(f"{clone.name}, {branches} added: {result}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
