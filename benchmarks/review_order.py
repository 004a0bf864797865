"""How often the briefing's first three functions hold the one that a later fix had to mend.

python -m benchmarks.review_order FOLDER [NAME...] [--tuning]

Each fix of the last eight years is traced, by `git blame` of the lines of code that it deleted, to
the changes of those years that wrote them. The order was chosen on changes whose id is odd, which
`--tuning` takes.
"""

import argparse
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import clones
from defectscan.analysis import Analysis
from defectscan.change.edits import EditedFunction
from defectscan.gate.opening import OpenChange, open_change
from defectscan.gate.range import Request
from defectscan.gate.review.brief import priority
from defectscan.git.log import Commit, read_commits
from defectscan.history.reading import read_history
from defectscan.pipeline.project import Options, Project, open_project
from defectscan.records import as_ranges

CHANGES = 25
OPTIONS = Options(jobs=1)
_BLAMED = re.compile(r"(?ms)^([0-9a-f]{40}) (\d+) \d+ (\d+)$.*?^filename (.*?)$")


class Row(NamedTuple):
    edit: EditedFunction
    fixes: int
    is_guilty: bool


def traced(project: Project) -> dict[str, set[tuple[str, int]]]:
    """For each change, the lines of it that a fix deleted."""
    history = read_history(project, [])
    line = read_commits(project.repository, "HEAD", "--first-parent")
    mainline = {commit.id for commit in line if commit.time > history.start}
    found = defaultdict(set)
    for fix in (edit.commit for edit in history.edits if edit.is_fix):
        for commit, path, number in _blame(project, fix, history.start):
            if commit in mainline:
                found[commit].add((path, number))
    return found


def _blame(project: Project, fix: Commit, since: int) -> Iterator[tuple[str, str, int]]:
    with _opened(project.root, fix.id) as change:
        removed = change.edits.removed
    # Older lines are put down to a commit just past this time, which the caller drops.
    options = ("--incremental", "--first-parent", "-w", f"--max-age={since}")
    for path, lines in removed.items():
        ranges = [f"-L{first},{last}" for first, last in as_ranges(lines)]
        blamed = project.repository.line("blame", *options, *ranges, fix.parents[0], "--", path)
        for commit, first, count, old_path in _BLAMED.findall(blamed):
            yield from ((commit, old_path, int(first) + offset) for offset in range(int(count)))


@contextmanager
def _opened(folder: Path, commit: str) -> Iterator[OpenChange]:
    with (
        Analysis(folder, jobs=1).asking() as workspace,
        open_change(workspace, Request(commits=commit)) as change,
    ):
        yield change


def read_rows(folder: Path, commit: str, guilty: set[tuple[str, int]]) -> list[Row]:
    """Empty unless it edits more than three functions, and wrote a guilty line in one."""
    with _opened(folder, commit) as change:
        if not change.base:
            return []
        edits = change.edits.functions
        verdicts = [any((edit.path, line) in guilty for line in edit.wrote) for edit in edits]
        if len(edits) <= 3 or not any(verdicts):
            return []
        files = [source.as_file() for source in change.files.earlier_versions]
        history = read_history(change.base, files)
    counts = history.function_activity.fixes_in_a_year
    return [
        Row(edit, int(counts[history.number_of(*edit.was)]) if edit.was else 0, is_guilty)
        for edit, is_guilty in zip(edits, verdicts, strict=True)
    ]


def read_repository(folder: Path, is_tuning: bool) -> list[list[Row]]:
    with open_project(folder, options=OPTIONS) as project:
        changes = traced(project)
    half = sorted(commit for commit in changes if int(commit, 16) % 2 == is_tuning)
    found = (read_rows(folder, commit, changes[commit]) for commit in half)
    return list(islice(filter(None, found), CHANGES))


def hits(changes: Sequence[Sequence[Row]], key: Callable[[Row], float], top: int) -> float:
    """The share of changes with a guilty function among the first. Ties fall at random."""
    total = 0.0
    for rows in changes:
        edge = sorted(map(key, rows), reverse=True)[:top][-1]
        ahead = [row.is_guilty for row in rows if key(row) > edge]
        tied = [row.is_guilty for row in rows if key(row) == edge]
        places = min(top, len(rows)) - len(ahead)
        missed = math.comb(tied.count(False), places) / math.comb(len(tied), places)
        total += 1 if any(ahead) else 1 - missed
    return total / len(changes)


def summarise(changes: Sequence[Sequence[Row]]) -> None:
    orders = {
        "The briefing": lambda row: priority(row.edit, row.fixes),
        "Lines added": lambda row: row.edit.added,
        "Random": lambda row: 0,
    }
    sizes = {"All": (4, math.inf), "4 to 10": (4, 10), "11 to 30": (11, 30), "More": (31, math.inf)}
    for title, (least, most) in sizes.items():
        own = [rows for rows in changes if least <= len(rows) <= most]
        for name, key in orders.items() if own else ():
            shares = (f"first {top}: {hits(own, key, top):.1%}" for top in (1, 3, 5))
            print(f"{title} ({len(own)} changes)", name, *shares, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    repositories = clones(options.folder, tuple(options.names))
    summarise([rows for c in repositories for rows in read_repository(c.path, options.tuning)])


if __name__ == "__main__":
    main()
