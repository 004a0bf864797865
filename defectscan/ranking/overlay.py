"""What `scan` and `explain` lay over the risks: the user's labels, and test coverage."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.coverage.records import Coverage
from defectscan.labels.present import present_labels
from defectscan.pipeline.project import Project
from defectscan.ranking.order import Labels
from defectscan.ranking.records import CoverageSummary
from defectscan.records import SourceFile


class Overlay(NamedTuple):
    labels: Labels
    coverage: Coverage | None
    summary: CoverageSummary | None
    notes: Sequence[str]


def refuse_bad_reports(reports: Sequence[Path]) -> None:
    """For a call before the long work. The readers are imported only if there is a report."""
    if reports:
        from defectscan.coverage.read import check_reports

        check_reports(reports)


def read_overlay(project: Project, files: Sequence[SourceFile], reports: Sequence[Path]) -> Overlay:
    labels, notes = present_labels(project, files)
    if not reports:
        return Overlay(labels, None, None, notes)
    from defectscan.coverage.read import read_coverage

    coverage = read_coverage(reports, project, files)
    known = sum(file.path in coverage.files for file in files)
    summary = CoverageSummary([str(path) for path in reports], known, len(files) - known)
    return Overlay(labels, coverage, summary, (*notes, *coverage.notes))
