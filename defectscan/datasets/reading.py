"""From a file to a dataset, counting whatever is left out on the way."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from defectscan.datasets.columns import (
    find_label,
    nasa_feature,
    read_defects,
    read_features,
    why_no_feature,
)
from defectscan.datasets.dataset import Dataset
from defectscan.datasets.grid import Grid, read_grid
from defectscan.datasets.nasa import recognise_export
from defectscan.errors import UserError
from defectscan.features import Floats
from defectscan.wording import counted


def read_dataset(path: Path) -> Dataset:
    """Read an ARFF or CSV table of numeric features and a label, or raise UserError."""
    grid = read_grid(path)
    if not grid.rows:
        raise UserError(f"{path} is empty: it has a header and no rows. Use another table.")
    label = find_label(grid)
    defects = read_defects(grid, label)
    labelled = ~np.isnan(defects)
    if not labelled.any():
        raise UserError(
            f"{path}: column {grid.names[label]!r} holds no label. Write 'yes' or 'no' in it."
        )
    columns, column_notes = _feature_columns(grid, label)
    features = read_features(grid, columns)
    measured = ~np.isnan(features).all(axis=1)
    kept = labelled & measured
    has_totals = kept[-1] and _ends_with_totals(np.column_stack([features, defects]))
    kept[-1] &= not has_totals
    if not kept.any():
        raise UserError(f"{path}: no row has both a label and a value. Fill the cells in.")

    notes = [*grid.notes, *column_notes]
    for rows, lack in ((~labelled, "label"), (labelled & ~measured, "values")):
        if rows.any():
            first = grid.rows[rows.argmax()].line
            notes.append(
                f"Left out {counted(rows.sum(), 'row')} with no {lack}, the first on line {first}."
            )
    if has_totals:
        notes.append(f"Left out the row of totals on line {grid.rows[-1].line}.")
    if (defects[kept] > 1).any():
        notes.append(f"Column {grid.names[label]!r} counts defects: one or more is defective.")
    dataset = Dataset(
        name=path.stem,
        path=str(path),
        feature_names=tuple(grid.names[column] for column in columns),
        features=features[kept],
        labels=(defects[kept] > 0).astype(np.int64),
        notes=tuple(notes),
    )
    return recognise_export(dataset)


def _ends_with_totals(values: Floats) -> bool:
    """Where the label counts defects, a spreadsheet's sums would pass for a defective giant."""
    above, last = values[:-1], values[-1]
    is_sum = np.isclose(last, np.nansum(above, axis=0), rtol=1e-3)
    # A row can be the sum of one or two others by chance.
    adds_up = is_sum & ((above > 0).sum(axis=0) > 2)
    return bool((is_sum | np.isnan(last)).all() and adds_up[:-1].any())


def _feature_columns(grid: Grid, label: int) -> tuple[list[int], list[str]]:
    features: dict[str, int] = {}
    left_out = defaultdict(list)
    for column, name in enumerate(grid.names):
        if column == label:
            continue
        if reason := why_no_feature(grid, column):
            left_out[reason].append(repr(name) if name else f"column {column + 1}")
        elif (first := features.setdefault(nasa_feature(grid, column) or name, column)) != column:
            raise UserError(
                f"{grid.path}: columns {first + 1} and {column + 1} are both {name!r}. "
                "Rename or remove one."
            )
    if not features:
        raise UserError(f"{grid.path} has no column of numbers beside its label. Add a feature.")
    notes = [
        f"Left out {counted(len(names), 'column')} with {reason}: {', '.join(names)}."
        for reason, names in left_out.items()
    ]
    return list(features.values()), notes
