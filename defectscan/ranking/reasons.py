"""A file's largest contributions, in plain words with numbers."""

from collections.abc import Iterator, Sequence

from defectscan.history.activity import Activity
from defectscan.history.dates import DAY, MONTH, YEAR, day_of
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.records import RankedFunction, Reason
from defectscan.ranking.standing import Standing, percentile
from defectscan.ranking.weights import Odds
from defectscan.records import SourceFile
from defectscan.wording import counted

# In log-odds. A signal that moves a file's odds by less than a tenth is no reason.
_NOTABLE = 0.1


class Reasons:
    def __init__(self, evidence: Evidence, odds: Odds, standing: Standing) -> None:
        self._evidence = evidence
        self._odds = odds
        self._standing = standing
        members = evidence.files[: evidence.members]
        self._vocabularies = sorted(file.vocabulary for file in members)
        self._neighbours = sorted(evidence.signals.get("neighbours", [])[: evidence.members])

    def of(self, index: int, functions: Sequence[RankedFunction]) -> list[Reason]:
        """What raises the file above a usual one, the most first. Failing that, why it is low."""
        parts = self._odds.contributions(self._evidence.signals, index)
        file = self._evidence.files[index]
        activity = self._evidence.activities[index] if self._evidence.activities else None
        raising = {name for name, part in parts.items() if part > _NOTABLE}
        found = {"code": self._riskiest(functions[0])} if functions else {}
        if "vocabulary" in raising:
            found["vocabulary"] = self._size(file)
        if activity:
            found |= self._past(index, activity, raising)
        reasons = [found[name] for name in sorted(found, key=lambda name: -parts[name])]
        if set(found) <= {"code"} and "code" not in raising:
            return [*reasons, self._size(file), *_calm(activity, parts)]
        return reasons or [self._size(file)]

    def _riskiest(self, scored: RankedFunction) -> Reason:
        function = scored.function
        standout = self._standing.standout(function.counts)
        return Reason(f"`{function.name}`, {function.place}: {standout}", standout.brief, True)

    def _size(self, file: SourceFile) -> Reason:
        lines = counted(file.lines, "line")
        text = f"{lines} with {counted(file.vocabulary, 'distinct name')}"
        if (place := percentile(self._vocabularies, file.vocabulary)) >= 50:
            text += f", more names than in {place}% of this project's files"
        return Reason(text, lines)

    def _past(
        self, index: int, activity: Activity, raising: set[str]
    ) -> Iterator[tuple[str, Reason]]:
        if activity.recent_fixes:
            yield "fixes", _in_a_year(counted(activity.recent_fixes, "fix", "fixes"))
        elif activity.fixes and "fixes" in raising:
            year = day_of(activity.fixes[-1].commit.time)[:4]
            yield "fixes", _same(f"{counted(len(activity.fixes), 'fix', 'fixes')} since {year}")
        if activity.commits and "commits" in raising:
            yield "commits", _in_a_year(counted(activity.commits, "commit"))
        if activity.age is not None and activity.age < YEAR and "youth" in raising:
            months = activity.age // MONTH
            age = counted(months, "month") if months else counted(activity.age // DAY, "day")
            yield "youth", Reason(f"new code: the file is {age} old", f"{age} old")
        if "neighbours" in raising:
            place = percentile(self._neighbours, self._evidence.signals["neighbours"][index])
            text = f"files with similar paths change more than those around {place}% of files"
            yield "neighbours", Reason(text, "in a busy area")


def _calm(activity: Activity | None, parts: dict[str, float]) -> Iterator[Reason]:
    if activity:
        yield _in_a_year(counted(activity.commits, "commit") if activity.commits else "no commit")
    if parts.get("core", 0) < -_NOTABLE:
        yield Reason("among examples, documents or scripts, which get fewer fixes", "side code")


def _in_a_year(amount: str) -> Reason:
    return Reason(f"{amount} in the last year", f"{amount} in a year")


def _same(text: str) -> Reason:
    return Reason(text, text)
