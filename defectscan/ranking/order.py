"""Files and functions with their risks, and the order in which lists show them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from defectscan.history.activity import ShownPast
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.overlay import Labels, Untested
from defectscan.ranking.reasons import Reasons
from defectscan.ranking.records import LabelName, RankedFile, RankedFunction, is_listed
from defectscan.ranking.risks import assess
from defectscan.records import Function

if TYPE_CHECKING:
    from defectscan.coverage.records import Coverage

_LABEL_ORDER = {"defective": 0, None: 1, "clean": 2}


class Ranking:
    """A file is known by its index in `evidence.files`, and a function by its row among all.

    Coverage and labels change what is shown first, and move no risk.
    """

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.risks = assess(evidence)
        self.untested = Untested(evidence, self.risks, None)
        self.labels: dict[int, LabelName] = {}
        self._history = evidence.history
        self._reasons = Reasons(evidence, self.risks)
        files, scores = evidence.files, self.risks.files.log_odds.tolist()
        self._order = sorted(range(len(files)), key=lambda i: (-scores[i], files[i].path))
        self._ranks = {index: rank for rank, index in enumerate(self._order, 1)}

    def overlaid(self, coverage: Coverage | None, labels: Labels) -> Ranking:
        """The same risks, with test coverage and the user's labels laid over them."""
        ranking = copy(self)
        ranking.untested = Untested(self.evidence, self.risks, coverage)
        ranking.labels = {
            row: label
            for (path, function), label in labels.items()
            if (row := self.row_of(path, function)) is not None
        }
        vars(ranking).pop("_places", None)
        return ranking

    def select(self, wanted: Callable[[str], bool]) -> list[int]:
        """The files whose paths are wanted, the riskiest first."""
        return [index for index in self._order if wanted(self.evidence.files[index].path)]

    def in_order(self, rows: Iterable[int]) -> list[int]:
        """Sort functions for a list: those labelled defective first, those labelled clean last.

        The rest go by their untested risk, which with no coverage report is their risk.
        """
        ordered = sorted(rows, key=self._places.__getitem__)
        if self.labels:
            ordered.sort(key=lambda row: _LABEL_ORDER[self.labels.get(row)])
        return ordered

    def is_listed(self, row: int) -> bool:
        return is_listed(self.evidence.functions[row], self.labels.get(row))

    def named_beside_file(self, rows: Iterable[int]) -> list[int]:
        """Those of a file's functions that are labelled defective, or else the first of a list."""
        listed = self.in_order(filter(self.is_listed, rows))
        return [row for row in listed if row in self.labels] or listed[:1]

    @cached_property
    def listed_risks(self) -> list[float]:
        """The risks that a function's rank is counted among, the lowest first."""
        own = self.evidence.functions[: self.evidence.facts.own_functions]
        risks = self.risks.functions.risks[: len(own)]
        return list(np.sort(risks[np.fromiter(map(is_listed, own), bool)]).tolist())

    def file(self, index: int, rows: Sequence[int] | None = None) -> RankedFile:
        """One file's record. It holds the functions in `rows`, or else all the file's."""
        rows = self.evidence.rows(index) if rows is None else rows
        functions = self.functions(self.in_order(rows))
        source, told = self.evidence.files[index], self._reasons.of_file(index, functions)
        commits, fixes, older_fixes = (
            self._history.file_activity.shown(index) if self._history else ShownPast()
        )
        coverage, untested_risk = self.untested.of_file(index)
        ranked = RankedFile(
            path=source.path,
            rank=self._ranks[index],
            risk=self.risks.files.risks.item(index),
            code_risk=self.evidence.code.totals.item(index),
            lines=source.lines,
            language=source.language,
            commits=commits,
            fixes=len(fixes),
            reasons=[reason.text for reason in told],
            coverage=coverage,
            untested_risk=untested_risk,
            functions=functions,
        )
        ranked.told, ranked.past_fixes = told, (*fixes, *older_fixes)
        return ranked

    def functions(self, rows: Iterable[int]) -> list[RankedFunction]:
        return list(map(self._function, rows))

    def _function(self, row: int) -> RankedFunction:
        evidence = self.evidence
        past = self._history.function_activity.shown(row) if self._history else ShownPast()
        function, told = evidence.functions[row], self._reasons.of_function(row, past)
        commits, fixes, older_fixes = past
        coverage, untested, untested_risk = self.untested.of_function(row)
        ranked = RankedFunction(
            name=function.name,
            start_line=function.start_line,
            end_line=function.end_line,
            risk=self.risks.functions.risks.item(row),
            code_risk=evidence.code.risks.item(row),
            lines=function.counts.lines,
            commits=commits,
            fixes=len(fixes),
            reasons=[reason.text for reason in told],
            label=self.labels.get(row),
            coverage=coverage,
            untested=None if coverage is None else list(untested),
            untested_risk=untested_risk,
        )
        ranked.rank = 1 + len(self.listed_risks) - bisect_right(self.listed_risks, ranked.risk)
        if function.cell:
            ranked.cell, ranked.cell_line = function.cell
        ranked.path, ranked.function = evidence.files[evidence.file_of.item(row)].path, function
        ranked.told, ranked.past_fixes = told, (*fixes, *older_fixes)
        return ranked

    def find(self, path: str, function: Function) -> RankedFunction | None:
        row = self.row_of(path, function)
        return None if row is None else self._function(row)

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
