"""What a project's labels say against the trend, as a correction near the labelled functions.

Signed weights cannot learn that flat functions fail here and branchy ones do not. Freeing them
would make the largest function the safest. A Gaussian process on what the model misses can learn
it, and fades where there are no labels. Noise must not bend the model, so it is only used when
it explains the labels far better than the model alone.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import linalg

from defectscan.features import Floats
from defectscan.labels.evidence import Evidence
from defectscan.learn.signed import fit_logistic
from defectscan.model.formula import Formula, Kernel, closeness, likeness_projection, probability

_REACHES = (0.7, 1.5)
# The prior spread of the correction, in log-odds.
_AMPLITUDES = (1.0, 2.0, 4.0)
# A Bayes factor of 20: "strong" evidence, on Kass and Raftery's scale.
_STRONG = np.log(20)
_MOST_CENTRES = 200
_MOST_ROWS = 5000
# People label defects far above their real rate, so the labels get an intercept of their own.
_INTERCEPT_SPREAD = 10.0
_FLATTEST = 0.5
_JITTER = 1e-6


class _Fit(NamedTuple):
    log_evidence: float
    coefficients: Floats


def adjust(formula: Formula, evidence: Evidence, seed: int) -> Formula:
    if len(set(evidence.truth)) < 2:
        return formula
    rows = np.random.default_rng(seed).permutation(len(evidence.truth))[:_MOST_ROWS]
    features, truth, weights = evidence.features[rows], evidence.truth[rows], evidence.weights[rows]
    scores = formula.log_odds(features)
    # Labels that only make the trend steeper or flatter agree with its order.
    bounds = np.array([_FLATTEST]), np.array([np.inf])
    [slope], intercept = fit_logistic(scores[:, None], truth, weights, 1 / weights.sum(), *bounds)
    expected = slope * scores + intercept
    constant = np.full((len(rows), 1), _INTERCEPT_SPREAD)
    best = _laplace(constant, expected, truth, weights).log_evidence + _STRONG
    adjusted = formula
    for reach, amplitude in product(_REACHES, _AMPLITUDES):
        projection = likeness_projection(reach)
        points = formula.scale(features) @ projection
        centres = np.unique(points[:_MOST_CENTRES], axis=0)
        # On these, independent normal weights give the process (Nyström's method).
        root = linalg.cholesky(closeness(centres, centres) + _JITTER * np.eye(len(centres)))
        basis = amplitude * linalg.solve_triangular(root, np.eye(len(centres)))
        design = np.hstack([closeness(points, centres) @ basis, constant])
        fit = _laplace(design, expected, truth, weights)
        if fit.log_evidence > best:
            kernel = Kernel(projection, centres, basis @ fit.coefficients[:-1] / slope)
            best, adjusted = fit.log_evidence, formula._replace(kernels=(*formula.kernels, kernel))
    return adjusted


def _laplace(design: Floats, offset: Floats, truth: np.ndarray, weights: Floats) -> _Fit:
    """Logistic regression under a standard normal prior, by Newton's method."""

    def log_posterior(coefficients: Floats) -> float:
        log_odds = design @ coefficients + offset
        likelihood = weights @ (truth * log_odds - np.logaddexp(0, log_odds))
        return float(likelihood - coefficients @ coefficients / 2)

    coefficients = np.zeros(design.shape[1])
    while True:
        chances = probability(design @ coefficients + offset)
        curvature = (design.T * weights * chances * (1 - chances)) @ design
        curvature += np.eye(len(curvature))
        gradient = design.T @ (weights * (truth - chances)) - coefficients
        step, height = np.linalg.solve(curvature, gradient), log_posterior(coefficients)
        while log_posterior(coefficients + step) < height:
            step /= 2
        if step @ gradient < 1e-8:
            return _Fit(height - np.linalg.slogdet(curvature)[1] / 2, coefficients)
        coefficients = coefficients + step
