"""What labels are worth: function-level AUC after a snapshot, with labels from before it.

python -m benchmarks.labels FOLDER    FOLDER holds the clones of benchmarks.corpus
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.corpus import Clone, clones
from defectscan.features import Floats, feature_matrix
from defectscan.history.dates import YEAR
from defectscan.history.fixes.rule import FixRule
from defectscan.history.future import mainline_at, read_future
from defectscan.history.past import read_timeline
from defectscan.labels.evidence import Match, gather, settle, unlabelled
from defectscan.labels.file import Label
from defectscan.labels.mine import read_findings, read_fixes
from defectscan.labels.uncertainty import choose
from defectscan.learn.fitting import TrainingData, fit
from defectscan.learn.tables import bundled_tables
from defectscan.model.manifest import METHODS, Method
from defectscan.model.store import bundled_model
from defectscan.pipeline.project import at_revision, open_project
from defectscan.pipeline.survey import survey
from defectscan.quality import auc
from defectscan.records import Function, SourceFile

REPOSITORIES = ("scrapy", "redis", "commons-lang", "caddy", "eslint")
SIZES = (20, 50, 200)
SOURCES = ("mined", "random", "suggested")
FIXES_READ = 400


class Snapshot(NamedTuple):
    name: str
    files: tuple[SourceFile, ...]
    # What `label mine` finds at the snapshot.
    defective: list[Match]
    clean: list[Match]
    # The path and name of each function that a fix changed in the following year.
    fixed_later: set[tuple[str, str]]

    @property
    def functions(self) -> list[tuple[SourceFile, Function]]:
        return unlabelled(self.files, [])

    @property
    def features(self) -> Floats:
        return feature_matrix([function.counts for _, function in self.functions])

    @property
    def truth(self) -> list[bool]:
        return [(file.path, f.name) in self.fixed_later for file, f in self.functions]


def take_snapshot(clone: Clone) -> Snapshot:
    """The repository a year before its pinned commit."""
    with open_project(clone.path) as project:
        repository = project.repository
        timeline, _ = read_timeline(repository, repository.commit("HEAD"))
        start = mainline_at(timeline, timeline[-1].time - YEAR)
        future = read_future(
            repository, timeline, (start, timeline[-1]), FixRule(), project.cache, ()
        )
        with at_revision(project, start.id) as past:
            found = survey(past)
            mined = read_findings(past, FIXES_READ)
            later, _ = read_fixes(past, found, [edit for edit in future.edits if edit.is_fix])
    return Snapshot(clone.name, found.files, mined.defective, mined.clean, _names(later))


def _names(matches: list[Match]) -> set[tuple[str, str]]:
    return {(match.label.path, match.functions[0].name) for match in matches}


def draw_labels(
    snapshot: Snapshot, source: str, size: int, method: Method, seed: int
) -> list[Match]:
    """Asked about a function, the stand-in for a user says whether it had a fix before."""
    random = np.random.default_rng(seed)
    if source == "mined":
        kinds = (snapshot.defective, snapshot.clean)
        drawn = [kind[i] for kind in kinds for i in random.permutation(len(kind))[: size // 2]]
    else:
        functions, fixed_before = snapshot.functions, _names(snapshot.defective)
        rows = random.permutation(len(functions))[:size]
        if source == "suggested":
            formula = bundled_model(method).formula
            rows = [c.row for c in choose(formula, snapshot.features, feature_matrix([]), size)]
        drawn = [
            Match(Label(file.path, f.name, (file.path, f.name) in fixed_before), (f,))
            for file, f in (functions[row] for row in rows)
        ]
    numbered = [m._replace(label=m.label._replace(line=n)) for n, m in enumerate(drawn, 1)]
    return settle(numbered)[0]


def trials(snapshot: Snapshot, seed: int) -> Iterator[dict]:
    features, truth = snapshot.features, snapshot.truth
    for method, (source, size) in product(METHODS, [("none", 0), *product(SOURCES, SIZES)]):
        matches = draw_labels(snapshot, source, size, method, seed)
        evidence = gather(matches, bundled_model().risk)
        pool = feature_matrix([f.counts for _, f in unlabelled(snapshot.files, matches)])
        for with_pool in (False, True):
            fitted = fit(
                method,
                TrainingData(bundled_tables(), evidence, pool[: len(pool) * with_pool]),
                seed,
            )
            yield {
                "repository": snapshot.name,
                "cell": (method, source, size, with_pool),
                "auc": auc(truth, fitted.formula.log_odds(features)),
                "defective": int(evidence.truth.sum()),
                "taken_up": fitted.taken_up / len(pool),
                "adjusted": fitted.is_adjusted,
            }


def report(snapshots: list[Snapshot], results: list[dict]) -> None:
    print("| Repository | Functions | Fixed later | Lines |", " | ".join(METHODS), "|")
    baselines = defaultdict(dict)
    for each in snapshots:
        scores = {"lines": each.features[:, 0]}
        scores |= {method: bundled_model(method).score(each.features) for method in METHODS}
        for ranker, values in scores.items():
            baselines[ranker][each.name] = auc(each.truth, values)
        figures = " | ".join(f"{baselines[ranker][each.name]:.3f}" for ranker in scores)
        print(f"| {each.name} | {len(each.truth):,} | {sum(each.truth)} | {figures} |")
    print(
        "| Mean | | |", " | ".join(f"{np.mean([*b.values()]):.3f}" for b in baselines.values()), "|"
    )
    cells = defaultdict(list)
    for result in results:
        gain = result["auc"] - baselines[result["cell"][0]][result["repository"]]
        cells[result["cell"]].append(result | {"gain": gain})
    print("\nMean AUC less the bundled model's, with the least and the greatest in brackets:")
    print("| Labels | Defective |", " | ".join(f"{m} | with unlabelled" for m in METHODS), "|")
    for source, size in dict.fromkeys(cell[1:3] for cell in cells):
        row = [cells[method, source, size, pool] for method in METHODS for pool in (False, True)]
        gains = [[result["gain"] for result in cell] for cell in row]
        figures = " | ".join(f"{np.mean(g):+.3f} ({min(g):+.3f}, {max(g):+.3f})" for g in gains)
        print(f"| {size} {source} | {np.mean([r['defective'] for r in row[0]]):.0f} | {figures} |")
    for method in METHODS:
        runs = [r for cell, rs in cells.items() if cell[0] == method and cell[3] for r in rs]
        means = {key: np.mean([r[key] for r in runs]) for key in ("gain", "taken_up", "adjusted")}
        print(method, "as `train` runs it:", *(f"{k} {v:.4f}" for k, v in means.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--results", type=Path, help="also write each run here, as JSON")
    arguments = parser.parse_args()
    snapshots = [take_snapshot(clone) for clone in clones(arguments.folder, REPOSITORIES)]
    results = [r for s in snapshots for seed in range(arguments.seeds) for r in trials(s, seed)]
    if arguments.results:
        arguments.results.write_text(json.dumps(results))
    report(snapshots, results)


if __name__ == "__main__":
    main()
