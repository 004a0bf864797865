"""Files and functions with their risks, and the order in which lists show them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

from defectscan.model.scoring import Model
from defectscan.ranking.evidence import Evidence, gather_evidence
from defectscan.ranking.inputs import Inputs
from defectscan.ranking.reasons import Reasons
from defectscan.ranking.records import LabelName, RankedFile, RankedFunction, Reason
from defectscan.ranking.risks import assess
from defectscan.ranking.standing import Standing
from defectscan.records import Function, SourceFile


def rank(found: Inputs, model: Model, guests: Sequence[SourceFile] = ()) -> "Ranking":
    """The project's files, and any guests: files that were named though a rule leaves them out."""
    own = {file.path for file in found.survey.files}
    guests = [file for file in guests if file.path not in own]
    return Ranking(gather_evidence(found.survey.files, model, found.history, guests))


class Ranking:
    """A file is known by its index in `evidence.files`, and a function by its row among all."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.odds, self.function_forecast, self.worth = assess(evidence)
        self.risks = self.odds.risks
        scores, files = self.odds.log_odds.tolist(), evidence.files
        self._order = sorted(range(len(files)), key=lambda i: (-scores[i], files[i].path))
        self._ranks = {index: rank for rank, index in enumerate(self._order, 1)}
        members = files[: evidence.members]
        self.standing = Standing(f.counts for file in members for f in file.functions)
        self._all = [(i, function) for i, file in enumerate(files) for function in file.functions]
        self._starts = [0, *accumulate(len(file.functions) for file in files)]
        self.function_lines = [max(function.counts.lines, 1) for _, function in self._all]
        self.expected_fixes = self.function_forecast.expected_fixes
        self.untested_shares = np.ones(len(self._all))
        self.labels: dict[int, LabelName] = {}
        self._function_risks = self.function_forecast.risks.tolist()

    def select(self, wanted: Callable[[str], bool]) -> list[int]:
        """The files whose paths are wanted, the riskiest first."""
        return [index for index in self._order if wanted(self.evidence.files[index].path)]

    def rows(self, index: int) -> range:
        return range(self._starts[index], self._starts[index + 1])

    def function_at(self, row: int) -> Function:
        return self._all[row][1]

    def was_fixed(self, row: int) -> bool:
        return False

    def riskiest_first(self, rows: Iterable[int]) -> list[int]:
        return sorted(rows, key=lambda row: -self._function_risks[row])

    def file(self, index: int, rows: Iterable[int] | None = None) -> RankedFile:
        """With `rows`, it holds those of its functions alone."""
        functions = self.functions(self.riskiest_first(self.rows(index) if rows is None else rows))
        history = self.evidence.history
        past = history.of_file(self.evidence.files[index].path) if history else None
        fixes = [fix.edit.commit for fix in past.fixes] if past else []
        recent = past.fixes_in_a_year if past else 0
        return RankedFile(
            source=self.evidence.files[index],
            rank=self._ranks[index],
            risk=float(self.risks[index]),
            code_risk=float(self.evidence.code.totals[index]),
            functions=functions,
            reasons=self._reasons.of(index, functions),
            commits=past.commits_in_a_year if past else 0,
            fixes=fixes[:recent],
            older_fixes=fixes[recent:],
        )

    def functions(self, rows: Iterable[int]) -> list[RankedFunction]:
        return [self._function(row) for row in rows]

    def find(self, path: str, function: Function) -> RankedFunction | None:
        index = self._indices.get(path)
        for row in self.rows(index) if index is not None else ():
            if self.function_at(row)[:2] == function[:2]:
                return self._function(row)
        return None

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {file.path: index for index, file in enumerate(self.evidence.files)}

    @cached_property
    def _reasons(self) -> Reasons:
        return Reasons(self.evidence, self.odds, self.standing)

    def _function(self, row: int) -> RankedFunction:
        (index, function), risk = self._all[row], self._function_risks[row]
        standout = self.standing.standout(function.counts)
        reasons = [Reason(str(standout), standout.brief)]
        code_risk = self.evidence.code.risks.item(row)
        return RankedFunction(self.evidence.files[index].path, function, risk, code_risk, reasons)
