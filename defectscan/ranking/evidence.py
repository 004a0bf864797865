"""All that is known of a project's files before any weight is applied."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from defectscan.history.activity import Activity, activity_of
from defectscan.history.records import History
from defectscan.model.scoring import Model
from defectscan.ranking.base_rate import BaseRate, base_rate
from defectscan.ranking.code import CodeScores, score_code
from defectscan.ranking.signals import CODE_SIGNALS, Signals, code_signals, history_signals
from defectscan.records import SourceFile


class Evidence(NamedTuple):
    # The project's own files, then guests: named ones that a rule had left out.
    files: Sequence[SourceFile]
    members: int
    # The members that have a branch, or all if none has. They say what is usual here.
    usual: NDArray[np.intp]
    code: CodeScores
    signals: Signals
    activities: Sequence[Activity] | None = None
    base_rate: BaseRate | None = None

    def without_history(self) -> "Evidence":
        signals = {name: self.signals[name] for name in CODE_SIGNALS}
        return self._replace(signals=signals, activities=None, base_rate=None)


def gather_evidence(
    own: Sequence[SourceFile],
    model: Model,
    history: History | None,
    guests: Sequence[SourceFile] = (),
) -> Evidence:
    """There must be a file. A guest gets a risk, and moves no other file's."""
    files = [*own, *guests]
    members = len(own) or len(guests)
    usual = [index for index in range(members) if has_a_branch(files[index])] or range(members)
    code = score_code(files, model)
    evidence = Evidence(files, members, np.array(usual), code, code_signals(files, code))
    if history is None:
        return evidence
    activities = [activity_of(file.path, history) for file in files]
    return evidence._replace(
        signals=evidence.signals | history_signals(files, activities, members),
        activities=activities,
        base_rate=base_rate([activities[index] for index in usual], history),
    )


def has_a_branch(file: SourceFile) -> bool:
    return any(function.counts.cyclomatic_complexity > 1 for function in file.functions)
