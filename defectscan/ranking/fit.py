"""Fitting the weights to what followed snapshots. This needs SciPy, so a scan never imports it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Flags, Indices
from defectscan.learn.logistic import fit_logistic
from defectscan.ranking.evidence import Evidence, Signals
from defectscan.ranking.risks import assess_files, file_terms, function_terms
from defectscan.ranking.signals.registry import STAGES, StageName
from defectscan.ranking.snapshots import LaterFixes
from defectscan.ranking.weights import Stage, weighted_sum

# With fewer fixed files or functions, the order of one snapshot is mostly noise.
FEWEST_FIXED = 5
_FUNCTION_ODDS = 1 / 25
_RIDGE = 2e-4
_DIGITS = 4
# A floor under a signal's variance. Without it, a signal that hardly varies in one project would
# not be held near its shipped weight.
_LEAST_VARIANCE = 0.1
# Rows with no fix are many and alike. Of each snapshot's, this many are enough.
_MOST_UNFIXED = 2000


class Examples(NamedTuple):
    """Files or functions that are compared with each other, as those of one snapshot are."""

    signals: Signals
    fixed: Flags
    # How much each row counts among those of its class. By default all count the same.
    weights: Floats | None = None

    @property
    def has_both(self) -> bool:
        return bool(self.fixed.any() and not self.fixed.all())

    @property
    def has_enough_fixes(self) -> bool:
        return bool(FEWEST_FIXED <= self.fixed.sum() < len(self.fixed))


class Year(NamedTuple):
    """A repository's snapshot, and the fixes of the twelve months after it."""

    repository: str
    evidence: Evidence
    outcome: LaterFixes


def examples_of(stage: StageName, evidence: Evidence, outcome: LaterFixes) -> Examples:
    signals = evidence.signals_for(stage)
    if stage.startswith("files"):
        usual = evidence.usual
        return Examples({k: x[usual] for k, x in signals.items()}, outcome.file_fixes[usual] > 0)
    fixed = outcome.function_fixes > 0
    return Examples(signals, fixed, np.where(fixed, outcome.function_shares, 1))


def odds_for(stage: StageName) -> float:
    """How much the fixed rows weigh against the others. Less weight favours the top of a list."""
    return 1 if stage.startswith("files") else _FUNCTION_ODDS


def fit_stages(years: Sequence[Year]) -> dict[StageName, Stage]:
    """Fit every set of weights that is shipped. Each year must have a history."""
    stages: dict[StageName, Stage] = {}
    for each in (years, [y._replace(evidence=y.evidence.without_history()) for y in years]):
        of_files, of_functions = each[0].evidence.stages
        stages[of_files] = _fit_files(of_files, each)
        stages[of_functions] = _fit_functions(of_functions, each, stages[of_files])
    return stages


def fit_order(names: Sequence[str], examples: Sequence[Examples], odds: float) -> dict[str, float]:
    """Weights, none below zero, that put the fixed rows first. Each set counts the same.

    In each, the fixed rows weigh `odds` times as much as the others.
    """
    rows, fixed, shares = _stacked(names, examples, [1.0] * len(examples))
    shares *= np.where(fixed, odds, 1)
    fit = fit_logistic(rows, fixed, shares, ridge=_RIDGE * odds, lowest=0)
    return _named(names, fit.slopes)


def fit_from_shipped(
    shipped: Mapping[str, float], examples: Sequence[Examples], worth: float = 300
) -> dict[str, float]:
    """A project's own weights. The shipped ones count as much as `worth` fixed rows of its own."""
    if not (usable := [each for each in examples if each.has_both]):
        return dict(shipped)
    names = list(shipped)
    sizes = [float(min(each.fixed.sum(), (~each.fixed).sum())) for each in usable]
    rows, fixed, shares = _stacked(names, usable, sizes)
    # At even odds, one row's Fisher information about a weight is a quarter of its variance.
    information = np.maximum(np.average(rows**2, axis=0, weights=shares), _LEAST_VARIANCE) / 4
    ridge = _RIDGE + information * worth / sum(sizes)
    prior = list(shipped.values())
    fit = fit_logistic(rows, fixed, shares, ridge=ridge, prior=prior, lowest=0, intercept=False)
    return _named(names, fit.slopes)


