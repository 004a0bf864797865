"""The labelled tables that training starts from: NASA's bundled three, or the user's."""

from collections.abc import Sequence
from functools import cache
from importlib import resources
from pathlib import Path

import numpy as np

from defectscan.datasets import Dataset, as_nasa_features, read_dataset, refuse_mixed_exports
from defectscan.errors import UserError
from defectscan.features import FEATURE_NAMES, Counts, Floats, feature_matrix

BUNDLED_SETS = ("CM1", "KC1", "PC1")
# The features that are counted, in the order of Counts.
_COUNTED = (
    *("v(g)", "ev(g)", "iv(g)", "lOCode", "lOComment", "lOBlank", "locCodeAndComment"),
    *("uniq_Op", "uniq_Opnd", "total_Op", "total_Opnd"),
)


def read_tables(paths: Sequence[Path]) -> tuple[Dataset, ...]:
    tables = tuple(as_nasa_features(read_dataset(path)) for path in paths)
    refuse_mixed_exports(tables)
    for index, table in enumerate(tables):
        for other in tables[:index]:
            if np.array_equal(table.features, other.features):
                raise UserError(f"{other.path} and {table.path} hold the same rows. Give one.")
    if len(classes := {label for table in tables for label in table.labels}) == 1:
        raise UserError(
            f"{', '.join(table.path for table in tables)}: every row is "
            f"{'defective' if 1 in classes else 'clean'}. Training needs rows of both kinds."
        )
    return tables


@cache
def bundled_tables() -> tuple[Dataset, ...]:
    folder = resources.files("defectscan.bundled") / "nasa"
    return read_tables([Path(str(folder / f"{name}.csv")) for name in BUNDLED_SETS])


@cache
def reference_functions() -> Floats:
    """NASA's functions without their layout. Every model's percentiles are against these."""
    columns = [FEATURE_NAMES.index(name) for name in _COUNTED]
    counted = np.vstack([table.features for table in bundled_tables()])[:, columns]
    return feature_matrix([Counts(*row).without_layout() for row in counted.astype(int).tolist()])
