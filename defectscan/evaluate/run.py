"""Measuring models on labelled tables."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from defectscan.datasets import Dataset, in_usual_order, read_dataset
from defectscan.errors import UserError
from defectscan.evaluate.outcomes import Evaluation, means_of
from defectscan.evaluate.plan import Plan
from defectscan.records import Progress, no_progress
from defectscan.wording import counted


def read_tables(paths: Sequence[Path]) -> tuple[Dataset, ...]:
    """The datasets, each with a name of its own, and with notes on what an experiment changes."""
    seen = set()
    datasets = []
    for path in paths:
        datasets.append(_for_experiment(in_usual_order(read_dataset(path))))
        if path.resolve() in seen:
            raise UserError(f"{path} is given twice, and would count twice. Give it once.")
        seen.add(path.resolve())
    uses = Counter(dataset.name.lower() for dataset in datasets)
    return tuple(
        dataset._replace(name=dataset.path) if uses[dataset.name.lower()] > 1 else dataset
        for dataset in datasets
    )


def evaluate(
    datasets: Sequence[Dataset],
    plan: Plan,
    *,
    jobs: int | None = 1,
    timed: bool = False,
    progress: Progress = no_progress,
) -> Evaluation:
    # scikit-learn takes seconds to load, which help and a refused table should not wait for.
    from defectscan.evaluate.experiment import run_experiment, time_fits

    results = run_experiment(datasets, plan, jobs, progress)
    return Evaluation(
        plan,
        tuple(datasets),
        results,
        means=means_of(results, by_dataset=False),
        dataset_means=means_of(results, by_dataset=True),
        timings=time_fits(datasets, plan, progress) if timed else (),
    )


def _for_experiment(dataset: Dataset) -> Dataset:
    names, notes = np.array(dataset.feature_names, dtype=object), list(dataset.notes)
    # These pass over missing values, and give NaN for a column that has nothing else.
    least, most = np.fmin.reduce(dataset.features), np.fmax.reduce(dataset.features)
    varies = least < most
    if not varies.any():
        raise UserError(
            f"{dataset.path}: no column differs from one row to another. Add a feature that does."
        )
    if not varies.all():
        notes.append(f"Left out {_columns(names[~varies].tolist(), 'with one value')}.")
    if (negative := varies & (least < 0)).any():
        notes.append(
            f"Shifted {_columns(names[negative].tolist(), 'with negative values to start at 0')}."
        )
    features = dataset.features[:, varies]
    if missing := int(np.isnan(features).sum()):
        notes.append(
            f"Filled {counted(missing, 'missing value')} with the column's median in training."
        )
    return dataset._replace(
        feature_names=tuple(names[varies]), features=features, notes=tuple(notes)
    )


def _columns(names: Sequence[str], kind: str) -> str:
    return f"{counted(len(names), 'column')} {kind}: {', '.join(map(repr, names))}"