def _stacked(
    names: Sequence[str], examples: Sequence[Examples], sizes: Sequence[float]
) -> tuple[Floats, Flags, Floats]:
    """One table, in which each set weighs its size, and the two classes in a set weigh the same.

    With its signals centred between the classes, no set needs an intercept of its own.
    """
    tables, outcomes, shares = [], [], []
    for (signals, all_fixed, weights), size in zip(examples, sizes, strict=True):
        rows, own = _thinned(all_fixed)
        fixed = all_fixed[rows]
        own = own if weights is None else weights[rows]
        share = own / np.where(fixed, own[fixed].sum(), own[~fixed].sum()) / 2
        table = np.column_stack([signals[name][rows] for name in names])
        tables.append(table - share @ table)
        outcomes.append(fixed)
        shares.append(size * share)
    return np.vstack(tables), np.concatenate(outcomes), np.concatenate(shares)


def _thinned(fixed: Flags) -> tuple[Indices, Floats]:
    """Every fixed row and a sample of the others, and how many rows each stands for."""
    kept, others = np.flatnonzero(fixed), np.flatnonzero(~fixed)
    sample = np.random.default_rng(0).permutation(others)[:_MOST_UNFIXED]
    rows = np.concatenate([kept, sample])
    return rows, np.where(fixed[rows], 1, len(others) / max(len(sample), 1))


def _fit_weights(stage: StageName, years: Sequence[Year]) -> tuple[dict[str, float], list[Floats]]:
    """The stage's weights, and each year's scores under them."""
    examples = [examples_of(stage, year.evidence, year.outcome) for year in years]
    usable = [each for each in examples if each.has_enough_fixes]
    weights = fit_order([signal.name for signal in STAGES[stage]], usable, odds_for(stage))
    return weights, [weighted_sum(weights, year.evidence.signals_for(stage)) for year in years]


def _fit_files(stage: StageName, years: Sequence[Year]) -> Stage:
    weights, scores = _fit_weights(stage, years)
    pairs = list(zip(years, scores, strict=True))
    usual = round(float(np.mean([s[year.evidence.usual].mean() for year, s in pairs])), _DIGITS)
    terms = [file_terms(year.evidence, own, usual) for year, own in pairs]
    fixed = [year.outcome.file_fixes > 0 for year in years]
    return Stage(weights, usual, *_calibrations(years, terms, fixed))


def _fit_functions(stage: StageName, years: Sequence[Year], of_files: Stage) -> Stage:
    weights, scores = _fit_weights(stage, years)
    usual = round(float(np.mean([np.log(np.exp(s).mean()) for s in scores if len(s)])), _DIGITS)
    terms = [
        function_terms(evidence, own, usual, assess_files(evidence, of_files).expected_fixes)
        for (_, evidence, _), own in zip(years, scores, strict=True)
    ]
    fixed = [year.outcome.function_fixes > 0 for year in years]
    return Stage(weights, usual, *_calibrations(years, terms, fixed))


def _calibrations(
    years: Sequence[Year], terms: Sequence[Signals], fixed: Sequence[Flags]
) -> tuple[dict[str, float], dict[str, float] | None]:
    """A calibration without the base rate, and one with it if any year has a whole year's."""
    plain, trusted = [], []
    for (repository, evidence, _), own, outcomes in zip(years, terms, fixed, strict=True):
        plain.append((repository, {k: x for k, x in own.items() if k != "base_rate"}, outcomes))
        if evidence.base_rate and evidence.base_rate.trust == 1:
            trusted.append((repository, own, outcomes))
    return _calibrate(plain), _calibrate(trusted) if trusted else None


def _calibrate(tables: Sequence[tuple[str, Signals, Flags]]) -> dict[str, float]:
    """Fit a calibration on all years, also those with few fixes. Repositories weigh the same."""
    names, sizes = list(tables[0][1]), Counter[str]()
    for repository, _, fixed in tables:
        sizes[repository] += len(fixed)
    designs, outcomes, shares = [], [], []
    for repository, terms, fixed in tables:
        rows, stands_for = _thinned(fixed)
        designs.append(np.column_stack([terms[name][rows] for name in names]))
        outcomes.append(fixed[rows])
        shares.append(stands_for / sizes[repository])
    fit = fit_logistic(
        np.vstack(designs),
        np.concatenate(outcomes),
        np.concatenate(shares),
        ridge=_RIDGE,
        intercept=False,
    )
    return _named(names, fit.slopes)


def _named(names: Sequence[str], values: Floats) -> dict[str, float]:
    return dict(zip(names, values.round(_DIGITS).tolist(), strict=True))
