"""What a project's labels say against the trend, as a correction near the labelled functions.

Signed weights cannot learn that flat functions fail here and branchy ones do not. Freeing them
would make the largest function the safest. A Gaussian process on what the model misses can learn
it, and fades where there are no labels. Noise must not bend the model, so it is only used when
it explains the labels far better than the model alone, and surely orders unseen ones better.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize

from defectscan.datasets import Labels
from defectscan.features import Floats
from defectscan.labels.evidence import LabelledRows
from defectscan.learn.logistic import fit_logistic
from defectscan.learn.validation import FEWEST_OF_A_CLASS, held_out, is_enough
from defectscan.model.formula import Formula, Kernel, closeness, likeness_projection, probability
from defectscan.quality import grouped_auc_intervals

_REACHES = (0.7, 1.5)
# The prior spread of the correction, in log-odds.
_AMPLITUDES = (1.0, 2.0)
# A Bayes factor of 20: "strong" evidence, on Kass and Raftery's scale.
_STRONG = np.log(20)
_MOST_CENTRES = 200
_MOST_ROWS = 5000
# People label defects far above their real rate, so the labels get an intercept of their own.
_INTERCEPT_SPREAD = 10.0
_FLATTEST = 0.5
# Unlabelled functions taken as clean, for each defective label.
_STAND_INS = 3
_JITTER = 1e-6


class _Fit(NamedTuple):
    log_evidence: float
    coefficients: Floats


def adjust(formula: Formula, evidence: LabelledRows, unlabelled: Floats, seed: int) -> Formula:
    """`formula` with the correction, or itself where the labels do not call for one."""
    random = np.random.default_rng(seed)
    rows = _with_contrast(evidence, random.permutation(unlabelled))
    only_raises = len(rows.truth) > len(evidence.truth)
    rows = rows.take(random.permutation(len(rows.truth))[:_MOST_ROWS])
    if not is_enough(rows):
        return formula
    kernel, log_bayes_factor = _correction(formula, rows, only_raises)
    if log_bayes_factor < _STRONG or not _gains_on_unseen_labels(formula, rows, only_raises, seed):
        return formula
    return formula._replace(kernels=(*formula.kernels, kernel))


def _gains_on_unseen_labels(
    formula: Formula, rows: LabelledRows, only_raises: bool, seed: int
) -> bool:
    # One fix often mends a family of lookalikes in one file. Split among the folds, they would
    # vouch for each other, so whole files are held out where there are enough.
    by_file = rows._replace(subjects=rows.files)
    rows = by_file if is_enough(by_file) else rows
    plain = formula.log_odds(rows.features)
    corrected = plain.copy()
    for fold in held_out(rows, seed):
        kernel, _ = _correction(formula, rows.take(~fold), only_raises)
        corrected[fold] += kernel.value(formula.scale(rows.features[fold]))
    scores = {"plain": plain, "corrected": corrected}
    intervals = grouped_auc_intervals(rows.truth, scores, rows.subjects)
    return intervals.differences["corrected", "plain"].low > 0


def _correction(formula: Formula, rows: LabelledRows, only_raises: bool) -> tuple[Kernel, float]:
    """The likeliest correction, and the logarithm of how much likelier it makes the labels."""
    features, truth, weights = rows.features, rows.truth, rows.weights
    scores = formula.log_odds(features)[:, None]
    # Labels that only make the trend steeper or flatter agree with its order.
    trend = fit_logistic(scores, truth, weights, ridge=1 / weights.sum(), lowest=_FLATTEST)
    expected = trend.log_odds(scores)
    constant = np.full((len(truth), 1), _INTERCEPT_SPREAD)
    tried = []
    for reach, amplitude in product(_REACHES, _AMPLITUDES):
        projection = likeness_projection(reach)
        points = formula.scale(features) @ projection
        centres = np.unique(points[:_MOST_CENTRES], axis=0)
        # On these, independent normal weights give the process (Nystrom's method).
        root = linalg.cholesky(closeness(centres, centres) + _JITTER * np.eye(len(centres)))
        basis = amplitude * linalg.solve_triangular(root, np.eye(len(centres)))
        design = np.hstack([closeness(points, centres) @ basis, constant])
        fit = _laplace(design, expected, truth, weights)
        heights = basis @ fit.coefficients[:-1] / max(trend.slopes[0], 1)
        tried.append((Kernel(projection, centres, heights), fit.log_evidence))
    kernel, log_evidence = max(tried, key=lambda pair: pair[1])
    if only_raises:
        # Nobody said that the stand-ins are clean, so the correction may not lower a score.
        near = closeness(kernel.centres, kernel.centres)
        raised = optimize.lsq_linear(near, np.maximum(near @ kernel.heights, 0), (0, np.inf))
        kernel = kernel._replace(heights=raised.x)
    return kernel, log_evidence - _laplace(constant, expected, truth, weights).log_evidence


def _with_contrast(evidence: LabelledRows, unlabelled: Floats) -> LabelledRows:
    """Many teams record bugs alone. Most code is clean, so the rest stands in for that class."""
    clean, defective = np.bincount(evidence.truth, evidence.weights, minlength=2)
    wanted = round(_STAND_INS * defective) if clean < FEWEST_OF_A_CLASS <= defective else 0
    others = unlabelled[:wanted]
    numbers = len(evidence.truth) + np.arange(len(others)) + evidence.labels.max(initial=0)
    no = np.zeros(len(others), dtype=np.int64)
    stand_ins = LabelledRows(others, no, np.ones(len(others)), no > 0, numbers, numbers, numbers)
    return LabelledRows._make(map(np.concatenate, zip(evidence, stand_ins, strict=True)))


def _laplace(design: Floats, offset: Floats, truth: Labels, weights: Floats) -> _Fit:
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
