"""Whether the stated risks are at the level of a tracker's bugs, with its export and without.

    python -m benchmarks.fixes_level REPOSITORY EXPORT 2017-01-01

The project is scanned as it was on that day. A file counts as fixed if, in the year after, it was
changed by a commit whose ticket the export calls a bug.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean

import msgspec
from sklearn.metrics import roc_auc_score

from defectscan.git.repository import Repository
from defectscan.history.dates import YEAR
from defectscan.history.later_fixes import read_later_fixes
from defectscan.history.timeline import mainline_at, read_timeline
from defectscan.pipeline.project import open_project
from defectscan.pipeline.survey import survey

_OURS = (sys.executable, "-m", "defectscan")
_MATCHES_NOTHING = "(?!)"


def stated_risks(clone: Path, commit: str) -> dict[str, float]:
    command = [*_OURS, "scan", "--rev", commit, "--format", "json", "--no-cache"]
    files = json.loads(subprocess.check_output(command, cwd=clone))["files"]
    return {file["path"]: file["risk"] for file in files}


def tracker_fixes(clone: Path, start: str, end: str) -> dict[str, bool]:
    with open_project(clone, start) as project:
        config = msgspec.structs.replace(project.config, fix_pattern=_MATCHES_NOTHING)
        files = survey(project).files
        future = read_later_fixes(project._replace(config=config), files, end)
    return {file.path: bool(future.of_file(file.path).fixes) for file in files}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("export", type=os.path.abspath)
    parser.add_argument("day", type=datetime.fromisoformat)
    arguments = parser.parse_args()
    cut = int(arguments.day.replace(tzinfo=UTC).timestamp())
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder)
        cloning = ["git", "clone", "--quiet", "--shared", "--no-checkout", arguments.repository]
        subprocess.run([*cloning, clone], check=True)
        timeline = read_timeline(Repository(clone), "HEAD")[0]
        start, end = mainline_at(timeline, cut), mainline_at(timeline, cut + YEAR)
        assert start and end, "the history starts after that day"
        rows = {"The message": stated_risks(clone, start.id)}
        importing = [*_OURS, "fixes", "import", arguments.export]
        subprocess.run(importing, cwd=clone, check=True, stdout=subprocess.DEVNULL)
        rows["The imported export"] = stated_risks(clone, start.id)
        fixed = tracker_fixes(clone, start.id, end.id)
    paths = sorted(set(fixed).intersection(*rows.values()))
    truth = [fixed[path] for path in paths]
    print(f"Of {len(paths)} files, {fmean(truth):.1%} got a fix of a tracker's bug.\n")
    print("| Fixes told by | Mean stated risk | AUC |\n|---|---|---|")
    for name, risks in rows.items():
        stated = [risks[path] for path in paths]
        print(f"| {name} | {fmean(stated):.1%} | {roc_auc_score(truth, stated):.3f} |")


if __name__ == "__main__":
    main()
