"""The user's labels and test coverage. They change the order of a list, and move no risk."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from defectscan.errors import UserError
from defectscan.pipeline.project import Project
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.records import LabelName
from defectscan.ranking.risks import Risks
from defectscan.records import Function, LineRange, SourceFile
from defectscan.storage import LABEL_FILE

if TYPE_CHECKING:
    from defectscan.coverage.records import Coverage

# The user's label of each function that has one, by its path and its record.
Labels = Mapping[tuple[str, Function], LabelName]
# Code that no report covers counts as half tested, which puts it between tested and untested code.
_UNKNOWN = 0.5


class Overlay(NamedTuple):
    labels: Labels
    coverage: Coverage | None
    notes: Sequence[str]


def refuse_bad_reports(reports: Sequence[Path]) -> None:
    """Raise for a missing or unreadable report now, so that the user does not wait for a scan."""
    if reports:
        from defectscan.coverage.read import check_reports

        check_reports(reports)


def read_overlay(project: Project, files: Sequence[SourceFile], reports: Sequence[Path]) -> Overlay:
    labels, notes = _read_labels(project, files)
    if not reports:
        return Overlay(labels, None, notes)
    from defectscan.coverage.read import read_coverage

    coverage = read_coverage(reports, project, files)
    return Overlay(labels, coverage, (*notes, *coverage.notes))


def _read_labels(project: Project, files: Sequence[SourceFile]) -> tuple[Labels, Sequence[str]]:
    """At a revision, only the labels that it holds count."""
    try:
        if (data := project.tree.read_project_file(LABEL_FILE)) is None:
            return {}, ()
        # Imported here, since most projects have no labels.
        from defectscan.labels.present import present_labels

        return present_labels(project, data, files), ()
    except UserError as error:
        return {}, (f"No label is shown: {error}",)


class Untested:
    """How much of each risk lies in code that no test runs."""

    def __init__(self, evidence: Evidence, risks: Risks, coverage: Coverage | None) -> None:
        self._files, self._rows = evidence.files, evidence.rows
        self._risks, self._coverage = risks, coverage
        # For each function, the share of its lines that no test runs. With no report, all.
        self.shares = np.ones(len(evidence.functions))
        if coverage:
            self._known = [
                coverage.of_function(file.path, function)
                for file in evidence.files
                for function in file.functions
            ]
            self.shares[:] = [1 - each.share if each else _UNKNOWN for each in self._known]

    def of_function(self, row: int) -> tuple[float | None, Sequence[LineRange], float | None]:
        """A function's share of tested lines, its untested lines, and its untested risk."""
        if not self._coverage:
            return None, (), None
        risk = self._risks.functions.risks.item(row) * self.shares.item(row)
        known = self._known[row]
        return (known.share, known.untested, risk) if known else (None, (), risk)

    def of_file(self, index: int) -> tuple[float | None, float | None]:
        """A file's share of tested lines, and its untested risk."""
        known = self._coverage and self._coverage.of_file(self._files[index].path)
        return known.share if known else None, self.risk(index) if self._coverage else None

    def risk(self, index: int) -> float:
        """A file's untested risk. Functions count by their risk, so testing getters does little."""
        if rows := self._rows(index):
            weights = self._risks.functions.expected_fixes[list(rows)]
            share = float(np.average(self.shares[list(rows)], weights=weights))
        else:
            known = self._coverage and self._coverage.of_file(self._files[index].path)
            share = 1 - known.share if known else _UNKNOWN
        return self._risks.files.risks.item(index) * share
