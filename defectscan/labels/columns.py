"""The label file's columns, and the other names that people give them."""

import re
from collections.abc import Sequence

COLUMNS = ("path", "function", "label", "commit", "source", "fingerprint")

# As letters alone. `defectscan metrics` writes "file", and people add a column of labels to that.
_OTHER_NAMES = {
    "path": ("file", "filepath", "filename", "sourcefile", "files", "paths"),
    "function": ("functionname", "functions", "func", "funcname", "fn", "method", "methodname"),
    "label": ("labels",),
    "commit": ("commitid", "commithash", "commitsha", "sha", "revision", "rev"),
}


def column_names(header: Sequence[str]) -> list[str]:
    """Which of COLUMNS each cell of the header is. A column of the user's own gives ""."""
    typed = [cell.lower().removeprefix("\ufeff") for cell in header]
    letters = [re.sub(r"[\s_.:-]", "", cell) for cell in typed]
    names = [cell if cell in COLUMNS else "" for cell in typed]
    for column in COLUMNS:
        for spelling in (column, *_OTHER_NAMES.get(column, ())):
            if column not in names and spelling in letters:
                names[letters.index(spelling)] = column
    return names


def may_hold_functions(title: str) -> bool:
    """Whether a column of the user's own, by its title, may be where they name functions."""
    return bool(re.search(r"fun[ck]|fonct|method|routine|symbol|procedure|^name$", title.lower()))


def is_header(cells: Sequence[str]) -> bool:
    return {"path", "label"} <= set(column_names(cells))
