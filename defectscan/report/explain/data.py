"""An explanation as typed records, with the keys of its JSON."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from defectscan.history.dates import day_of
from defectscan.ranking.explanation import Explanation, FunctionProfile, Measure, PastFix
from defectscan.report.formats.machine import SCHEMA
from defectscan.report.scan.data import (
    FileData,
    FunctionData,
    HistoryData,
    ModelData,
    file_data,
    function_data,
    history_data,
    model_data,
)


class MeasureData(Struct, frozen=True):
    value: float
    median: float
    percentile: int


class ProfileData(FunctionData, frozen=True, kw_only=True):
    rank: int
    of: int
    features: dict[str, MeasureData]
    maintainability_index: float
    grade: str


class PastFixData(Struct, frozen=True):
    commit: str
    date: str
    subject: str
    changes_a_test: bool
    functions: list[str] | None


class AdviceData(Struct, frozen=True):
    text: str
    of: Literal["file", "function"]
    before: float
    after: float | None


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
        recent_fixes=[_fix(fix) for fix in found.fixes],
        advice=[
            AdviceData(text, "file" if of_file else "function", before, after)
            for text, before, after, of_file in found.advice
        ],
        notes=list(found.notes),
    )


def _measures(measures: Sequence[Measure]) -> dict[str, MeasureData]:
    return {name: MeasureData(*figures) for name, *figures in measures}  # type: ignore[arg-type]


def _profile(profile: FunctionProfile) -> ProfileData:
    return ProfileData(
        **asdict(function_data(profile.scored)),
        rank=profile.rank,
        of=profile.total,
        features=_measures(profile.features),
        maintainability_index=profile.maintainability_index,
        grade=profile.grade,
    )


def _fix(fix: PastFix) -> PastFixData:
    commit, names = fix.commit, None if fix.functions is None else list(fix.functions)
    return PastFixData(commit.id, day_of(commit.time), commit.subject, fix.changes_a_test, names)
