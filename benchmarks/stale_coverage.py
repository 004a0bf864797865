"""How often a coverage report is refused once lines have moved, and how often though it is fresh.

python -m benchmarks.stale_coverage FOLDER REPORT...

Each report is a fresh one of the project in FOLDER, whose files are only read.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from defectscan.coverage.read import read_coverage
from defectscan.pipeline.project import open_project
from defectscan.pipeline.survey import survey
from defectscan.records import TOP_LEVEL

_ROUNDS = 10
_MOST_LINES = 3
# Shorter files are mostly declarations, and may have no listed line below an edit.
_LEAST_LINES = 10
_COMMIT = ("-c", "user.name=T", "-c", "user.email=t@example.invalid", "commit", "-qm", "Start")


def main() -> None:
    folder, *reports = map(Path, sys.argv[1:])
    for report in reports:
        with open_project(folder) as project:
            files = survey(project).files
            fresh = read_coverage([report], project, files)
        # By file, the lines in functions below which the report lists another.
        places = {
            file.path: lines
            for file in files
            if (known := fresh.of_file(file.path)) and known.lines >= _LEAST_LINES
            if (
                lines := [
                    line
                    for function in file.functions
                    if function.name != TOP_LEVEL and fresh.of_function(file.path, function)
                    for line in range(function.start_line + 1, function.end_line - 1)
                ]
            )
        }
        refused = [note for note in fresh.notes if "do not fit" in note]
        print(f"{report.name}: {len(fresh.files)} fresh files fit.", *refused)
        for has_git in (False, True):
            caught = _caught(folder, report, places, has_git)
            print(f"  {'With' if has_git else 'Without'} git: {caught} of {_ROUNDS * len(places)}")


def _caught(folder: Path, report: Path, places: dict[str, list[int]], has_git: bool) -> int:
    """In each round, every file gets a few lines of one function doubled, or loses a few."""
    choices = random.Random(0)
    texts = {path: (folder / path).read_text().splitlines(keepends=True) for path in places}
    caught = 0
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for path, lines in texts.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text("".join(lines))
        before = f"@{int(min(report.stat().st_mtime, time.time())) - 3600} +0000"
        for command in [("init", "-q"), ("add", "."), _COMMIT] if has_git else []:
            environment = os.environ | {"GIT_COMMITTER_DATE": before}
            subprocess.run(["git", *command], cwd=root, env=environment, check=True)
        for _ in range(_ROUNDS):
            for path, lines in texts.items():
                (root / path).write_text(_edited(lines, places[path], choices))
            with open_project(root) as project:
                files = survey(project).files
                caught += len(places) - len(read_coverage([report], project, files).files)
    return caught


def _edited(lines: list[str], places: list[int], choices: random.Random) -> str:
    """Only whole statements on lines of their own are touched, so that the code still parses."""
    simple = [n for n in places if _is_simple(lines[n - 1])] or places
    at = choices.choice(simple) - 1
    copies = choices.choice([0, 0, 0, *range(2, _MOST_LINES + 2)])
    return "".join([*lines[:at], lines[at] * copies, *lines[at + 1 :]])


def _is_simple(line: str) -> bool:
    is_balanced = all(line.count(a) == line.count(b) for a, b in ("()", "[]", "{}"))
    return is_balanced and line.rstrip().endswith((")", ";"))


if __name__ == "__main__":
    main()
