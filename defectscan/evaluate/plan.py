"""What an evaluation is asked to do. Importing this does not load scikit-learn."""

from enum import StrEnum
from typing import NamedTuple


class ModelName(StrEnum):
    TRI_SSDPM = "tri-ssdpm"
    NPE_SVM = "npe-svm"
    DECISION_TREE = "decision-tree"
    NAIVE_BAYES = "naive-bayes"
    ADABOOST = "adaboost"
    S4VM_PLUS = "s4vm-plus"
    SVM = "svm"
    LLE_SVM = "lle-svm"
    PLAIN_NPE_SVM = "plain-npe-svm"
    LINES = "lines"


class Protocol(StrEnum):
    STRICT = "strict"
    PAPER = "paper"


class Classifier(StrEnum):
    """What Tri_SSDPM tri-trains. Its paper does not say."""

    LOGISTIC = "logistic"
    FOREST = "forest"
    TREE = "tree"


EMBEDDINGS = frozenset([ModelName.NPE_SVM, ModelName.LLE_SVM, ModelName.PLAIN_NPE_SVM])
SVM_FAMILY = EMBEDDINGS | {ModelName.SVM}
QUICK_MODELS = (
    ModelName.TRI_SSDPM,
    ModelName.DECISION_TREE,
    ModelName.NAIVE_BAYES,
    ModelName.ADABOOST,
)

# In each of the three forests of Classifier.FOREST.
TREES = 25
# An embedding has fewer dimensions than a row has neighbours, of which NPE-SVM's paper takes 16.
DIMENSIONS = tuple(range(1, 16))
_PAPERS_DIMENSION = 9


class Plan(NamedTuple):
    models: tuple[ModelName, ...]
    protocol: Protocol
    label_rates: tuple[float, ...]
    repeats: int
    # Each embedding is run at each of these. None stands for the estimate from the training rows.
    dimensions: tuple[int | None, ...]
    classifier: Classifier
    seed: int

    @property
    def cross_validates(self) -> bool:
        """Whether this is NPE-SVM's experiment, 10 folds, or Tri_SSDPM's, a 4:1 split."""
        return self.models[0] in SVM_FAMILY

    @property
    def folds(self) -> int:
        return 10 if self.cross_validates else 5

    @property
    def splits(self) -> int:
        return self.repeats * self.folds if self.cross_validates else self.repeats


def make_plan(
    models: tuple[ModelName, ...] = (),
    protocol: Protocol = Protocol.STRICT,
    *,
    label_rates: tuple[float, ...] = (),
    repeats: int | None = None,
    dimensions: tuple[int, ...] = (),
    classifier: Classifier | None = None,
    seed: int = 0,
) -> Plan:
    """Fill in what is not given from the experiment that the first model belongs to."""
    models = models or QUICK_MODELS
    as_published = protocol is Protocol.PAPER
    cross_validates = models[0] in SVM_FAMILY
    return Plan(
        models=tuple(dict.fromkeys(models if as_published else (*models, ModelName.LINES))),
        protocol=protocol,
        label_rates=tuple(
            sorted({*label_rates} or ({1.0} if cross_validates else {0.2, 0.3, 0.4}))
        ),
        repeats=repeats or (1 if cross_validates else 20),
        dimensions=tuple(sorted({*dimensions})) or (_PAPERS_DIMENSION if as_published else None,),
        classifier=classifier or (Classifier.FOREST if as_published else Classifier.LOGISTIC),
        seed=seed,
    )
