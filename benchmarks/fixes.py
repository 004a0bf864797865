"""How well fixes are told from other commits, on four labelled sets, beside plain keywords.

    python -m benchmarks.fixes FOLDER [--half development]

FOLDER holds levin.csv, amit.csv, jira.csv and pytest-pulls.csv, with the columns commit, is_fix,
subject and body, and for pull requests branch. A hash of the commit splits each set in halves.
The rule was written with only the development half in view.
"""

import argparse
import csv
import hashlib
import re
import tempfile
from pathlib import Path

from defectscan.git.log import Commit
from defectscan.history.fixes.decide import FixFinder
from defectscan.history.fixes.settings import FixSettings
from defectscan.pipeline.project import Options, open_project

SETS = ("levin", "amit", "jira", "pytest-pulls")
_SEED = 13
_KEYWORDS = re.compile(r"(?i)\b(fix(e[sd]|ing)?|bug(s|fix)?|defects?)\b")


def is_held_out(commit: str) -> bool:
    return hashlib.sha256(f"{_SEED}:{commit}".encode()).digest()[0] % 2 == 1


def is_fix(finder: FixFinder, row: dict[str, str]) -> bool:
    """The sets hold no files, so each commit changes one. A merge brings one silent commit."""
    subject, body = row["subject"], row["body"]
    if "branch" in row:
        branch = row["branch"].replace(" ", "-") or "topic"
        subject, body = f"Merge pull request #1 from someone/{branch}", f"{subject}\n\n{body}"
    commits = [Commit("change", ("start",), 0, "", subject, body)]
    if subject.startswith("Merge "):
        merge = Commit("merge", ("start", "change"), 0, "", subject, body)
        commits = [Commit("change", ("start",), 0, "", "Work"), merge]
    return finder.decide(commits, {"change": ["app.py"]}).by_commit["change"].is_fix


def figures(truth: list[bool], called: list[bool]) -> str:
    right = sum(t and c for t, c in zip(truth, called, strict=True))
    return f"{right / sum(called):.3f} | {right / sum(truth):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["held-out", "development"], default="held-out")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as empty,
        open_project(Path(empty), options=Options(use_cache=False)) as project,
    ):
        finder = FixFinder(FixSettings(project))
    print("| Set | Commits | Fixes | Keywords: precision | recall | Ours: precision | recall |")
    print("|---|---|---|---|---|---|---|")
    for name in SETS:
        with (arguments.folder / f"{name}.csv").open(encoding="utf-8", newline="") as stream:
            rows = list(csv.DictReader(stream))
        rows = [r for r in rows if is_held_out(r["commit"]) == (arguments.half == "held-out")]
        truth = [row["is_fix"] == "1" for row in rows]
        plain = figures(truth, [bool(_KEYWORDS.search(row["subject"])) for row in rows])
        ours = figures(truth, [is_fix(finder, row) for row in rows])
        print(f"| {name} | {len(rows):,} | {sum(truth)} | {plain} | {ours} |")


if __name__ == "__main__":
    main()
