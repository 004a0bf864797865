"""How many commits the gate blocks, and whether the functions that it flags go on to be fixed.

python -m benchmarks.gate_replay FOLDER [NAME...] [--tuning]

It replays the first-parent commits that end a year before each repository's pinned one. The
defaults were chosen on the commits before those, which `--tuning` replays.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.corpus import clones
from defectscan.analysis import Analysis
from defectscan.change.pairs import pair_file
from defectscan.gate.judge import Judge
from defectscan.gate.opening import Gate, gate_of_work_tree
from defectscan.gate.records import Finding
from defectscan.gate.replay import changes_of
from defectscan.gate.rule import size_of
from defectscan.git.log import Commit, read_commits
from defectscan.git.repository import Repository
from defectscan.history.dates import YEAR
from defectscan.history.later_fixes import read_later_fixes
from defectscan.history.reading import read_history
from defectscan.pipeline.project import at_revision
from defectscan.pipeline.survey import survey
from defectscan.records import TOP_LEVEL

COMMITS = 100


class Row(NamedTuple):
    """One function that one commit changed or added."""

    path: str
    name: str
    complexity: int
    gained_a_branch: bool
    finding: Finding | None
    # Its fixes in the year before and in the year after. None if it is lost from sight.
    fixes: tuple[int, int] | None = None


class Judged(NamedTuple):
    repository: str
    commit: Commit
    is_fix: bool
    findings: Sequence[Finding]
    rows: Sequence[Row]


def replay(name: str, gate: Gate, is_tuning: bool) -> list[Judged]:
    line = read_commits(gate.repository, "HEAD", "--first-parent")
    first = next(i for i, commit in enumerate(line) if commit.time <= line[0].time - YEAR)
    first += COMMITS * is_tuning
    found = []
    for commit, change in changes_of(gate, line[first : first + COMMITS]):
        findings = Judge(change).verdict(None).failures
        flagged = {(f.path, f.function, f.start_line): f for f in findings}
        pairs = [
            pair for file in change.files.by_parent[0] if file.judged for pair in pair_file(file)[0]
        ]
        rows = [
            Row(
                after.file.path,
                after.function.name,
                after.counts.cyclomatic_complexity,
                size_of(after).branches > (size_of(before).branches if before else 0),
                flagged.get((after.file.path, *after.function[:2])),
            )
            for before, after in (pair for pair in pairs if not pair.has_same_digest)
            if not after.function.is_test and after.function.name != TOP_LEVEL
        ]
        found.append(Judged(name, commit, False, findings, rows))
    return _with_fixes(gate, line, first, found)


def _with_fixes(gate: Gate, line: list[Commit], first: int, found: list[Judged]) -> list[Judged]:
    """Each function is looked up in the last replayed commit, and followed both ways from there."""
    paths = sorted({row.path for judged in found for row in judged.rows})
    end = next(commit for commit in line if commit.time <= line[first].time + YEAR)
    with at_revision(gate.project, line[first].id) as project:
        files = survey(project, paths=paths).files
        sides = read_history(project, files), read_later_fixes(project, files, end.id)
    landed = landings(gate.repository, line)
    fixes = defaultdict(set)
    names = Counter((file.path, function.name) for file in files for function in file.functions)
    for file in files:
        for function in file.functions:
            for history in sides:
                pasts = history.of_function(file.path, function).fixes
                fixes[file.path, function.name] |= {landed[fix.edit.commit.id] for fix in pasts}
    fixing = {landed[edit.lead.id] for edit in sides[0].edits if edit.is_fix}

    def around(row: Row, position: int) -> tuple[int, int] | None:
        if names[row.path, row.name] != 1:
            return None
        near = [
            at
            for at in fixes[row.path, row.name]
            if abs(line[at].time - line[position].time) <= YEAR
        ]
        return sum(at > position for at in near), sum(at < position for at in near)

    return [
        judged._replace(
            is_fix=position in fixing,
            rows=[row._replace(fixes=around(row, position)) for row in judged.rows],
        )
        for position, judged in enumerate(found, first)
    ]


def landings(repository: Repository, line: Sequence[Commit]) -> dict[str, int]:
    """For each commit, the position on the first-parent line of the one that brought it in."""
    everything = {commit.id: commit for commit in read_commits(repository, "HEAD")}
    positions: dict[str, int] = {}
    for position in reversed(range(len(line))):
        pending = [line[position].id]
        while pending:
            if (commit := everything.get(pending.pop())) and commit.id not in positions:
                positions[commit.id] = position
                pending += commit.parents
    return positions


def report(title: str, commits: Sequence[Judged], is_flagged: Callable[[Row], bool]) -> None:
    totals = defaultdict(lambda: np.zeros(4))
    for judged in commits:
        for row in (row for row in judged.rows if row.fixes):
            totals[judged.repository][2 * is_flagged(row) :][:2] += (row.fixes[1] > 0, 1)
    table = np.array(list(totals.values()))
    draws = np.random.default_rng(0).integers(len(table), size=(2000, len(table)))
    sums = table[draws].sum(axis=1)
    sums = sums[sums[:, 3] > 0]
    low, high = np.percentile((sums[:, 2] / sums[:, 3]) / (sums[:, 0] / sums[:, 1]), [2.5, 97.5])
    passed_fixed, passed, fixed, count = table.sum(axis=0)
    blocked = [judged for judged in commits if any(map(is_flagged, judged.rows))]
    innocent = sum(not any(is_flagged(r) and r.gained_a_branch for r in j.rows) for j in blocked)
    print(
        f"{title}: {len(blocked)} commits, of which {sum(j.is_fix for j in blocked)} are fixes and "
        f"{innocent} add no branch to a flagged function. Fixed within a year: {fixed / count:.1%} "
        f"of {count:.0f} flagged functions, {passed_fixed / passed:.1%} of {passed:.0f} passed. "
        f"Ratio {fixed / count / (passed_fixed / passed):.2f} ({low:.2f} to {high:.2f})"
    )


def summarise(commits: Sequence[Judged]) -> None:
    blocked = [judged for judged in commits if judged.findings]
    fixes = sum(judged.is_fix for judged in commits)
    print(f"Blocked: {len(blocked)} of {len(commits)} commits, ", end="")
    print(f"{sum(judged.is_fix for judged in blocked)} of {fixes} fixes")
    print("Most:", Counter(judged.repository for judged in blocked).most_common(4))
    report("The gate", commits, lambda row: row.finding is not None)
    highest = [max((row.complexity for row in judged.rows), default=0) for judged in commits]
    limit = sorted(highest, reverse=True)[len(blocked)]
    report(f"v(g) above {limit}", commits, lambda row: row.complexity > limit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    commits = []
    for clone in clones(options.folder, tuple(options.names)):
        with (
            Analysis(clone.path, jobs=1).asking() as workspace,
            gate_of_work_tree(workspace) as gate,
        ):
            commits += (own := replay(clone.name, gate, options.tuning))
        for judged in own:
            for finding in judged.findings:
                place = f"{finding.path}:{finding.line} {finding.function}"
                print(
                    clone.name, judged.commit.id[:10], place, *finding.reasons, sep="\t", flush=True
                )
    summarise(commits)


if __name__ == "__main__":
    main()
