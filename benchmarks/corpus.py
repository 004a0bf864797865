"""The public repositories that we train and measure on, each pinned to a commit.

python -m benchmarks.corpus FOLDER [LIST.csv]    clones those that FOLDER lacks
"""

import csv
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

_LIST = Path(__file__).with_name("repositories.csv")


class Clone(NamedTuple):
    name: str
    repository: str
    commit: str
    language: str
    path: Path


def clones(folder: Path, names: tuple[str, ...] = (), listing: Path = _LIST) -> list[Clone]:
    """Every repository, or those named. Each must be in `folder`, at its commit."""
    chosen = [clone for clone in _listed(folder, listing) if not names or clone.name in names]
    for clone in chosen:
        head = subprocess.run(["git", "-C", clone.path, "rev-parse", "HEAD"], capture_output=True)
        if not head.stdout.startswith(clone.commit.encode()):
            sys.exit(f"{clone.path} is not at {clone.commit}. Run benchmarks.corpus first.")
    return chosen


def _listed(folder: Path, listing: Path) -> list[Clone]:
    with listing.open(newline="") as stream:
        rows = [(row["repository"].partition("/")[2], row) for row in csv.DictReader(stream)]
    return [Clone(name=name, path=folder / name, **row) for name, row in rows]


def main(folder: Path, listing: Path = _LIST) -> None:
    for clone in _listed(folder, listing):
        if not clone.path.exists():
            address = f"https://github.com/{clone.repository}.git"
            subprocess.run(["git", "clone", "--no-checkout", address, clone.path], check=True)
        subprocess.run(["git", "-C", clone.path, "checkout", "--detach", clone.commit], check=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
