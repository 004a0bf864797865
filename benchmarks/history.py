"""Each function's fixes, beside those that `git log -L` finds.

python -m benchmarks.history FOLDER    prints the counts, and each difference to be read
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.corpus import Clone, clones
from defectscan.history.reading import survey_with_history
from defectscan.history.records import History
from defectscan.pipeline.project import open_project
from defectscan.records import TOP_LEVEL, Function

REPOSITORIES = ("scrapy", "libuv", "clap", "caddy", "vite")
# Of each repository.
FUNCTIONS, MOVED = 20, 7


def sample(history: History) -> Iterator[tuple[str, Function, bool]]:
    """Functions that a fix changed, and whether each has moved since one. None holds another."""
    pools: dict[bool, list[tuple[str, Function]]] = {True: [], False: []}
    for file in history.files:
        for function in file.functions:
            past = history.of_function(file.path, function)
            inner = (
                f for f in file.functions if function.start_line < f.start_line <= function.end_line
            )
            if past.fixes and function.name != TOP_LEVEL and not any(inner):
                first = past.fixes[-1].edit.commit.time
                moved = any(move.commit and move.commit.time > first for move in past.moves)
                pools[moved].append((file.path, function))
    some = min(MOVED, len(pools[True]))
    for moved, count in ((True, some), (False, FUNCTIONS - some)):
        for path, function in Random(0).sample(pools[moved], count):
            yield path, function, moved


def by_git(clone: Clone, path: str, function: Function) -> set[str]:
    lines = f"-L{function.start_line},{function.end_line}:{path}"
    command = ["git", "-C", str(clone.path), "log", "--no-patch", "--format=%H", lines]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def main(folder: Path) -> None:
    for clone in clones(folder, REPOSITORIES):
        with open_project(clone.path) as project:
            history = survey_with_history(project)[1]
        assert history
        fixes = {
            edit.commit.id: edit.commit.subject
            for edit in history.edits
            if edit.is_fix and edit.commit.time >= history.functions_start
        }
        same = total = 0
        for path, function, moved in sample(history):
            touches = history.of_function(path, function).touches
            ours = {touch.edit.commit.id for touch in touches} & fixes.keys()
            theirs = by_git(clone, path, function) & fixes.keys()
            same, total = same + (ours == theirs), total + 1
            for commit in sorted(ours ^ theirs):
                who = "only ours" if commit in ours else "only git's"
                place = f"{path}:{function.name}@{function.start_line}" + " (moved)" * moved
                print(f"  {place}: {who}: {commit[:10]} {fixes[commit][:60]}")
        print(f"{clone.name}: the same fixes for {same} of {total} functions.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
