"""What an estimator's parameters may be, in the terms that scikit-learn checks them by."""

from numbers import Integral, Real
from typing import Any

# scikit-learn has no public home for these, so this is the one place that reaches for them.
from sklearn.utils._param_validation import HasMethods, Interval, StrOptions

Constraints = dict[str, list[Any]]

BOOLEAN = ["boolean"]
SEED = ["random_state"]
LIST_OR_NONE = ["array-like", None]
POSITIVE_OR_NONE = [Interval(Real, 0, None, closed="neither"), None]
NOT_NEGATIVE = [Interval(Real, 0, None, closed="left")]
SHARE = [Interval(Real, 0, 1, closed="both")]


def whole_from(least: int) -> list[Any]:
    return [Interval(Integral, least, None, closed="left")]


def one_of(*words: str) -> list[Any]:
    return [StrOptions(set(words))]


def with_methods(*names: str) -> list[Any]:
    return [HasMethods(list(names))]
