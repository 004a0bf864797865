"""A project as it was at a past commit, and the fixes that followed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from defectscan.errors import UserError
from defectscan.features import Floats
from defectscan.git.log import Commit
from defectscan.history.activity import Indices
from defectscan.history.dates import YEAR
from defectscan.history.later_fixes import read_later_fixes
from defectscan.history.records import History
from defectscan.history.timeline import mainline_at, read_timeline
from defectscan.model.scoring import Model
from defectscan.pipeline.project import Project, at_revision, require_repository
from defectscan.ranking.evidence import Evidence, gather_evidence
from defectscan.ranking.state import Inputs, read_inputs
from defectscan.records import Progress, no_progress


class LaterFixes(NamedTuple):
    # How many fixes changed each file, and each function.
    file_fixes: Floats
    function_fixes: Floats
    # An entry for each function that each fix changed: the fix, numbered from 0, and the row.
    fix: Indices
    row: Indices

    @property
    def function_shares(self) -> Floats:
        """Each function's fixes, where a fix is shared out among the functions that it changed."""
        shares = 1 / np.bincount(self.fix)[self.fix]
        return np.bincount(self.row, shares, len(self.function_fixes)).astype(np.float64)


def later_fixes(future: History) -> LaterFixes:
    of_files, of_functions = future.file_activity, future.function_activity
    fixes = of_functions.is_fix
    return LaterFixes(
        of_files.total(of_files.is_fix),
        of_functions.total(fixes),
        np.unique(of_functions.fix[fixes], return_inverse=True)[1],
        of_functions.changed[fixes],
    )


class Snapshot(NamedTuple):
    commit: str
    # What a scan of that commit reads. Nothing later is in it.
    inputs: Inputs
    # The commits that followed, and the fixes among them by file and function.
    future: History
    outcome: LaterFixes

    def evidence(self, model: Model) -> Evidence:
        """The snapshot must have at least one file."""
        return gather_evidence(self.inputs.survey.files, model, self.inputs.history)


def project_timeline(project: Project) -> list[Commit]:
    """The commits up to the project's revision, or up to HEAD, oldest first."""
    repository = require_repository(project, "A backtest")
    last = project.revision or repository.find_commit("HEAD")
    if last is None:
        raise UserError(f"{project.root} has no commit yet, so there is no past to test on.")
    return read_timeline(repository, last)[0]


def take_snapshot(
    past: Project, end: Commit, timeline: Sequence[Commit], progress: Progress = no_progress
) -> Snapshot:
    """`past` is the project at a revision, and `timeline` holds both that and `end`."""
    assert past.revision
    inputs = read_inputs(past, progress)
    future = read_later_fixes(past, inputs.survey.files, end.id, timeline, progress)
    return Snapshot(past.revision, inputs, future, later_fixes(future))


def yearly_snapshots(
    project: Project, years: int, progress: Progress = no_progress
) -> Iterator[Snapshot]:
    """One for each of the last `years` years that began with source and a history, newest first."""
    timeline = project_timeline(project)
    marks = [mainline_at(timeline, timeline[-1].time - back * YEAR) for back in range(years + 1)]
    for end, start in pairwise(mark for mark in marks if mark):
        with at_revision(project, start.id) as past:
            snapshot = take_snapshot(past, end, timeline, progress)
        if snapshot.inputs.survey.files and snapshot.inputs.history:
            yield snapshot
