"""The terms that turn scores, which only give an order, into the log-odds of a fix in a year."""

from math import log

import numpy as np

from defectscan.features import Floats
from defectscan.ranking.evidence import Evidence, Signals
from defectscan.ranking.weights import Stage

# A project is taken as if it also had this many files, or functions, that are usual anywhere.
_DOUBT = 10


def file_terms(evidence: Evidence, scores: Floats, usual_score: float) -> Signals:
    size = len(evidence.usual) + _DOUBT
    usual = (scores[evidence.usual].sum() + _DOUBT * usual_score) / size
    return _terms(evidence, scores, usual_score=usual, project_size=log(size))


def function_terms(
    evidence: Evidence, scores: Floats, usual_score: float, file_fixes: Floats
) -> Signals:
    """`file_fixes` are the fixes that each file's risk expects. They set the functions' level."""
    own = scores[: evidence.facts.member_rows]
    # Fixes grow as the exponential of a score, so that is what is averaged.
    usual = np.logaddexp.reduce(own, initial=usual_score + log(_DOUBT)) - log(len(own) + _DOUBT)
    fixes_each = log(file_fixes[: evidence.members].sum() / max(len(own), 1))
    return _terms(evidence, scores, usual_score=usual, fixes_a_function=fixes_each)


def calibration_for(evidence: Evidence, stage: Stage) -> dict[str, float]:
    """The stage's two calibrations, mixed by how far the project's own rate of fixes is known."""
    if not (evidence.base_rate and stage.own_rate):
        return stage.calibration
    trust = evidence.base_rate.trust
    return {
        name: trust * weight + (1 - trust) * stage.calibration.get(name, 0)
        for name, weight in stage.own_rate.items()
    }


def _terms(evidence: Evidence, scores: Floats, **shared: float) -> Signals:
    """Each one's own score, and what the whole project shares."""
    if evidence.base_rate:
        shared["base_rate"] = evidence.base_rate.log_odds
    columns = {name: np.full(len(scores), value) for name, value in shared.items()}
    return {"score": scores, "constant": np.ones(len(scores)), **columns}
