"""What each signal of the ranking is worth, and what other signals would add.

python -m benchmarks.ranking_leads FOLDER

Each row is a change in mean AUC, with each repository left out of its own fit. Signals that look
inside commits must measure every version of every file, so they get fewer snapshots.
"""

import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.corpus import Clone, clones
from benchmarks.ranking import print_table, with_interval
from benchmarks.ranking_fit import fit_order, judged_table
from benchmarks.snapshots import Snapshot, snapshots
from defectscan.features import Floats
from defectscan.history.dates import YEAR
from defectscan.history.edits import Edit
from defectscan.history.versions import changed_functions
from defectscan.model.manifest import DEFAULT_METHOD
from defectscan.pipeline.project import open_project
from defectscan.quality import auc
from defectscan.ranking.signals import CODE_SIGNALS, HISTORY_SIGNALS, Signals, code_signal

_TOO_LARGE = ("curl", "prometheus", "redis", "rocksdb")
_INSIDE_YEARS = 3
_CLOSES = r"(close[sd]?|fix(e[sd])?|resolve[sd]?):? +([[:alnum:]/_.-]*#[0-9]+|https?://)"

Variant = Callable[[Snapshot], Signals]


def only(*names: str) -> Variant:
    return lambda snapshot: {n: snapshot.evidence[DEFAULT_METHOD].signals[n] for n in names}


ours = only(*HISTORY_SIGNALS)


def without_each(names: Sequence[str]) -> Iterator[tuple[str, Variant]]:
    for name in names:
        yield f"Without {name}", only(*(other for other in names if other != name))


def held_out_aucs(everything: Sequence[Snapshot], variant: Variant) -> Floats:
    tables = [judged_table(s, list(variant(s).values())) for s in everything]
    names = [snapshot.clone.name for snapshot in everything]
    fits = {
        name: fit_order([t for t, other in zip(tables, names, strict=True) if other != name])
        for name in set(names)
    }
    pairs = zip(tables, names, strict=True)
    return np.array([auc(fixed, signals @ fits[name]) for (signals, fixed), name in pairs])


def _decayed(snapshot: Snapshot, weight: Callable[[str, Edit], float], half_life: float) -> Floats:
    """For each file, the logarithm of its edits' weights, halved every `half_life` years."""
    history, totals = snapshot.history, []
    for file in snapshot.evidence[DEFAULT_METHOD].files:
        edits = history.files[file.path].edits if file.path in history.files else ()
        ages = [(history.now - edit.commit.time) / YEAR / half_life for edit in edits]
        totals.append(sum(weight(file.path, e) * 0.5**a for e, a in zip(edits, ages, strict=True)))
    return np.log1p(totals)


@cache
def _closing_commits(clone: Clone) -> set[str]:
    command = ["git", "-C", clone.path, "rev-list", "-i", "-E", f"--grep={_CLOSES}", clone.commit]
    return set(subprocess.run(command, capture_output=True, check=True, text=True).stdout.split())


def _more(name: str, weight: Callable[[Snapshot, Edit], float], half_life: float) -> Variant:
    return lambda s: ours(s) | {name: _decayed(s, lambda _, edit: weight(s, edit), half_life)}


def outside_variants() -> Iterator[tuple[str, Variant]]:
    yield from without_each(HISTORY_SIGNALS)
    yield "With the folder", only(*HISTORY_SIGNALS, "core")
    yield "Commits all alike", _more("commits", lambda _, edit: not edit.is_routine, 0.5)

    def plain_sum(s: Snapshot) -> Signals:
        sums = [risks.sum() for risks in s.evidence[DEFAULT_METHOD].code.functions]
        return ours(s) | {"code": code_signal(np.array(sums))}

    yield "Function risks summed, not squared", plain_sum
    yield "With fixes that change a test", _more("+", lambda _, e: e.is_fix and e.changes_a_test, 4)
    yield (
        "With commits that close an issue",
        _more("+", lambda s, edit: edit.commit.id in _closing_commits(s.clone), 4),
    )
    yield "With reverts", _more("+", lambda _, e: bool(re.match("Revert", e.commit.subject)), 4)


def inside_signals(snapshot: Snapshot) -> Signals:
    """From the functions that each commit of the last year changed."""
    history, evidence = snapshot.history, snapshot.evidence[DEFAULT_METHOD]
    edits = [
        (file.path, edit)
        for file in (evidence.files[index] for index in snapshot.judged)
        for edit in (history.files[file.path].edits if file.path in history.files else ())
        if history.now - edit.commit.time < YEAR and not edit.is_routine
    ]
    with open_project(snapshot.clone.path) as project:
        changes = [history.files[path].changes[edit.commit.id] for path, edit in edits]
        found = changed_functions(project, changes)
    idle = {(p, e.commit.id) for (p, e), names in zip(edits, found, strict=True) if names == []}
    commits, fixes = defaultdict(float), defaultdict(float)
    for (path, edit), names in zip(edits, found, strict=True):
        for name in names or ():
            commits[path, name] += edit.weight * 0.25 ** ((history.now - edit.commit.time) / YEAR)
            fixes[path, name] += edit.is_fix

    def over_functions(worth: Callable[[tuple[str, str], float], float]) -> Floats:
        return np.log1p(
            [
                sum(
                    worth((file.path, f.name), r)
                    for f, r in zip(file.functions, risks, strict=True)
                )
                for file, risks in zip(evidence.files, evidence.code.functions, strict=True)
            ]
        )

    return {
        "tokens": _decayed(snapshot, lambda p, e: e.weight * ((p, e.commit.id) not in idle), 0.5),
        "touched": over_functions(lambda key, risk: risk * (commits.get(key, 0) > 0)),
        "commits": over_functions(lambda key, risk: risk * np.log1p(commits.get(key, 0))),
        "fixes": over_functions(lambda key, risk: np.log1p(fixes.get(key, 0))),
    }


def inside_variants(everything: Sequence[Snapshot]) -> Iterator[tuple[str, Variant]]:
    found = {id(snapshot): inside_signals(snapshot) for snapshot in everything}

    def using(**names: str) -> Variant:
        return lambda s: ours(s) | {ours_: found[id(s)][name] for ours_, name in names.items()}

    yield "Only commits that change a function's tokens", using(commits="tokens")
    yield "With the risk of the functions that commits touched", using(more="touched")
    yield "With each function's own commits and fixes", using(more="commits", most="fixes")


def report(
    everything: Sequence[Snapshot], whole: Variant, variants: Iterator[tuple[str, Variant]]
) -> None:
    groups, base = [s.clone.name for s in everything], held_out_aucs(everything, whole)
    print(f"{len(groups)} snapshots of {len(set(groups))} repositories: AUC {base.mean():.4f}\n")
    rows = [
        [title, with_interval(held_out_aucs(everything, variant) - base, groups, "+.4f")]
        for title, variant in variants
    ]
    print_table(["Variant", "Change in AUC"], rows)
    sys.stdout.flush()


def main(folder: Path) -> None:
    everything = [snapshot for snapshot in snapshots(clones(folder)) if snapshot.can_be_judged]
    report(everything, ours, outside_variants())
    report(everything, only(*CODE_SIGNALS), without_each(CODE_SIGNALS))
    few = [
        s for s in everything if s.years_back <= _INSIDE_YEARS and s.clone.name not in _TOO_LARGE
    ]
    report(few, ours, inside_variants(few))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
