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

from defectscan.learn.lines import Lines, lines_column
from defectscan.learn.lle import DistinctLLE
from defectscan.learn.npe import SingularError
from defectscan.learn.npe_svm import NPESVM
from defectscan.learn.outcomes import CannotFitError
from defectscan.learn.plan import EMBEDDINGS, TREES, Classifier, Model, Plan, Protocol
from defectscan.learn.protocols import Sample
from defectscan.learn.s4vm import S4VMPlus
from defectscan.learn.svm import TunedSVM
from defectscan.learn.tri_ssdpm import TriSSDPM

_SVM_TUNING: dict[Protocol, dict[str, Any]] = {
    Protocol.STRICT: {"scoring": "auc", "balanced": True},
    Protocol.PAPER: {"scoring": "accuracy", "balanced": False},
}


class Entrant(NamedTuple):
    model: Model
    label_rate: float
    dimension: int | None = None


def entrants(plan: Plan) -> list[Entrant]:
    return [
        Entrant(model, rate, dimension)
        for rate in plan.label_rates
        for model in plan.models
        for dimension in (plan.dimensions if model in EMBEDDINGS else (None,))
    ]


def fit_entrant(
    entrant: Entrant, plan: Plan, sample: Sample, names: Sequence[str], seed: int
) -> Any:
    """A fitted estimator that takes raw rows, or CannotFitError. No model stands in for another."""
    match entrant.model:
        case Model.TRI_SSDPM:
            return tri_ssdpm(plan.classifier, names, seed).fit(sample.train, sample.partial_labels)
        case Model.NPE_SVM | Model.PLAIN_NPE_SVM:
            try:
                return npe_svm(entrant, plan, names, seed).fit(sample.train, sample.partial_labels)
            except SingularError as error:
                raise CannotFitError(str(error)) from error
        case Model.SVM | Model.LLE_SVM:
            return _fit_svm(entrant, plan, sample, seed)
        case Model.S4VM_PLUS:
            # It chooses the rows to label by itself, as many as the others are given.
            s4vm = S4VMPlus(sample.labelled.mean(), random_state=seed)
            return make_pipeline(_logarithm(), s4vm).fit(sample.train, sample.truth)
        case _:
            return _fit_supervised(entrant.model, sample, names, seed)


def tri_ssdpm(classifier: Classifier, names: Sequence[str], seed: int) -> TriSSDPM:
    """The product's model for `logistic`. Trees and forests follow the paper to the letter."""
    if classifier is Classifier.LOGISTIC:
        return TriSSDPM(feature_names=names, random_state=seed)
    forest = classifier is Classifier.FOREST
    member = RandomForestClassifier(TREES) if forest else DecisionTreeClassifier()
    return TriSSDPM(member, start_share=None, feature_names=names, random_state=seed)


def npe_svm(entrant: Entrant, plan: Plan, names: Sequence[str], seed: int) -> NPESVM:
    """The product's model under `strict`, and the paper's under `paper`."""
    return NPESVM(
        entrant.dimension,
        improved=entrant.model is Model.NPE_SVM,
        trend=plan.protocol is Protocol.STRICT,
        feature_names=names,
        random_state=seed,
        **_SVM_TUNING[plan.protocol],
    )


def _fit_svm(entrant: Entrant, plan: Plan, sample: Sample, seed: int) -> Any:
    steps = [_logarithm(), StandardScaler()]
    if entrant.model is Model.LLE_SVM:
        steps += [DistinctLLE(entrant.dimension, seed), StandardScaler()]
    # As in NPE-SVM, unlabelled rows join the scaling and the embedding.
    mapping = FrozenEstimator(make_pipeline(*steps).fit(sample.train))
    svm = TunedSVM(random_state=seed, **_SVM_TUNING[plan.protocol])
    return make_pipeline(mapping, svm).fit(*sample.labelled_rows)


def _fit_supervised(model: Model, sample: Sample, names: Sequence[str], seed: int) -> Any:
    """These get the labelled rows as they are, with scikit-learn's defaults."""
    rows, truth = sample.labelled_rows
    if model is Model.LINES:
        if (column := lines_column(names)) is None:
            raise CannotFitError("no column is named loc, LOC_TOTAL, sloc, nloc or lines")
        return Lines(column).fit(rows, truth)
    if not np.ptp(rows, axis=0).any():
        raise CannotFitError("the labelled rows are all equal")
    estimator = {
        Model.DECISION_TREE: DecisionTreeClassifier(random_state=seed),
        Model.NAIVE_BAYES: GaussianNB(),
        Model.ADABOOST: AdaBoostClassifier(random_state=seed),
    }[model]
    try:
        return estimator.fit(rows, truth)
    except ValueError as error:
        # AdaBoost refuses to go on from a first stump that is no better than chance.
        raise CannotFitError(str(error).rstrip(".")) from error


def _logarithm() -> Any:
    return FunctionTransformer(np.log1p)
