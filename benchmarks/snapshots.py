"""Each repository as it stood one to six years before its pinned commit, and the year after."""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.corpus import Clone
from defectscan.backtest.rankers import judged_files
from defectscan.history.dates import YEAR
from defectscan.history.future import read_future
from defectscan.history.records import History
from defectscan.history.timeline import mainline_at, read_timeline
from defectscan.model.manifest import METHODS
from defectscan.model.store import bundled_model
from defectscan.pipeline.project import at_revision, open_project
from defectscan.ranking.evidence import Evidence, gather_evidence
from defectscan.ranking.inputs import read_inputs
from defectscan.records import no_progress

YEARS = 6
# With fewer fixed files, one snapshot's AUC is mostly noise.
FEWEST_FIXED = 5


class Snapshot(NamedTuple):
    clone: Clone
    years_back: int
    history: History
    # By method.
    evidence: dict[str, Evidence]
    judged: list[int]
    # The number of fixes in the next year, by path.
    fixes: dict[str, int]

    @property
    def fixed(self) -> list[bool]:
        """For each file, judged or not."""
        return [file.path in self.fixes for file in self.evidence[METHODS[0]].files]

    @property
    def can_be_judged(self) -> bool:
        fixed = self.fixed
        return FEWEST_FIXED <= sum(fixed[index] for index in self.judged) < len(self.judged)


def snapshots(clones: Sequence[Clone], years: int = YEARS) -> list[Snapshot]:
    return [snapshot for clone in clones for snapshot in _of_one(clone, years)]


def _of_one(clone: Clone, years: int) -> Iterator[Snapshot]:
    print("Reading", clone.name, file=sys.stderr)
    models = {method: bundled_model(method) for method in METHODS}
    with open_project(clone.path, clone.commit) as project:
        timeline, _ = read_timeline(project.repository, project.revision)
        marks = [mainline_at(timeline, timeline[-1].time - n * YEAR) for n in range(years + 1)]
        for back in range(1, years + 1):
            if marks[back] is None:
                return
            with at_revision(project, marks[back].id) as past:
                found = read_inputs(past, no_progress)
                future = read_future(past, found.survey.files, marks[back - 1].id, timeline)
            files, history = found.survey.files, found.history
            if files and history:
                evidence = {name: gather_evidence(files, m, history) for name, m in models.items()}
                fixes = {f.path: n for f in files if (n := len(future.of_file(f.path).fixes))}
                judged = judged_files(evidence[METHODS[0]])
                yield Snapshot(clone, back, history, evidence, judged, fixes)
