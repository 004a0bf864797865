"""The one logistic regression, which fits the methods' classifiers and the ranking's weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from defectscan.features import Floats


@dataclass(frozen=True)
class LogisticFit:
    slopes: Floats
    intercept: float

    def log_odds(self, rows: Floats) -> Floats:
        return rows @ self.slopes + self.intercept


def fit_logistic(
    rows: Floats,
    outcomes: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    ridge: ArrayLike = 0.0,
    prior: ArrayLike = 0.0,
    lowest: ArrayLike = -np.inf,
    highest: ArrayLike = np.inf,
    offset: ArrayLike = 0.0,
    intercept: bool = True,
) -> LogisticFit:
    """Minimise the weighted mean log loss plus `ridge * (slopes - prior) ** 2 / 2`.

    `outcomes` lie from 0 to 1. `ridge`, `prior`, `lowest` and `highest` are each one number, or
    one for each column. `offset` is added to each row's log-odds. The intercept has no penalty and
    no bounds, and is 0 when it is not asked for.
    """
    count, width = rows.shape
    truth = np.asarray(outcomes, dtype=np.float64)
    shares = np.ones(count) if weights is None else np.asarray(weights, dtype=np.float64)
    if not shares.sum() > 0:
        raise ValueError("A logistic regression needs at least one row with a weight above zero.")
    shares = shares / shares.sum()
    penalty, start, low, high = (
        np.broadcast_to(np.asarray(each, dtype=np.float64), width)
        for each in (ridge, prior, lowest, highest)
    )
    fixed_part = np.asarray(offset, dtype=np.float64)
    # The optimiser would stop at once, and give its start as the answer.
    if not all(np.isfinite(each).all() for each in (rows, truth, fixed_part)):
        raise ValueError("A logistic regression needs finite numbers.")

    def loss(parameters: Floats) -> tuple[float, Floats]:
        slopes = parameters[:-1]
        log_odds = rows @ slopes + parameters[-1] + fixed_part
        misses = shares * (expit(log_odds) - truth)
        pull = penalty * (slopes - start)
        value = shares @ (np.logaddexp(0, log_odds) - log_odds * truth)
        gradient = np.append(misses @ rows + pull, misses.sum())
        return value + pull @ (slopes - start) / 2, gradient

    reach = np.inf if intercept else 0.0
    fitted = minimize(
        loss,
        np.append(np.clip(start, low, high), 0.0),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(np.append(low, -reach), np.append(high, reach)),
        options={"ftol": 1e-13, "gtol": 1e-8},
    ).x
    return LogisticFit(fitted[:-1], float(fitted[-1]))
