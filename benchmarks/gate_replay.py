"""How many of each repository's last commits the gate blocks, by `defectscan check --replay`.

python -m benchmarks.gate_replay FOLDER [NAME...] [--train METHOD]...
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.corpus import clones

COMMITS = 200


def defectscan(folder: Path, *arguments: str) -> bytes:
    command = [sys.executable, "-m", "defectscan", *arguments]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout


def blocked(folder: Path) -> int:
    report = json.loads(defectscan(folder, "check", f"--replay={COMMITS}", "--format=json"))
    assert len(report["commits"]) == COMMITS
    return sum(not commit["passed"] for commit in report["commits"])


def blocked_after_training(source: Path, methods: list[str]) -> list[int]:
    """In a copy, since `train` writes its model into the project."""
    counts = []
    with tempfile.TemporaryDirectory() as copy:
        if methods:
            # git cannot clone a partial clone.
            shutil.copytree(source, copy, symlinks=True, dirs_exist_ok=True)
        for method in methods:
            defectscan(Path(copy), "train", "--model", method)
            stored = json.loads(Path(copy, ".defectscan/model.json").read_bytes())
            assert stored["method"] == method
            counts.append(blocked(Path(copy)))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--train", action="append", default=[], metavar="METHOD")
    options = parser.parse_args()
    print("repository", "bundled", *options.train, sep="\t")
    rows = []
    for clone in clones(options.folder, tuple(options.names)):
        rows.append([blocked(clone.path), *blocked_after_training(clone.path, options.train)])
        print(clone.name, *(f"{count / COMMITS:.1%}" for count in rows[-1]), sep="\t", flush=True)
    columns = list(zip(*rows, strict=True))
    print("all", *(f"{sum(column) / COMMITS / len(rows):.1%}" for column in columns), sep="\t")
    print("highest", *(f"{max(column) / COMMITS:.1%}" for column in columns), sep="\t")


if __name__ == "__main__":
    main()
