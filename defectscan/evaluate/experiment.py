"""Fitting and scoring every model of a plan on every split."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import threadpool_limits

from defectscan.datasets import Dataset
from defectscan.evaluate.models import Candidate, candidates, fit_candidate
from defectscan.evaluate.outcomes import (
    CannotFitError,
    Result,
    Scores,
    Timing,
    mean_of,
    score,
    spread_of,
)
from defectscan.evaluate.plan import ModelName, Plan, Protocol
from defectscan.evaluate.protocols import (
    Sample,
    Split,
    choose_rows,
    make_splits,
    take_leaky_sample,
    take_sample,
)
from defectscan.records import Progress

_TIMED_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
# With fewer, a fit has too few defective rows to do its usual work.
_FEWEST_TIMED_ROWS = 100


class _Trial(NamedTuple):
    dataset: Dataset
    candidate: Candidate
    split: Split


def run_experiment(
    datasets: Sequence[Dataset], plan: Plan, jobs: int | None, progress: Progress
) -> tuple[Result, ...]:
    """Each trial has its own seed and one thread, so `jobs` has no effect on the results."""
    splits = [make_splits(dataset, plan) for dataset in datasets]
    trials = [
        _Trial(dataset, candidate, split)
        for dataset, its_splits in zip(datasets, splits, strict=True)
        for candidate in candidates(plan)
        for split in its_splits
    ]
    outcomes = defaultdict(list)
    with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1):
        pool = Parallel(min(jobs or cpu_count(), len(trials)), return_as="generator")
        for index, outcome in enumerate(pool(delayed(_run)(trial, plan) for trial in trials)):
            outcomes[trials[index].dataset.name, trials[index].candidate].append(outcome)
            progress("Fitting", index + 1, len(trials))
    return tuple(_result(*key, its_outcomes) for key, its_outcomes in outcomes.items())


def score_fitted(estimator: Any, sample: Sample) -> Scores:
    if hasattr(estimator, "predict_proba"):
        risk = estimator.predict_proba(sample.test)[:, 1]
    else:
        risk = estimator.decision_function(sample.test)
    return score(sample.test_truth, estimator.predict(sample.test), risk)


def _run(trial: _Trial, plan: Plan) -> Scores | str:
    """The scores, or why the model cannot be fitted."""
    dataset, candidate, split = trial
    leaks = plan.protocol is Protocol.PAPER and candidate.model is ModelName.TRI_SSDPM
    take = take_leaky_sample if leaks else take_sample
    sample = take(dataset.features, dataset.labels, split, candidate.label_rate)
    try:
        estimator = fit_candidate(candidate, plan, sample, dataset.feature_names, split.seed)
    except CannotFitError as error:
        return str(error)
    return score_fitted(estimator, sample)


def _result(dataset: str, candidate: Candidate, outcomes: Sequence[Scores | str]) -> Result:
    scores = [outcome for outcome in outcomes if isinstance(outcome, Scores)]
    failures = Counter(outcome for outcome in outcomes if isinstance(outcome, str))
    commonest = failures.most_common(1)[0][0] if failures else None
    return Result(
        dataset, *candidate, mean_of(scores), spread_of(scores), failures.total(), commonest
    )


def time_fits(datasets: Sequence[Dataset], plan: Plan, progress: Progress) -> tuple[Timing, ...]:
    """Fit each model to growing shares of each dataset, one fit at a time."""
    largest = plan._replace(label_rates=plan.label_rates[-1:], dimensions=plan.dimensions[-1:])
    fits = [
        (dataset, candidate, sample)
        for dataset in datasets
        for sample in _growing_samples(dataset, largest)
        for candidate in candidates(largest)
    ]
    timings = []
    with threadpool_limits(1):
        for dataset, candidate, sample in fits:
            start = time.process_time()
            try:
                fit_candidate(candidate, plan, sample, dataset.feature_names, plan.seed)
                seconds = time.process_time() - start
            except CannotFitError:
                seconds = None
            timings.append(Timing(dataset.name, candidate.model, len(sample.train), seconds))
            progress("Timing", len(timings), len(fits))
    return tuple(timings)


def _growing_samples(dataset: Dataset, plan: Plan) -> Iterator[Sample]:
    for share in _TIMED_SHARES:
        rows = np.flatnonzero(choose_rows(dataset.labels, share, plan.seed))
        if len(rows) >= _FEWEST_TIMED_ROWS or share == 1:
            split = Split(rows, rows[:0], plan.seed)
            yield take_sample(dataset.features, dataset.labels, split, plan.label_rates[0])
