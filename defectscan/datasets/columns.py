"""Which columns of a grid are the label and the features, and what their cells mean."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from defectscan.datasets.grid import Grid
from defectscan.datasets.nasa import has_nasa_names, nasa_name
from defectscan.datasets.numbers import Mark, is_missing, looks_numeric, read_number
from defectscan.errors import UserError
from defectscan.features import Floats
from defectscan.spreadsheet import read_label

# Under these names a label may be a number of defects.
_COUNT_NAMES = {"bug", "bugs", "bugcount", "defects", "defectcount", "errorcount", "faults"}
_LABEL_NAMES = _COUNT_NAMES | {
    *("label", "defect", "defective", "isdefective", "problems", "buggy", "isbuggy", "faulty")
}
# These may as well hold the names of classes or of build targets.
_VAGUE_LABEL_NAMES = {"class", "target", "y"}
# Numbers that say which row this is. Tables sorted by label would give the answer away by them.
_IDENTIFIERS = {
    *("", "unnamed0", "id", "index", "row", "module", "moduleid", "name", "version"),
    *("file", "path", "function", "line", "startline", "endline"),
}
# scikit-learn's trees work in 32 bits, and squares of the values must stay finite.
_LARGEST = 1e30


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def nasa_feature(grid: Grid, column: int) -> str | None:
    """Which of the 21 features the column is. Outside NASA's company, `b` or `t` is none."""
    name = grid.names[column]
    return nasa_name(name) if len(name) > 1 or has_nasa_names(grid.names) else None


def _mostly(cells: Sequence[str], test: Callable[[str], bool]) -> bool:
    votes = Counter(cells).items()
    return sum(n if test(cell) else -n for cell, n in votes if not is_missing(cell)) > 0


def find_label(grid: Grid) -> int:
    """The column named as a label, or else the last one if it holds labels."""
    keys = [_key(name) for name in grid.names]
    named = [index for index, key in enumerate(keys) if key in _LABEL_NAMES]
    if len(named) > 1:
        raise UserError(
            f"{grid.path}: both {grid.names[named[0]]!r} and {grid.names[named[1]]!r} look like "
            "the label, and one would give the other away. Remove one."
        )
    if named:
        return named[0]
    vague = [index for index, key in enumerate(keys) if key in _VAGUE_LABEL_NAMES]
    for index in [*vague, len(keys) - 1]:
        is_feature = nasa_feature(grid, index) is not None
        if not is_feature and _mostly(grid.column(index), lambda c: read_label(c) is not None):
            return index
    raise UserError(
        f"{grid.path} has no label column. Add one named 'defective', with 'yes' or 'no' in it."
    )


def read_defects(grid: Grid, column: int) -> Floats:
    """0 for a clean row, 1 or the number of its defects for a defective one, NaN for neither."""
    cells = grid.column(column)
    may_count = _key(grid.names[column]) in _COUNT_NAMES
    meanings = {}
    for cell in dict.fromkeys(cells):
        if (label := read_label(cell)) is not None:
            meanings[cell] = float(label)
        elif is_missing(cell):
            meanings[cell] = math.nan
        elif count := re.fullmatch(r"([0-9]+)(?:[.,]0+)?" if may_count else r"([01])[.,]0+", cell):
            meanings[cell] = float(count[1])
        else:
            raise UserError(
                f"{grid.place(cells.index(cell), column)}: {_quoted(cell)} is not a label. "
                "Use 'defective' or 'clean', 'yes' or 'no', or 1 or 0."
            )
    return np.array([meanings[cell] for cell in cells])


def why_no_feature(grid: Grid, column: int) -> str | None:
    """What the column holds in place of a measurement, or None for a feature."""
    cells = grid.column(column)
    if all(map(is_missing, cells)):
        return "no values"
    if _key(grid.names[column]) in _IDENTIFIERS:
        return "identifiers"
    if column in grid.declared_numeric or nasa_feature(grid, column):
        return None
    return None if _mostly(cells, looks_numeric) else "text"


def read_features(grid: Grid, columns: Sequence[int]) -> Floats:
    mark = _decimal_mark(grid, columns)
    return np.column_stack([_read_feature(grid, column, mark) for column in columns])


def _decimal_mark(grid: Grid, columns: Sequence[int]) -> Mark:
    """One table has one mark. A cell that is a number under only one of them shows which."""
    if grid.delimiter is None:
        return "."
    votes: Counter[Mark] = Counter()
    doubt = None
    for column in columns:
        cells = grid.column(column)
        for cell in dict.fromkeys(cell for cell in cells if "," in cell or "." in cell):
            with_point, with_comma = read_number(cell, "."), read_number(cell, ",")
            if (with_point is None) != (with_comma is None):
                votes["," if with_point is None else "."] += 1
            elif with_point != with_comma and not doubt and ("," in cell or grid.delimiter == ";"):
                doubt = f"{grid.place(cells.index(cell), column)}: {_quoted(cell)}"
    if doubt and not votes:
        raise UserError(
            f"{doubt} may hold decimals or thousands, and no other cell shows which. "
            "Save the table with commas between cells, decimal points, and no thousands separator."
        )
    return "," if votes[","] > votes["."] else "."


def _read_feature(grid: Grid, column: int, mark: Mark) -> Floats:
    cells = grid.column(column)
    least = 0 if nasa_feature(grid, column) else -_LARGEST
    values = {}
    for cell in dict.fromkeys(cells):
        value = math.nan if is_missing(cell) else read_number(cell, mark)
        if value is None or value < least or value > _LARGEST:
            raise UserError(
                f"{grid.place(cells.index(cell), column)}: {_quoted(cell)} "
                f"{_fault(cell, value, mark)}. Correct it, or write ? for a missing value."
            )
        values[cell] = value
    return np.array([values[cell] for cell in cells])


def _fault(cell: str, value: float | None, mark: Mark) -> str:
    if value is not None:
        return "is too large" if abs(value) > _LARGEST else "is negative, which this cannot be"
    if looks_numeric(cell):
        return f"does not use {mark!r} as its decimal mark, as the rest of the table does"
    return "is not a number"


def _quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else f"{cell[:40]}...")
