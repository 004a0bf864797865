"""The models that an evaluation compares, and what each one is given to learn from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from defectscan.evaluate.lines import Lines, lines_column
from defectscan.evaluate.lle import DistinctLLE
from defectscan.evaluate.outcomes import CannotFitError
from defectscan.evaluate.plan import EMBEDDINGS, TREES, Classifier, ModelName, Plan, Protocol
from defectscan.evaluate.protocols import Sample
from defectscan.evaluate.s4vm import S4VMPlus
from defectscan.learn.npe import SingularError
from defectscan.learn.npe_svm import NPESVM
from defectscan.learn.svm import TunedSVM
from defectscan.learn.tri_ssdpm import TriSSDPM

_SVM_TUNING: dict[Protocol, dict[str, Any]] = {
    Protocol.STRICT: {"scoring": "auc", "balanced": True},
    Protocol.PAPER: {"scoring": "accuracy", "balanced": False},
}


class Candidate(NamedTuple):
    model: ModelName
    label_rate: float
    dimension: int | None = None


def candidates(plan: Plan) -> list[Candidate]:
    return [
        Candidate(model, rate, dimension)
        for rate in plan.label_rates
        for model in plan.models
        for dimension in (plan.dimensions if model in EMBEDDINGS else (None,))
    ]


def fit_candidate(
    candidate: Candidate, plan: Plan, sample: Sample, names: Sequence[str], seed: int
) -> Any:
    """A fitted estimator that takes raw rows, or CannotFitError. No model stands in for another."""
    match candidate.model:
        case ModelName.TRI_SSDPM:
            return tri_ssdpm(plan.classifier, names, seed).fit(sample.train, sample.partial_labels)
        case ModelName.NPE_SVM | ModelName.PLAIN_NPE_SVM:
            try:
                return npe_svm(candidate, plan, names, seed).fit(
                    sample.train, sample.partial_labels
                )
            except SingularError as error:
                raise CannotFitError(str(error)) from error
        case ModelName.SVM | ModelName.LLE_SVM:
            return _fit_svm(candidate, plan, sample, seed)
        case ModelName.S4VM_PLUS:
            # It chooses the rows to label by itself, as many as the others are given.
            s4vm = S4VMPlus(sample.labelled.mean(), random_state=seed)
            return make_pipeline(_logarithm(), s4vm).fit(sample.train, sample.truth)
        case _:
            return _fit_supervised(candidate.model, sample, names, seed)


def tri_ssdpm(classifier: Classifier, names: Sequence[str], seed: int) -> TriSSDPM:
    """The product's model for `logistic`. Trees and forests follow the paper to the letter."""
    if classifier is Classifier.LOGISTIC:
        return TriSSDPM(feature_names=names, random_state=seed)
    forest = classifier is Classifier.FOREST
    member = RandomForestClassifier(TREES) if forest else DecisionTreeClassifier()
    return TriSSDPM(member, start_share=None, feature_names=names, random_state=seed)


def npe_svm(candidate: Candidate, plan: Plan, names: Sequence[str], seed: int) -> NPESVM:
    """The product's model under `strict`, and the paper's under `paper`."""
    return NPESVM(
        candidate.dimension,
        improved=candidate.model is ModelName.NPE_SVM,
        trend=plan.protocol is Protocol.STRICT,
        feature_names=names,
        random_state=seed,
        **_SVM_TUNING[plan.protocol],
    )


def _fit_svm(candidate: Candidate, plan: Plan, sample: Sample, seed: int) -> Any:
    steps = [_logarithm(), StandardScaler()]
    if candidate.model is ModelName.LLE_SVM:
        steps += [DistinctLLE(candidate.dimension, seed), StandardScaler()]
    # As in NPE-SVM, unlabelled rows join the scaling and the embedding.
    mapping = FrozenEstimator(make_pipeline(*steps).fit(sample.train))
    svm = TunedSVM(random_state=seed, **_SVM_TUNING[plan.protocol])
    return make_pipeline(mapping, svm).fit(*sample.labelled_rows)


def _fit_supervised(model: ModelName, sample: Sample, names: Sequence[str], seed: int) -> Any:
    """These get the labelled rows as they are, with scikit-learn's defaults."""
    rows, truth = sample.labelled_rows
    if model is ModelName.LINES:
        if (column := lines_column(names)) is None:
            raise CannotFitError("no column is named loc, LOC_TOTAL, sloc, nloc or lines")
        return Lines(column).fit(rows, truth)
    if not np.ptp(rows, axis=0).any():
        raise CannotFitError("the labelled rows are all equal")
    estimator = {
        ModelName.DECISION_TREE: DecisionTreeClassifier(random_state=seed),
        ModelName.NAIVE_BAYES: GaussianNB(),
        ModelName.ADABOOST: AdaBoostClassifier(random_state=seed),
    }[model]
    try:
        return estimator.fit(rows, truth)
    except ValueError as error:
        # AdaBoost refuses to go on from a first stump that is no better than chance.
        raise CannotFitError(str(error).rstrip(".")) from error


def _logarithm() -> Any:
    return FunctionTransformer(np.log1p)
