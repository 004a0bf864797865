"""Test coverage, laid over the risks."""

from collections.abc import Sequence

import numpy as np

from defectscan.coverage.records import Coverage
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.records import LineRange
from defectscan.ranking.risks import Risks

# Code that no report speaks of comes after its like that no test runs, and before tested code.
_UNKNOWN = 0.5


class Untested:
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
        """Its share of tested lines, the untested lines, and its untested risk."""
        if not self._coverage:
            return None, (), None
        risk = self._risks.functions.risks.item(row) * self.shares.item(row)
        known = self._known[row]
        return (known.share, known.untested, risk) if known else (None, (), risk)

    def of_file(self, index: int) -> tuple[float | None, float | None]:
        """Its share of tested lines, and its untested risk."""
        known = self._coverage and self._coverage.of_file(self._files[index].path)
        return known.share if known else None, self.risk(index) if self._coverage else None

    def risk(self, index: int) -> float:
        """Each of its functions counts by its risk, so tests of getters earn a file little."""
        if rows := self._rows(index):
            weights = self._risks.functions.expected_fixes[list(rows)]
            share = float(np.average(self.shares[list(rows)], weights=weights))
        else:
            known = self._coverage and self._coverage.of_file(self._files[index].path)
            share = 1 - known.share if known else _UNKNOWN
        return self._risks.files.risks.item(index) * share
