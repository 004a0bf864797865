"""Each repository as it stood one to six years before its pinned commit, and the year after."""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.corpus import Clone
from defectscan.backtest.rankers import Comparison, compare
from defectscan.metrics.version import EXTRACTOR_VERSION
from defectscan.model.store import bundled_model
from defectscan.pipeline.project import open_project
from defectscan.ranking.fit import Year, fit_stages
from defectscan.ranking.snapshots import yearly_snapshots
from defectscan.ranking.weights import FitSources, Weights

YEARS = 6


class HeldOut(NamedTuple):
    """A year, ranked by weights that never saw its repository."""

    year: Year
    weights: Weights
    comparison: Comparison


def corpus_years(clones: Sequence[Clone], years: int = YEARS) -> list[Year]:
    model, found = bundled_model(), []
    for clone in clones:
        print("Reading", clone.name, file=sys.stderr)
        with open_project(clone.path, clone.commit) as project:
            for snapshot in yearly_snapshots(project, years):
                found.append(Year(clone.name, snapshot.evidence(model), snapshot.outcome))
    return found


def fit_weights(years: Sequence[Year], clones: Sequence[Clone]) -> Weights:
    names = {year.repository for year in years}
    commits = {clone.repository: clone.commit for clone in clones if clone.name in names}
    sources = FitSources(EXTRACTOR_VERSION, bundled_model().manifest.sha256, len(years), commits)
    return Weights(fit_stages(years), sources)


def held_out(years: Sequence[Year], clones: Sequence[Clone]) -> Iterator[HeldOut]:
    for name in dict.fromkeys(year.repository for year in years):
        weights = fit_weights([year for year in years if year.repository != name], clones)
        for year in years:
            if year.repository == name:
                everything = range(len(year.evidence.files))
                comparison = compare(year.evidence, year.outcome, everything, weights)
                yield HeldOut(year, weights, comparison)
