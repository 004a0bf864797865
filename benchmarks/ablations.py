"""What each step of the two methods is worth.

python -m benchmarks.ablations NASA [steps] [leak] [across] [trend]
python -m benchmarks.ablations CLONES repositories

NASA holds the folders promise and mdp-cleaned, and CLONES those of benchmarks.corpus.
All rows of a table share their splits.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline

from benchmarks.corpus import clones
from benchmarks.papers import CLEANED, PROMISE
from defectscan.datasets import Dataset, as_nasa_features, read_dataset
from defectscan.evaluate.experiment import score_fitted
from defectscan.evaluate.lines import Lines
from defectscan.evaluate.models import Candidate, fit_candidate, npe_svm, tri_ssdpm
from defectscan.evaluate.outcomes import Scores, mean_of
from defectscan.evaluate.plan import Classifier, ModelName, Plan, Protocol, make_plan
from defectscan.evaluate.protocols import Sample, make_splits, take_leaky_sample, take_sample
from defectscan.evaluate.run import read_tables
from defectscan.features import FEATURE_NAMES, Floats, feature_matrix
from defectscan.learn.tables import bundled_tables
from defectscan.pipeline.project import open_project
from defectscan.quality import auc
from defectscan.ranking.snapshots import Snapshot, yearly_snapshots

_LABEL_RATE = 0.3
_SEEDS_ACROSS = 5
_REPOSITORIES = (
    *("black", "celery", "clap", "click", "composer", "libuv"),
    *("mybatis-3", "pytest", "rubocop", "serilog", "vite"),
)


class Case(NamedTuple):
    dataset: str
    sample: Sample
    names: Sequence[str]
    seed: int


Fit = Callable[[Case], Any]


def _tri(case: Case, classifier: Classifier = Classifier.LOGISTIC, **changes: Any) -> Any:
    model = tri_ssdpm(classifier, case.names, case.seed).set_params(**changes)
    return model.fit(case.sample.train, case.sample.partial_labels)


def _labelled_only(case: Case, classifier: Classifier = Classifier.LOGISTIC) -> Any:
    return tri_ssdpm(classifier, case.names, case.seed).fit(*case.sample.labelled_rows)


def _selected(case: Case, count: int) -> Any:
    """Keep the features that, each alone, rank the labelled rows best."""

    def strength(rows: Floats, truth: Any) -> Floats:
        return np.array([abs(auc(truth, column) - 0.5) for column in rows.T])

    selector = SelectKBest(strength, k=count).fit(*case.sample.labelled_rows)
    names = [case.names[column] for column in selector.get_support(indices=True)]
    model = make_pipeline(
        FrozenEstimator(selector), tri_ssdpm(Classifier.LOGISTIC, names, case.seed)
    )
    return model.fit(case.sample.train, case.sample.partial_labels)


def _candidate(case: Case, model: ModelName) -> Any:
    return fit_candidate(
        Candidate(model, _LABEL_RATE), make_plan(), case.sample, case.names, case.seed
    )


def _npe(case: Case, **changes: Any) -> Any:
    model = npe_svm(Candidate(ModelName.NPE_SVM, 1), make_plan(), case.names, case.seed)
    return model.set_params(**changes).fit(case.sample.train, case.sample.partial_labels)


_LINES = partial(_candidate, model=ModelName.LINES)
_STEPS: dict[str, Fit] = {
    "Tri_SSDPM, the product's": _tri,
    "without the logarithm": partial(_tri, log=False),
    "without SMOTE": partial(_tri, smote=False),
    "without the unlabelled rows": _labelled_only,
    "with the paper's rule for taking them up": partial(_tri, start_share=None),
    "with the 10 best features": partial(_selected, count=10),
    "with the 5 best features": partial(_selected, count=5),
    "`lines`": _LINES,
}


def _cases(
    datasets: Sequence[Dataset], plan: Plan, take: Callable[..., Sample] = take_sample
) -> list[Case]:
    return [
        Case(
            dataset.name,
            take(dataset.features, dataset.labels, split, plan.label_rates[0]),
            dataset.feature_names,
            split.seed,
        )
        for dataset in datasets
        for split in make_splits(dataset, plan)
    ]


def _case_across(sources: Sequence[Dataset], target: Dataset, seed: int) -> Case:
    """The target's rows join the training unlabelled, as a project's do."""
    rows = np.vstack([dataset.features for dataset in (*sources, target)])
    truth = np.concatenate([dataset.labels for dataset in (*sources, target)])
    labelled = np.arange(len(rows)) < len(rows) - len(target.labels)
    sample = Sample(rows, truth, labelled, target.features, target.labels)
    return Case(target.name, sample, FEATURE_NAMES, seed)


def _cases_across(datasets: Sequence[Dataset]) -> Iterator[Case]:
    for target in datasets:
        for seed in range(_SEEDS_ACROSS):
            yield _case_across([other for other in datasets if other is not target], target, seed)


def _standardised(dataset: Dataset) -> Dataset:
    logarithms = np.log1p(dataset.features)
    spread = np.where(np.ptp(logarithms, axis=0) > 0, logarithms.std(axis=0), 1)
    return dataset._replace(features=(logarithms - logarithms.mean(axis=0)) / spread)


def _print(title: str, rows: Iterable[tuple[str, Fit, Sequence[Case]]]) -> None:
    print(f"\n{title}\n\n| Model | F1 | AUC | AUC on each set |\n|---|---|---|---|")
    for name, fit, cases in rows:
        by_set: dict[str, list[Scores]] = {}
        for case in cases:
            by_set.setdefault(case.dataset, []).append(score_fitted(fit(case), case.sample))
        means = [mean_of(scores) for scores in by_set.values()]
        whole, each = mean_of(means), ", ".join(f"{mean.auc:.3f}" for mean in means)
        print(f"| {name} | {whole.f1:.3f} | {whole.auc:.3f} | {each} |", flush=True)


def steps(nasa: Path) -> None:
    datasets = read_tables([nasa / file for file in PROMISE])
    cases = _cases(datasets, make_plan(label_rates=(_LABEL_RATE,)))
    _print("Strict, 20 splits", ((name, fit, cases) for name, fit in _STEPS.items()))


def leak(nasa: Path) -> None:
    datasets = read_tables([nasa / file for file in PROMISE])
    plan = make_plan(protocol=Protocol.PAPER, label_rates=(_LABEL_RATE,), repeats=5)
    leaky, plain = _cases(datasets, plan, take_leaky_sample), _cases(datasets, plan)
    forests = partial(_tri, classifier=Classifier.FOREST)
    baselines = (
        ModelName.DECISION_TREE,
        ModelName.NAIVE_BAYES,
        ModelName.ADABOOST,
        ModelName.S4VM_PLUS,
    )
    rows = [
        ("Tri-trained forests, oversampled before the split", forests, leaky),
        (
            "without the unlabelled rows",
            partial(_labelled_only, classifier=Classifier.FOREST),
            leaky,
        ),
        ("oversampled after the split", forests, plain),
        ("without SMOTE", partial(forests, smote=False), plain),
        *(
            (f"`{model}`, oversampled", partial(_candidate, model=model), leaky)
            for model in baselines
        ),
    ]
    _print("The paper's protocol, 5 splits", rows)


def across(nasa: Path) -> None:
    datasets = [as_nasa_features(read_dataset(nasa / file)) for file in PROMISE]
    cases = list(_cases_across(datasets))
    standardised = list(_cases_across([_standardised(dataset) for dataset in datasets]))
    rows = [
        *((name, fit, cases) for name, fit in _STEPS.items()),
        ("Tri_SSDPM, each set standardised on its own", partial(_tri, log=False), standardised),
        ("NPE-SVM, the product's, one seed", _npe, cases[::_SEEDS_ACROSS]),
    ]
    _print(f"Trained on three sets and tested on the fourth, {_SEEDS_ACROSS} seeds", rows)


def trend(nasa: Path) -> None:
    cases = _cases(read_tables([nasa / file for file in CLEANED]), make_plan((ModelName.NPE_SVM,)))
    rows = [("NPE-SVM without the trend", partial(_npe, trend=False), cases)]
    _print("Strict, 10 folds. Compare with npe-strict in benchmarks.papers", rows)


def repositories(folder: Path) -> None:
    """A function is defective if a fix changed it in the year after the snapshot."""
    targets = []
    for clone in clones(folder, _REPOSITORIES):
        with open_project(clone.path, clone.commit) as project:
            targets += [as_dataset(clone.name, each) for each in yearly_snapshots(project, 1)]
    on_real_code(targets)


def as_dataset(name: str, snapshot: Snapshot) -> Dataset:
    counts = [each.counts for file in snapshot.inputs.survey.files for each in file.functions]
    fixed = (snapshot.outcome.function_fixes > 0).astype(np.int64)
    return Dataset(name, "", FEATURE_NAMES, feature_matrix(counts), fixed)


def on_real_code(targets: Sequence[Dataset]) -> None:
    def tokens(case: Case) -> Any:
        return Lines(FEATURE_NAMES.index("n")).fit(*case.sample.labelled_rows)

    cases = [_case_across(bundled_tables(), target, 0) for target in targets]
    title = f"Trained on NASA's rows, tested on {', '.join(target.name for target in targets)}"
    _print(title, ((name, fit, cases) for name, fit in (_STEPS | {"Tokens": tokens}).items()))


def main(arguments: list[str]) -> None:
    parts = {part.__name__: part for part in (steps, leak, across, trend, repositories)}
    if not arguments or not set(arguments[1:]) <= set(parts):
        sys.exit(__doc__)
    for name in arguments[1:] or list(parts)[:-1]:
        parts[name](Path(arguments[0]))


if __name__ == "__main__":
    main(sys.argv[1:])
