"""Fitting the weights of the file ranking to snapshots."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.snapshots import Snapshot
from defectscan.features import Floats
from defectscan.metrics.version import EXTRACTOR_VERSION
from defectscan.model.manifest import DEFAULT_METHOD
from defectscan.model.store import bundled_model
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.signals import CODE_SIGNALS, HISTORY_SIGNALS
from defectscan.ranking.weights import Calibration, FitSources, Stage, Weights, project_terms

_RIDGE = 1e-4
_DIGITS = 4


def fit_weights(snapshots: Sequence[Snapshot]) -> Weights:
    evidence = [snapshot.evidence[DEFAULT_METHOD] for snapshot in snapshots]
    return Weights(
        code_only=_fit_stage(snapshots, [e.without_history() for e in evidence], CODE_SIGNALS),
        history=_fit_stage(snapshots, evidence, HISTORY_SIGNALS),
        manifest=FitSources(
            EXTRACTOR_VERSION,
            bundled_model().manifest.sha256,
            len(snapshots),
            {snapshot.clone.repository: snapshot.clone.commit for snapshot in snapshots},
        ),
    )


def fit_order(tables: Sequence[tuple[Floats, Floats]]) -> Floats:
    """Weights, none below zero, that order the files within each table of signals and outcomes.

    Each table weighs the same, and so does each class in it. With its signals centred between
    the classes, no table needs an intercept of its own.
    """
    rows, shares = [], []
    for signals, fixed in tables:
        share = np.where(fixed, 0.5 / fixed.sum(), 0.5 / (~fixed).sum())
        rows.append(signals - share @ signals)
        shares.append(share)
    outcomes = np.concatenate([fixed for _, fixed in tables])
    return _logistic(np.vstack(rows), outcomes, np.concatenate(shares), floor=0)


def judged_table(snapshot: Snapshot, signals: Sequence[Floats]) -> tuple[Floats, Floats]:
    return np.column_stack(signals)[snapshot.judged], np.array(snapshot.fixed)[snapshot.judged]


def _fit_stage(
    snapshots: Sequence[Snapshot], evidence: Sequence[Evidence], names: Sequence[str]
) -> Stage:
    tables = [
        judged_table(snapshot, [each.signals[name] for name in names])
        for snapshot, each in zip(snapshots, evidence, strict=True)
        if snapshot.can_be_judged
    ]
    weights = dict(zip(names, fit_order(tables).round(_DIGITS).tolist(), strict=True))
    scores = [sum(w * each.signals[name] for name, w in weights.items()) for each in evidence]
    usual = np.mean([s[each.usual].mean() for s, each in zip(scores, evidence, strict=True)])
    usual = round(float(usual), _DIGITS)
    designs = [
        np.column_stack([s, np.tile(project_terms(each, s, usual), (len(s), 1))])
        for s, each in zip(scores, evidence, strict=True)
    ]
    plain = _calibrate(snapshots, [design[:, :4] for design in designs])
    trusted = [i for i, each in enumerate(evidence) if each.base_rate and each.base_rate.trust == 1]
    if not trusted:
        return Stage(weights, usual, plain)
    own_rate = _calibrate([snapshots[i] for i in trusted], [designs[i] for i in trusted])
    return Stage(weights, usual, plain, own_rate)


def _calibrate(snapshots: Sequence[Snapshot], designs: Sequence[Floats]) -> Calibration:
    """On every file of every snapshot, quiet years too. Each repository weighs the same."""
    files = Counter(s.clone.name for s, d in zip(snapshots, designs, strict=True) for _ in d)
    shares = [
        np.full(len(d), 1 / files[s.clone.name]) for s, d in zip(snapshots, designs, strict=True)
    ]
    outcomes = np.concatenate([snapshot.fixed for snapshot in snapshots])
    fitted = _logistic(np.vstack(designs), outcomes, np.concatenate(shares), floor=None)
    slope, *terms = fitted.round(_DIGITS).tolist()
    return Calibration(slope, tuple(terms))


def _logistic(rows: Floats, outcomes: Floats, shares: Floats, floor: float | None) -> Floats:
    shares = shares / shares.sum()

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = rows @ weights
        value = shares @ (np.logaddexp(0, scores) - outcomes * scores) + _RIDGE * weights @ weights
        return value, rows.T @ (shares * (expit(scores) - outcomes)) + 2 * _RIDGE * weights

    start = np.zeros(rows.shape[1])
    return minimize(loss, start, jac=True, bounds=[(floor, None)] * len(start)).x
