"""What each signal is worth: the change in AUC when the weights are fitted without it.

python -m benchmarks.ranking_signals FOLDER

Each third of the repositories is left out of its own fit, and ordered by the weighted sum.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.corpus import clones
from benchmarks.ranking_tables import print_table, with_interval
from benchmarks.snapshots import corpus_years
from defectscan.features import Floats
from defectscan.quality import auc
from defectscan.ranking.fit import Examples, Year, examples_of, fit_order, odds_for
from defectscan.ranking.signals.registry import STAGES, StageName
from defectscan.ranking.weights import weighted_sum

_FOLDS = 3


def held_out_aucs(
    stage: StageName, names: Sequence[str], sets: Sequence[tuple[str, Examples]]
) -> Floats:
    folds = {group: n % _FOLDS for n, group in enumerate(sorted({group for group, _ in sets}))}
    fits = [
        fit_order(names, [each for group, each in sets if folds[group] != fold], odds_for(stage))
        for fold in range(_FOLDS)
    ]
    return np.array([auc(e.fixed, weighted_sum(fits[folds[g]], e.signals)) for g, e in sets])


def print_stage(stage: StageName, years: Sequence[Year]) -> None:
    every = ((y.repository, examples_of(stage, y.evidence, y.outcome)) for y in years)
    sets = [(group, each) for group, each in every if each.has_enough_fixes]
    groups, names = [group for group, _ in sets], [signal.name for signal in STAGES[stage]]
    whole = held_out_aucs(stage, names, sets)
    print(f"{stage}: AUC {whole.mean():.4f} over {len(sets)} snapshots.\n")
    rows = []
    for name in names:
        without = held_out_aucs(stage, [other for other in names if other != name], sets)
        rows.append([name, with_interval(without - whole, groups, "+.4f")])
    print_table(["Without", "Change in AUC"], rows)


def main(folder: Path) -> None:
    years = corpus_years(clones(folder))
    print_stage("functions", years)
    print_stage("files", years)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
