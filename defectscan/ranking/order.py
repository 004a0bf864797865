"""Files and functions, from the riskiest down."""

from collections.abc import Callable, Sequence
from functools import cached_property

from defectscan.model.formula import probability
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.reasons import Reasons
from defectscan.ranking.records import RankedFile, RankedFunction, ScoredFunction
from defectscan.ranking.standing import Standing
from defectscan.ranking.weights import bundled_weights, weigh


class Ranking:
    """A file is known by its index in `evidence.files`."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.odds = weigh(evidence, bundled_weights())
        self.risks = probability(self.odds.log_odds)
        scores, files = self.odds.log_odds.tolist(), evidence.files
        self._order = sorted(range(len(files)), key=lambda i: (-scores[i], files[i].path))
        self._ranks = {index: rank for rank, index in enumerate(self._order, 1)}
        members = files[: evidence.members]
        self.standing = Standing(f.counts for file in members for f in file.functions)

    def select(self, wanted: Callable[[str], bool]) -> list[int]:
        """The files whose paths are wanted, the riskiest first."""
        return [index for index in self._order if wanted(self.evidence.files[index].path)]

    def file(self, index: int) -> RankedFile:
        functions = self._functions(index)
        activity = self.evidence.activities[index] if self.evidence.activities else None
        return RankedFile(
            source=self.evidence.files[index],
            rank=self._ranks[index],
            risk=float(self.risks[index]),
            code_risk=float(self.evidence.code.totals[index]),
            functions=functions,
            reasons=self._reasons.of(index, functions),
            commits=activity.commits if activity else 0,
            fixes=[f.commit for f in activity.fixes[: activity.recent_fixes]] if activity else (),
        )

    def functions(self, indices: Sequence[int], top: int | None) -> list[RankedFunction]:
        """The functions of those files. Of equals, that in the riskier file comes first."""
        found = [(index, scored) for index in indices for scored in self._functions(index)]
        found.sort(key=lambda pair: -pair[1].risk)
        return [
            RankedFunction(
                self.evidence.files[index].path,
                function,
                risk,
                str(self.standing.standout(function.counts)),
            )
            for index, (function, risk) in found[:top]
        ]

    @cached_property
    def _reasons(self) -> Reasons:
        return Reasons(self.evidence, self.odds, self.standing)

    def _functions(self, index: int) -> list[ScoredFunction]:
        risks = self.evidence.code.functions[index].tolist()
        scored = map(ScoredFunction, self.evidence.files[index].functions, risks)
        return sorted(scored, key=lambda each: -each.risk)
