"""What `train` gains on the year after a snapshot, without labels and with them.

python -m benchmarks.training FOLDER    FOLDER holds the clones of benchmarks.corpus
"""

import argparse
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.corpus import Clone, clones
from benchmarks.ranking_tables import print_table, with_interval
from benchmarks.snapshots import YEARS, fit_weights
from benchmarks.training_labels import LabelledRun, labelled_runs, train_on
from defectscan.backtest.figures import fixes_found
from defectscan.backtest.rankers import OURS, compare
from defectscan.features import Floats
from defectscan.model.manifest import DEFAULT_METHOD, METHODS
from defectscan.model.outcomes import Training
from defectscan.model.store import bundled_model
from defectscan.pipeline.project import open_project
from defectscan.quality import auc
from defectscan.ranking import tuning
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.fit import FEWEST_FIXED, Year
from defectscan.ranking.snapshots import Snapshot, yearly_snapshots
from defectscan.ranking.weights import Weights

JUDGED_YEARS = 3
LABELLED = ("scrapy", "caddy", "commons-lang", "eslint", "libuv")
COLUMNS = {"Functions' AUC": ".4f", "Fixes in a tenth of the lines": ".1%", "Files' AUC": ".4f"}


class Case(NamedTuple):
    """A year to foretell, with weights that never saw its repository, and the years before it."""

    snapshot: Snapshot
    year: Year
    earlier: Sequence[Year]
    weights: Weights

    def figures(self, evidence: Evidence) -> Floats:
        found = compare(evidence, self.year.outcome, range(len(evidence.files)), self.weights)
        functions, files = found.functions, found.files
        in_a_tenth = fixes_found(found, functions.budget_orders[OURS]).mean()
        aucs = [auc(each.fixed, each.scores[OURS]) for each in (functions, files)]
        return np.array([aucs[0], in_a_tenth, aucs[1]])

    def trained(self, training: Training) -> Evidence:
        if not training.is_accepted:
            return self.year.evidence
        now = self.snapshot.evidence(training.model)
        return now._replace(joining=tuning.tune(self.weights, self.earlier, now, training).joining)


def cases_of(snapshots: Mapping[str, Sequence[Snapshot]], corpus: Sequence[Clone]) -> list[Case]:
    model, cases = bundled_model(), []
    years = {
        name: [Year(name, each.evidence(model), each.outcome) for each in own]
        for name, own in snapshots.items()
    }
    for name, own in years.items():
        weights = fit_weights([y for other in years if other != name for y in years[other]], corpus)
        for back, year in enumerate(own[:JUDGED_YEARS]):
            if np.count_nonzero(year.outcome.function_fixes) >= FEWEST_FIXED:
                earlier = own[back + 1 : back + 1 + tuning.YEARS]
                cases.append(Case(snapshots[name][back], year, earlier, weights))
    return cases


def report_years(cases: Sequence[Case], trainings: Sequence[Training]) -> None:
    groups = [case.year.repository for case in cases]
    base = np.array([case.figures(case.year.evidence) for case in cases])
    ours = np.array([c.figures(c.trained(t)) for c, t in zip(cases, trainings, strict=True)])
    print(f"{len(cases)} snapshots of {', '.join(dict.fromkeys(groups))}")
    rows = {"Untrained": base, "train": ours - base}
    print_table(
        ["", *COLUMNS],
        [[name, *_cells(x, groups, "" if x is base else "+")] for name, x in rows.items()],
    )
    gains = {name: (ours - base)[np.array(groups) == name, 0].mean() for name in groups}
    print("By repository:", ", ".join(f"{name} {gain:+.4f}" for name, gain in gains.items()))


def report_labels(runs: Sequence[tuple[Case, LabelledRun]]) -> None:
    cells = defaultdict(list)
    for case, run in runs:
        gain = case.figures(case.trained(run.training)) - case.figures(case.year.evidence)
        cells[run.source, run.size].append((gain, run.training))
    rows = []
    for (source, size), found in cells.items():
        gains = np.array([gain for gain, _ in found])
        rows.append(
            [
                f"{size} {source}",
                f"{gains[:, 0].mean():+.4f}",
                f"{gains[:, 0].min():+.4f} to {gains[:, 0].max():+.4f}",
                f"{gains[:, 1].mean():+.1%}",
                f"{sum(t.is_adjusted for _, t in found)} of {len(found)}",
                f"{sum(t.knows_more_than_size for _, t in found)} of {len(found)}",
            ]
        )
    print_table(
        ["Labels", "AUC", "Range", "Tenth of the lines", "Corrected", "Replaces size"], rows
    )


def report_code_alone(cases: Sequence[Case], trainings: Sequence[Training]) -> None:
    aucs = defaultdict(list)
    for case, training in zip(cases, trainings, strict=True):
        facts, fixed = case.year.evidence.facts, case.year.outcome.function_fixes > 0
        scores: dict[str, Floats] = {
            "Lines": facts.function_lines,
            "Tokens": facts.count("total_operators") + facts.count("total_operands"),
            **{str(m): case.snapshot.evidence(bundled_model(m)).code.risks for m in METHODS},
            "Trained": case.snapshot.evidence(training.model).code.risks,
        }
        for name, values in scores.items():
            aucs[name].append(auc(fixed, values))
    print_table(list(aucs), [[f"{np.mean(values):.3f}" for values in aucs.values()]])


def _cells(values: Floats, groups: Sequence[str], sign: str) -> list[str]:
    known = [~np.isnan(column) for column in values.T]
    return [
        with_interval(column[rows], np.array(groups)[rows].tolist(), sign + layout)
        for column, rows, layout in zip(values.T, known, COLUMNS.values(), strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--model", choices=METHODS, default=DEFAULT_METHOD)
    arguments = parser.parse_args()
    corpus, snapshots = clones(arguments.folder), {}
    for clone in corpus:
        with open_project(clone.path, clone.commit) as project:
            snapshots[clone.name] = list(yearly_snapshots(project, YEARS))
    cases = cases_of(snapshots, corpus)
    trainings = [train_on(case.snapshot, [], arguments.model, 0) for case in cases]
    report_years(cases, trainings)
    report_code_alone(cases, trainings)
    runs = []
    for clone in clones(arguments.folder, LABELLED):
        case, training = next(
            pair
            for pair in zip(cases, trainings, strict=True)
            if pair[0].year.repository == clone.name
        )
        drawn = labelled_runs(clone, case.snapshot, arguments.model, arguments.draws)
        runs += [(case, run) for run in (LabelledRun("labels", 0, training), *drawn)]
    report_labels(runs)


if __name__ == "__main__":
    main()
