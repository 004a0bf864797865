"""Whether the functions that the gate flags go on to be fixed, beside a plain limit on v(g).

python -m benchmarks.gate_fixes FOLDER [NAME...]

It replays the first-parent commits that end a year before each repository's pinned one. A function
counts as fixed if a fix that landed in the next year changed a line of it, under the same path and
name.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.corpus import clones
from defectscan.gate.check import Gate
from defectscan.gate.pairing import is_unchanged, pair_file
from defectscan.gate.replay import changes_of, gate_of_work_tree
from defectscan.git.log import Commit, read_changes, read_commits
from defectscan.git.repository import GitError, Repository
from defectscan.history.fixes.rule import FixRule
from defectscan.metrics.languages import language_of
from defectscan.records import TOP_LEVEL

COMMITS = 100
YEAR = 365 * 86_400
_HUNK = re.compile(rb"(?m)^@@ -(\d+)(?:,(\d+))? ")


class Row(NamedTuple):
    """One function that one commit changed or added."""

    repository: str
    commit: str
    complexity: int
    gained_a_branch: bool
    flagged: bool
    fixed: bool


def read_inputs(name: str, folder: Path) -> list[Row]:
    repository = Repository(folder.resolve())
    line = read_commits(repository, "HEAD", "--first-parent")
    first = next(i for i, commit in enumerate(line) if commit.time <= line[0].time - YEAR)
    commits = line[first : first + COMMITS]
    with gate_of_work_tree(repository) as gate:
        changed = []
        for position, (commit, files) in enumerate(changes_of(gate, commits), first):
            verdict = gate.verdict(files, commit.parents[:1], "")
            flagged = {(f.after.path, f.after.function, f.start_line) for f in verdict.findings}
            pairs = [p for file in files.views[0] if file.judged for p in pair_file(file)[0]]
            for before, after in (pair for pair in pairs if not is_unchanged(pair)):
                function = after.function
                if function.is_test or function.name == TOP_LEVEL:
                    continue
                complexity = function.counts.cyclomatic_complexity
                gained = complexity > (before.counts.cyclomatic_complexity if before else 1)
                key = (after.source.path, function.name)
                is_flagged = (*key, function.start_line) in flagged
                row = Row(name, commit.id, complexity, gained, is_flagged, fixed=False)
                changed.append((position, key, row))
        landed = _fixes(gate, line[: first + COMMITS], {key[0] for _, key, _ in changed})
    return [
        row._replace(
            fixed=any(
                at < position and line[at].time <= line[position].time + YEAR for at in landed[key]
            )
        )
        for position, key, row in changed
    ]


def _fixes(gate: Gate, line: list[Commit], paths: set[str]) -> dict[tuple[str, str], list[int]]:
    """For each function, the positions on the first-parent line at which its fixes landed."""
    everything = {c.id: c for c in read_commits(gate.repository, f"{line[-1].id}..HEAD")}
    # A fix within a pull request lands with it, so it is no later fix of that pull request.
    positions: dict[str, int] = {}
    for position in reversed(range(len(line))):
        pending = [line[position].id]
        while pending:
            if (commit := everything.get(pending.pop())) and commit.id not in positions:
                positions[commit.id] = position
                pending += commit.parents
    rule = FixRule()
    likely = [c for c in everything.values() if len(c.parents) == 1 and rule.matches(c.subject)]
    landed = defaultdict(list)
    for fix, changes, _ in read_changes(gate.repository, likely):
        if rule.is_fix(everything[fix], (change.path for change in changes)):
            for change in changes:
                if change.old_path in paths and change.status in "MR":
                    for name in _touched(gate, change.old_path, change.old_blob, change.new_blob):
                        landed[change.old_path, name].append(positions[fix])
    return landed


def _touched(gate: Gate, path: str, old: str, new: str) -> set[str]:
    """The innermost functions that hold a changed line."""
    measured = gate.sources.measurement(old, language_of(path))
    try:
        patch = gate.repository.run("diff", "--no-ext-diff", "--no-color", "-U0", old, new)
    except GitError:
        return set()
    names = set()
    for start, size in _HUNK.findall(patch) if not isinstance(measured, str) else ():
        inserts = size == b"0"
        for line in range(int(start), int(start) + max(int(size or 1), 1)):
            around = [f for f in measured.functions if f.start_line <= line <= f.end_line - inserts]
            names.update(function.name for function in around[-1:])
    return names


def blocked(rows: list[Row]) -> int:
    return len({row.commit for row in rows})


def report(title: str, rows: list[Row], is_flagged) -> None:
    flagged = [row for row in rows if is_flagged(row)]
    totals = defaultdict(lambda: np.zeros(4))
    for row in rows:
        totals[row.repository][2 * is_flagged(row) :][:2] += (row.fixed, 1)
    table = np.array(list(totals.values()))
    draws = np.random.default_rng(0).integers(len(table), size=(2000, len(table)))
    sums = table[draws].sum(axis=1)
    ratios = (sums[:, 2] / sums[:, 3]) / (sums[:, 0] / sums[:, 1])
    low, high = np.nanpercentile(ratios, [2.5, 97.5])
    passed_fixed, passed, fixed, count = table.sum(axis=0)
    innocent = blocked(flagged) - blocked([row for row in flagged if row.gained_a_branch])
    print(
        f"{title}: blocks {blocked(flagged)} commits, {innocent} of them for functions that gained "
        f"no branch. Fixed: {fixed / count:.1%} of {count:.0f} flagged functions, "
        f"{passed_fixed / passed:.1%} of {passed:.0f} passed. "
        f"Ratio {fixed / count / (passed_fixed / passed):.2f} ({low:.2f} to {high:.2f})"
    )


def main(folder: Path, names: tuple[str, ...]) -> None:
    rows = []
    for clone in clones(folder, names):
        rows += read_inputs(clone.name, clone.path)
        print(clone.name, file=sys.stderr, flush=True)
    report("gate", rows, lambda row: row.flagged)
    target = blocked([row for row in rows if row.flagged])
    limit = min(
        range(1, 500),
        key=lambda limit: abs(blocked([row for row in rows if row.complexity > limit]) - target),
    )
    report(f"v(g) > {limit}", rows, lambda row: row.complexity > limit)


if __name__ == "__main__":
    main(Path(sys.argv[1]), tuple(sys.argv[2:]))
