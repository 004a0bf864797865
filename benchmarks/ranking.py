"""The file ranking against its baselines, with each repository left out of its own fit.

python -m benchmarks.ranking FOLDER            prints the figures
python -m benchmarks.ranking FOLDER --refit    also fits to all, and writes models/ranking.json
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from benchmarks.corpus import clones
from benchmarks.ranking_fit import fit_weights
from benchmarks.snapshots import Snapshot, snapshots
from defectscan.backtest.rankers import BASELINES, CODE_ONLY, FIFTH, OURS, Comparison, set_up
from defectscan.features import Floats
from defectscan.model.formula import probability
from defectscan.model.manifest import DEFAULT_METHOD, METHODS
from defectscan.quality import auc, calibration_error, middle, share_found
from defectscan.ranking.weights import WEIGHTS_FILE

MODELS = Path(__file__).parent.parent / "models"
_RESAMPLES = 5000


class Trial(NamedTuple):
    snapshot: Snapshot
    # By method, under weights that never saw this repository.
    comparisons: dict[str, Comparison]


def held_out(everything: Sequence[Snapshot]) -> list[Trial]:
    trials = []
    for name in dict.fromkeys(snapshot.clone.name for snapshot in everything):
        weights = fit_weights([s for s in everything if s.clone.name != name])
        trials += [
            Trial(s, {m: set_up(s.evidence[m], weights, s.fixes, s.judged) for m in METHODS})
            for s in everything
            if s.clone.name == name and s.judged
        ]
    return trials


def with_interval(values: Sequence[float], groups: Sequence[str], layout: str) -> str:
    """The mean, and its 95% interval. Repositories are resampled, since their years are alike."""
    group = np.unique(groups, return_inverse=True)[1]
    sums, sizes = np.bincount(group, values), np.bincount(group)
    draws = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, len(sums)))
    low, high = middle(sums[draws].sum(axis=1) / sizes[draws].sum(axis=1))
    return f"{np.mean(values):{layout}} ({low:{layout}} to {high:{layout}})"


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def _auc(comparison: Comparison, ranker: str) -> float:
    return auc(comparison.fixed, comparison.scores[ranker])


def _top_fifth(comparison: Comparison, ranker: str) -> float:
    return share_found(
        comparison.scores[ranker], comparison.fixes, np.ones_like(comparison.lines), FIFTH
    )


def _fifth_of_lines(comparison: Comparison, ranker: str) -> float:
    return share_found(
        comparison.orders_for_a_budget[ranker], comparison.fixes, comparison.lines, FIFTH
    )


def print_ranking(trials: Sequence[Trial]) -> None:
    groups = [trial.snapshot.clone.name for trial in trials]
    print(f"{len(trials)} snapshots of {len(set(groups))} repositories.\n")
    measures = ((_auc, ".3f"), (_top_fifth, ".1%"), (_fifth_of_lines, ".1%"))

    def each(measure: Callable, ranker: str, method: str = DEFAULT_METHOD) -> Floats:
        return np.array([measure(trial.comparisons[method], ranker) for trial in trials])

    ours = [(ranker, method) for ranker in (OURS, CODE_ONLY) for method in METHODS]
    rows = [
        [" ".join(who), *(with_interval(each(m, *who), groups, form) for m, form in measures)]
        for who in (*ours, *((baseline,) for baseline in BASELINES))
    ]
    smallest = each(_fifth_of_lines, "smallest-first")
    rows.append(["smallest-first", "", "", with_interval(smallest, groups, ".1%")])
    rows += [
        [
            f"{' '.join(who)} less {baseline}",
            *(
                with_interval(each(m, *who) - each(m, baseline), groups, f"+{f}")
                for m, f in measures
            ),
        ]
        for who in ours
        for baseline in BASELINES
    ]
    lead = with_interval(each(_fifth_of_lines, OURS) - smallest, groups, "+.1%")
    rows.append([f"{OURS} less smallest-first", "", "", lead])
    print_table(["Ranker", "AUC", "Top fifth of files", "A fifth of the lines"], rows)
    aucs = [each(_auc, ranker) for ranker in (OURS, *BASELINES)]
    own = {name: np.array(groups) == name for name in sorted(set(groups))}
    print_table(
        ["Repository", "Snapshots", OURS, *BASELINES],
        [[name, its.sum(), *(f"{a[its].mean():.3f}" for a in aucs)] for name, its in own.items()],
    )
    wins = (aucs[0] > np.maximum(aucs[1], aucs[2])).sum()
    print(f"Ahead of both baselines in {wins} of {len(trials)} snapshots.\n")


def print_calibration(trials: Sequence[Trial]) -> None:
    """Quiet years count here. The base rate is each snapshot's own, known only in hindsight."""
    rows = []
    for ranker in (OURS, CODE_ONLY):
        for method in METHODS:
            comparisons = [trial.comparisons[method] for trial in trials]
            fixed = np.concatenate([comparison.fixed for comparison in comparisons])
            risks = probability(
                np.concatenate([comparison.scores[ranker] for comparison in comparisons])
            )
            rates = np.concatenate([np.full(len(c.fixed), c.fixed.mean()) for c in comparisons])
            brier, flat = (np.mean((each - fixed) ** 2) for each in (risks, rates))
            within = [
                calibration_error(c.fixed, probability(c.scores[ranker])) for c in comparisons
            ]
            figures = calibration_error(fixed, risks), np.median(within), brier, flat
            rows.append([ranker, method, *(f"{x:.3f}" for x in figures), f"{1 - brier / flat:.0%}"])
    print(f"{len(fixed):,} files of {len(trials)} snapshots.\n")
    header = [
        "Ranker",
        "Method",
        "Pooled error",
        "Median error",
        "Brier",
        "Base rate's",
        "Lower by",
    ]
    print_table(header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the clones that benchmarks.corpus made")
    parser.add_argument("--refit", action="store_true")
    arguments = parser.parse_args()
    everything = snapshots(clones(arguments.folder))
    if arguments.refit:
        fitted = msgspec.json.encode(fit_weights(everything))
        (MODELS / WEIGHTS_FILE).write_bytes(msgspec.json.format(fitted) + b"\n")
    trials = held_out(everything)
    print_ranking([trial for trial in trials if trial.snapshot.can_be_judged])
    print_calibration(trials)


if __name__ == "__main__":
    main()
