"""An explanation as typed records, with the keys of its JSON."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from defectscan.history.dates import day_of
from defectscan.ranking.advice.records import Advice, AdviceKind, FunctionPlace
from defectscan.ranking.explanation import Explanation, FunctionProfile, Measure, PastFix
from defectscan.ranking.records import LineRange, RankedFile
from defectscan.report.formats.data import ModelData, model_data
from defectscan.report.formats.machine import SCHEMA
from defectscan.report.scan.data import (
    FileData,
    FunctionData,
    HistoryData,
    file_data,
    function_data,
    history_data,
)


class MeasureData(Struct, frozen=True):
    value: float
    median: float
    percentile: int


class MoveData(Struct, frozen=True):
    path: str
    # Both are None while the move is not committed.
    commit: str | None
    date: str | None


class ProfileData(FunctionData, frozen=True, kw_only=True):
    rank: int
    of: int
    moved_from: list[MoveData]
    features: dict[str, MeasureData]
    maintainability_index: float
    grade: str


class FunctionPlaceData(Struct, frozen=True):
    path: str
    name: str
    start_line: int


class PastFixData(Struct, frozen=True):
    commit: str
    date: str
    subject: str
    changes_a_test: bool
    # The names of those that it changed in this file, and those that it changed in others.
    functions: list[str]
    elsewhere: list[FunctionPlaceData]


class AdviceData(Struct, frozen=True):
    kind: AdviceKind
    text: str
    of: Literal["file", "function"]
    function: str | None
    # The risk of what it is about. What the risk will be once the advice is taken is not known.
    before: float
    after: None
    lines: list[LineRange]
    commits: list[str]
    functions: list[FunctionPlaceData]


class ExplainDocument(FileData, frozen=True, kw_only=True):
    schema: int
    model: ModelData
    history: HistoryData | None
    subject: Literal["file", "function"]
    of: int
    measures: dict[str, MeasureData]
    factors: dict[str, float]
    function: ProfileData | None
    recent_fixes: list[PastFixData]
    advice: list[AdviceData]
    notes: list[str]


def document(found: Explanation) -> ExplainDocument:
    return ExplainDocument(
        schema=SCHEMA,
        model=model_data(found.model),
        history=history_data(found.history),
        subject="function" if found.is_of_function else "file",
        **asdict(file_data(found.file)),
        of=found.total,
        measures=_measures(found.measures),
        factors=dict(found.factors),
        function=_profile(found.function) if found.function else None,
        recent_fixes=[_fix(fix, found.file.source.path) for fix in found.fixes],
        advice=[_advice(advice, found.file) for advice in found.advice],
        notes=list(found.notes),
    )


def _measures(measures: Sequence[Measure]) -> dict[str, MeasureData]:
    return {name: MeasureData(value, median, place) for name, value, median, place in measures}


def _profile(profile: FunctionProfile) -> ProfileData:
    return ProfileData(
        **asdict(function_data(profile.ranked)),
        rank=profile.rank,
        of=profile.total,
        moved_from=[
            MoveData(path, commit.id, day_of(commit.time)) if commit else MoveData(path, None, None)
            for commit, path in profile.moves
        ],
        features=_measures(profile.features),
        maintainability_index=profile.maintainability_index,
        grade=profile.grade,
    )


def _fix(fix: PastFix, here: str) -> PastFixData:
    return PastFixData(
        commit=fix.commit.id,
        date=day_of(fix.commit.time),
        subject=fix.commit.subject,
        changes_a_test=fix.changes_a_test,
        functions=[function.name for path, function in fix.functions if path == here],
        elsewhere=_places(each for each in fix.functions if each.path != here),
    )


def _advice(advice: Advice, file: RankedFile) -> AdviceData:
    subject = advice.subject
    return AdviceData(
        kind=advice.kind,
        text=advice.text,
        of="function" if subject else "file",
        function=subject.function.name if subject else None,
        before=(subject or file).risk,
        after=None,
        lines=list(advice.lines),
        commits=list(advice.commits),
        functions=_places(advice.functions),
    )


def _places(places: Iterable[FunctionPlace]) -> list[FunctionPlaceData]:
    return [FunctionPlaceData(path, each.name, each.start_line) for path, each in places]
