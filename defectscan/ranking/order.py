"""Files and functions with their risks, and the order in which lists show them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from defectscan.coverage.records import Coverage
from defectscan.model.scoring import Model
from defectscan.ranking.evidence import Evidence, gather_evidence
from defectscan.ranking.inputs import Inputs
from defectscan.ranking.pasts import Pasts
from defectscan.ranking.reasons import Reasons
from defectscan.ranking.records import LabelName, RankedFile, RankedFunction
from defectscan.ranking.risks import assess
from defectscan.ranking.untested import Untested
from defectscan.records import Function, SourceFile

Labels = Mapping[tuple[str, Function], LabelName]


def rank(
    found: Inputs,
    model: Model,
    guests: Sequence[SourceFile] = (),
    coverage: Coverage | None = None,
    labels: Labels | None = None,
) -> "Ranking":
    """The project's files, and any guests: files that were named though a rule leaves them out."""
    own = {file.path for file in found.survey.files}
    guests = [file for file in guests if file.path not in own]
    evidence = gather_evidence(found.survey.files, model, found.history, guests)
    return Ranking(evidence, coverage, labels)


class Ranking:
    """A file is known by its index in `evidence.files`, and a function by its row among all.

    Coverage and labels change what is shown first, and move no risk.
    """

    def __init__(
        self, evidence: Evidence, coverage: Coverage | None = None, labels: Labels | None = None
    ) -> None:
        self.evidence = evidence
        self.risks = assess(evidence)
        self.untested = Untested(evidence, self.risks, coverage)
        self.pasts = Pasts(evidence.history)
        self._reasons = Reasons(evidence, self.risks)
        files, scores = evidence.files, self.risks.files.log_odds.tolist()
        self._order = sorted(range(len(files)), key=lambda i: (-scores[i], files[i].path))
        self._ranks = {index: rank for rank, index in enumerate(self._order, 1)}
        self.labels = {
            row: label
            for (path, function), label in (labels or {}).items()
            if (row := self.row_of(path, function)) is not None
        }

    def select(self, wanted: Callable[[str], bool]) -> list[int]:
        """The files whose paths are wanted, the riskiest first."""
        return [index for index in self._order if wanted(self.evidence.files[index].path)]

    def in_order(self, rows: Iterable[int]) -> list[int]:
        """The most untested risk first, which with no coverage report is the riskiest."""
        return sorted(rows, key=self._places.__getitem__)

    def file(self, index: int, rows: Sequence[int] | None = None) -> RankedFile:
        """With `rows`, it holds those of its functions alone."""
        rows = self.evidence.rows(index) if rows is None else rows
        functions = self.functions(self.in_order(rows))
        if self.labels:
            functions.sort(key=lambda each: each.label == "clean")
        return RankedFile(
            self.evidence.files[index],
            self._ranks[index],
            self.risks.files.risks.item(index),
            self.evidence.code.totals.item(index),
            functions,
            self._reasons.of_file(index, functions),
            *self.pasts.of_file(index),
            *self.untested.of_file(index, rows),
        )

    def functions(self, rows: Iterable[int]) -> list[RankedFunction]:
        evidence = self.evidence
        files, functions, file_of = evidence.files, evidence.functions, evidence.file_of
        risks, code_risks = self.risks.functions.risks, evidence.code.risks
        return [
            RankedFunction(
                files[file_of.item(row)].path,
                functions[row],
                risks.item(row),
                code_risks.item(row),
                self._reasons.of_function(row, past),
                *past,
                self.labels.get(row),
                *self.untested.of_function(row),
            )
            for row in rows
            for past in [self.pasts.of_function(row)]
        ]

    def find(self, path: str, function: Function) -> RankedFunction | None:
        row = self.row_of(path, function)
        return None if row is None else self.functions([row])[0]

    def row_of(self, path: str, function: Function) -> int | None:
        rows = self.evidence.rows(self._indices[path]) if path in self._indices else ()
        return next((row for row in rows if self.evidence.functions[row] == function), None)

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {file.path: index for index, file in enumerate(self.evidence.files)}

    @cached_property
    def _places(self) -> list[int]:
        forecast = self.risks.functions
        order = np.lexsort((-forecast.log_odds, -forecast.risks * self.untested.shares))
        return list(np.argsort(order).tolist())
