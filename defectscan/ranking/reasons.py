"""A file's largest contributions, in plain words with numbers."""

from collections.abc import Sequence

from defectscan.ranking.evidence import Evidence
from defectscan.ranking.records import RankedFunction, Reason
from defectscan.ranking.risks import Forecast
from defectscan.ranking.standing import Standing

# In log-odds. A signal that moves a file's odds by less than a tenth is no reason.
_NOTABLE = 0.1


class Reasons:
    def __init__(self, evidence: Evidence, files: Forecast, standing: Standing) -> None:
        self._evidence = evidence
        self._files = files
        self._standing = standing

    def of(self, index: int, functions: Sequence[RankedFunction]) -> list[Reason]:
        """What raises the file above a usual one, the most first. Failing that, its size."""
        parts = self._files.contributions(index)
        names = [name for name, part in parts.items() if part > _NOTABLE or name == "fixes"]
        said = {name: self._files.words(index, name) for name in names}
        if not any(said.values()):
            said = {"vocabulary": self._files.words(index, "vocabulary")}
        found = {name: Reason(*words) for name, words in said.items() if words}
        if functions:
            found["code"] = self._riskiest(functions[0])
        return [found[name] for name in sorted(found, key=lambda name: -parts[name])]

    def _riskiest(self, scored: RankedFunction) -> Reason:
        function = scored.function
        standout = self._standing.standout(function.counts)
        return Reason(f"`{function.name}`, {function.place}: {standout}", standout.brief, True)
