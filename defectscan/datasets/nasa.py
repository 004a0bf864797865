"""What is particular to NASA's files: their two sets of names, and their known faults."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from defectscan.datasets.dataset import Dataset, Export
from defectscan.errors import UserError
from defectscan.features import FEATURE_NAMES, MDP_NAMES, Floats
from defectscan.wording import counted

_PROMISE_SETS = {"cm1", "jm1", "kc1", "kc2", "pc1"}
# Every PROMISE file opens with a row of just these values, and a row of ones.
_DUMMY_VALUES = {1.1, 1.2, 1.3, 1.4, 2.0}
_LOC, _CODE, _MIXED = map(FEATURE_NAMES.index, ("loc", "lOCode", "locCodeAndComment"))


def _key(name: str) -> str:
    # An East Asian keyboard types the brackets of v(g) at full width.
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).lower())


_MDP_SPELLINGS = {_key(theirs): ours for ours, theirs in MDP_NAMES.items()}
_SPELLINGS = {
    **{_key(name): name for name in FEATURE_NAMES},
    **_MDP_SPELLINGS,
    _key("lOCodeAndComment"): "locCodeAndComment",  # KC2's spelling.
}


def nasa_name(column: str) -> str | None:
    """Which of the 21 features a column is, by PROMISE's name or MDP's, in any letter case."""
    return _SPELLINGS.get(_key(column))


def has_nasa_names(columns: Sequence[str]) -> bool:
    """Whether most of the 21 features are among the columns."""
    return sum(nasa_name(column) is not None for column in columns) > len(FEATURE_NAMES) // 2


def recognise_export(dataset: Dataset) -> Dataset:
    """Say which export the dataset is, if either, and drop PROMISE's two dummy rows."""
    names, features = dataset.feature_names, dataset.features
    if not has_nasa_names(names):
        return dataset
    if sum(_key(name) in _MDP_SPELLINGS for name in names) > len(FEATURE_NAMES) // 2:
        return dataset._replace(export="MDP")
    if len(features) > 2 and set(features[0]) <= _DUMMY_VALUES and set(features[1]) == {1.0}:
        return dataset._replace(
            features=features[2:],
            labels=dataset.labels[2:],
            notes=(*dataset.notes, "Left out the 2 dummy rows that open a PROMISE file."),
            export="PROMISE",
        )
    return dataset._replace(export="PROMISE" if dataset.name.lower() in _PROMISE_SETS else None)


def refuse_mixed_exports(datasets: Sequence[Dataset]) -> None:
    """Call this before pooling datasets, or training on some and testing on another."""
    paths: dict[Export | None, str] = {dataset.export: dataset.path for dataset in datasets}
    if "PROMISE" in paths and "MDP" in paths:
        raise UserError(
            f"{paths['PROMISE']} is from PROMISE and {paths['MDP']} is from MDP. Those are two "
            "exports of the same functions, which would count twice. Use files of one export."
        )


def as_nasa_features(dataset: Dataset) -> Dataset:
    """The dataset as a model is trained on it: the 21 features in order, repaired, with no NaN."""
    present = [nasa_name(name) for name in dataset.feature_names]
    if absent := [name for name in FEATURE_NAMES if name not in present]:
        spelled = ", ".join(f"{name} ({MDP_NAMES[name]})" for name in absent)
        raise UserError(
            f"{dataset.path} lacks {len(absent)} of the 21 features: {spelled}. "
            "Use a table with the columns that 'defectscan metrics --format csv' writes."
        )
    features = dataset.features[:, [present.index(name) for name in FEATURE_NAMES]]
    notes = list(dataset.notes)
    if others := present.count(None):
        notes.append(f"Left out {counted(others, 'column')} beyond the 21 features.")
    missing = np.isnan(features)
    unmeasured = missing.sum(axis=0) == len(features)
    # MDP's KC4 has zeros for all but its total lines and its graph's measures.
    unmeasured[_CODE] |= not (features[:, _CODE] > 0).any()
    if unmeasured.any():
        name = dataset.feature_names[present.index(FEATURE_NAMES[unmeasured.argmax()])]
        raise UserError(
            f"{dataset.path}: column {name!r} was not measured, being 0 or missing in every row. "
            "Train on another table."
        )
    if missing.any():
        features = np.where(missing, np.nanmedian(features, axis=0), features)
        notes.append(f"Filled {counted(missing.sum(), 'missing value')} with the column's median.")
    if dataset.export == "PROMISE" and _has_shifted_lines(features):
        features[:, [_CODE, _MIXED]] = features[:, [_LOC, _CODE]]
        notes.append(
            f"Repaired {counted(len(features), 'row')} in which loc held lOCode, "
            "and lOCode held locCodeAndComment."
        )
    lines = features[:, _CODE] + features[:, _MIXED]
    if changed := int((lines != features[:, _LOC]).sum()):
        notes.append(f"Recomputed loc as lOCode + locCodeAndComment in {counted(changed, 'row')}.")
    features[:, _LOC] = lines
    return dataset._replace(feature_names=FEATURE_NAMES, features=features, notes=tuple(notes))


def _has_shifted_lines(features: Floats) -> bool:
    """CM1's fault, told by the values so that a renamed copy is repaired too."""
    loc, code, mixed = features[:, [_LOC, _CODE, _MIXED]].sum(axis=0)
    return bool(mixed == 0 and code < loc / 3)
