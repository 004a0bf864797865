"""The terms that turn scores, which only give an order, into the log-odds of a fix in a year."""

from math import log

import numpy as np

from defectscan.features import Floats
from defectscan.ranking.evidence import Evidence, Signals
from defectscan.ranking.weights import Stage

# What is usual in a project is taken as if it also had this many files that are usual anywhere.
_DOUBT = 10


def file_terms(evidence: Evidence, scores: Floats, usual_score: float) -> Signals:
    """A file's own score, and what all of a project's files share."""
    size = len(evidence.usual) + _DOUBT
    shared = {
        "constant": 1,
        "usual_score": (scores[evidence.usual].sum() + _DOUBT * usual_score) / size,
        "project_size": log(size),
    }
    if evidence.base_rate:
        shared["base_rate"] = evidence.base_rate.log_odds
    return {"score": scores} | {name: np.full(len(scores), x) for name, x in shared.items()}


def function_terms(
    evidence: Evidence, scores: Floats, usual_score: float, file_log_odds: Floats
) -> Signals:
    """For the chance that a function gets a fix, given that its file does."""
    file_of = evidence.file_of
    totals = np.full(len(evidence.files), -np.inf)
    np.logaddexp.at(totals, file_of, scores)
    return {
        "score": scores - usual_score,
        "constant": np.ones(len(scores)),
        "share_of_file": scores - totals[file_of],
        "file": file_log_odds[file_of],
    }


def calibration_for(evidence: Evidence, stage: Stage) -> dict[str, float]:
    """The stage's two calibrations, mixed by how far the project's own rate of fixes is known."""
    if not (evidence.base_rate and stage.own_rate):
        return stage.calibration
    trust = evidence.base_rate.trust
    return {
        name: trust * weight + (1 - trust) * stage.calibration.get(name, 0)
        for name, weight in stage.own_rate.items()
    }
