"""The figures of the file ranking."""

from collections.abc import Sequence

import numpy as np

from benchmarks.ranking_tables import print_by_repository, print_rankers, print_table
from benchmarks.snapshots import HeldOut
from defectscan.backtest.figures import FIFTH
from defectscan.backtest.rankers import BASELINES, CODE_ONLY, OURS, SMALLEST_FIRST, Rankings
from defectscan.model.formula import probability
from defectscan.quality import auc, calibration_error, share_found
from defectscan.ranking.fit import FEWEST_FIXED


def print_files(trials: Sequence[HeldOut]) -> None:
    judged = [trial for trial in trials if _can_be_judged(trial.comparison.files)]
    groups = [trial.year.repository for trial in judged]
    print(f"Files: {len(judged)} snapshots of {len(set(groups))} repositories.\n")
    figures = {
        ranker: np.array([_figures(trial.comparison.files, ranker) for trial in judged])
        for ranker in (OURS, CODE_ONLY, *BASELINES, SMALLEST_FIRST)
    }
    columns = {"AUC": ".3f", "A fifth of the files": ".1%", "A fifth of the lines": ".1%"}
    leads = [(OURS, other) for other in (*BASELINES, SMALLEST_FIRST)]
    print_rankers(figures, groups, columns, [*leads, (CODE_ONLY, BASELINES[0])])
    print_by_repository({name: figures[name][:, 0] for name in (OURS, *BASELINES)}, groups, ".3f")
    _print_calibration([trial.comparison.files for trial in trials])


def _can_be_judged(files: Rankings) -> bool:
    return bool(FEWEST_FIXED <= files.fixed.sum() < len(files.fixed))


def _figures(files: Rankings, ranker: str) -> list[float]:
    by_lines = share_found(files.budget_orders[ranker], files.fixes, files.lines, FIFTH)
    if (scores := files.scores.get(ranker)) is None:
        return [np.nan, np.nan, by_lines]
    top = share_found(scores, files.fixes, np.ones_like(files.lines), FIFTH)
    return [auc(files.fixed, scores), top, by_lines]


def _print_calibration(years: Sequence[Rankings]) -> None:
    """Quiet years count here. The flat rate is each snapshot's own, known only in hindsight."""
    years = [files for files in years if len(files.fixed)]
    fixed = np.concatenate([files.fixed for files in years])
    rates = np.concatenate([np.full(len(files.fixed), files.fixed.mean()) for files in years])
    rows = []
    for ranker in (OURS, CODE_ONLY):
        each = [probability(files.scores[ranker]) for files in years]
        risks = np.concatenate(each)
        within = [calibration_error(f.fixed, own) for f, own in zip(years, each, strict=True)]
        briers = (np.mean((stated - fixed) ** 2) for stated in (risks, rates))
        figures = calibration_error(fixed, risks), np.median(within), *briers
        rows.append([ranker, *(f"{figure:.3f}" for figure in figures)])
    print(f"{len(fixed):,} files of {len(years)} snapshots.\n")
    print_table(["Ranker", "Pooled error", "Median error", "Brier", "The flat rate's"], rows)
