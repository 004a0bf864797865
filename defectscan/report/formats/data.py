"""The typed records that the JSON of several commands holds."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from defectscan.records import Omission


class ModelData(msgspec.Struct, frozen=True):
    method: str
    origin: str
    commit: str | None
    tables: list[str]
    rows: dict[str, int]
    seed: int


class OmissionData(msgspec.Struct, frozen=True):
    path: str
    reason: str


def model_data(summary: Mapping[str, Any]) -> ModelData:
    return msgspec.convert(summary, ModelData)


def omission_data(omissions: Iterable[Omission]) -> list[OmissionData]:
    return [OmissionData(*omission) for omission in omissions]
