"""labels.csv. People edit it too, so their title, columns and separator survive our writing."""

import csv
import json
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import count
from typing import Literal, NamedTuple

from defectscan.errors import UserError
from defectscan.labels.columns import COLUMNS, column_names, is_header
from defectscan.labels.strays import refuse_strays
from defectscan.spreadsheet import (
    SIZE_LIMIT,
    Row,
    Sheet,
    decode_text,
    guard_cell,
    has_mark,
    parse_sheet,
    read_label,
    unguard_cell,
)

LabelWord = Literal["defective", "clean"]


class Label(NamedTuple):
    path: str
    # Empty for the whole file.
    function: str
    defective: bool
    # Empty for code that was not committed. With no fingerprint either, for the code as it is now.
    commit: str = ""
    mined: bool = False
    # Its line in the file, or 0 before it is written.
    line: int = 0
    fingerprint: str = ""

    @property
    def word(self) -> LabelWord:
        return "defective" if self.defective else "clean"

    @property
    def source(self) -> str:
        return "mined" if self.mined else "user"

    @property
    def target(self) -> str:
        return f"{self.path}:{self.function}" if self.function else self.path

    @property
    def cells(self) -> tuple[str, ...]:
        """In the order of COLUMNS."""
        path = _quoted(self.path)
        return path, self.function, self.word, self.commit, self.source, self.fingerprint


class LabelFile(NamedTuple):
    # What messages call it.
    name: str
    labels: tuple[Label, ...]
    # The lines whose label is left blank.
    undecided: tuple[int, ...]
    sheet: Sheet
    # Excel needs a byte-order mark to take a file for UTF-8.
    has_mark: bool


def parse_labels(data: bytes, name: str) -> LabelFile:
    """A file that is blank holds no labels."""
    text = decode_text(data, name)
    is_marked = bool(text) and has_mark(data)
    text = text if text.strip() else ",".join(COLUMNS)
    sheet = parse_sheet(text, name, is_header, "'path' and 'label'")
    refuse_strays(text, sheet, name)
    names = column_names(sheet.header.cells)
    if twice := [column for column in COLUMNS if names.count(column) > 1]:
        raise UserError(
            f"{name}, line {sheet.header.line}: two columns are called '{twice[0]}'. Rename one."
        )
    places = [names.index(column) if column in names else None for column in COLUMNS]
    # Joining two label files repeats the header.
    rows = [row for row in sheet.rows if not is_header(row.cells)]
    read = {row.line: _read_row(row, places, name) for row in rows}
    labels = tuple(label for label in read.values() if label)
    undecided = tuple(line for line, label in read.items() if not label)
    return LabelFile(name, labels, undecided, sheet, is_marked)


def edited(file: LabelFile, put: Sequence[Label] = (), drop: Collection[int] = ()) -> bytes:
    """Each label of `put` takes over the row on its line, or is added. `drop` holds lines."""
    sheet = file.sheet
    width = max(row.width for row in (sheet.header, *sheet.rows))
    header = [sheet.header.cell(index) for index in range(width)]
    header += [column for column in COLUMNS if put and column not in column_names(header)]
    rows = {
        row.line: [row.cell(index) for index in range(len(header))]
        for row in sheet.rows
        if row.line not in drop and not is_header(row.cells)
    }
    names, new_lines = column_names(header), count(-1, -1)
    before = {label.line: label.cells for label in file.labels}
    for label in put:
        if not is_storable(label):
            raise UserError(f"{file.name} cannot hold the name {label.target!r}. Rename it first.")
        cells = rows.setdefault(label.line or next(new_lines), [""] * len(header))
        old = before.get(label.line, (None,) * len(COLUMNS))
        for column, text, was in zip(COLUMNS, label.cells, old, strict=True):
            # What still means the same stays in the user's spelling.
            if text != was:
                cells[names.index(column)] = guard_cell(text)
    data = sheet.text([header, *rows.values()]).encode("utf-8-sig" if file.has_mark else "utf-8")
    if len(data) > SIZE_LIMIT:
        raise UserError(f"{file.name} would pass {SIZE_LIMIT >> 20} MiB. Remove some labels first.")
    return data


def is_storable(label: Label) -> bool:
    return all(map(_reads_back, label.cells))


def _reads_back(text: str) -> bool:
    """Cells are stripped, and the file is UTF-8 text."""
    is_text = text == text.strip() == text.encode(errors="replace").decode() and "\0" not in text
    return is_text and len(text) < csv.field_size_limit()


def _quoted(path: str) -> str:
    """An odd path is spelled as a JSON string. No source file's own name ends in a quote."""
    return path if _reads_back(path) and _unquoted(path) == path else json.dumps(path)


def _unquoted(cell: str) -> str:
    with suppress(ValueError):
        if cell.startswith('"'):
            return str(json.loads(cell))
    return cell


def folded(name: str) -> str:
    """Names that people take for one: in any letter case, and with accents as macOS spells them."""
    return unicodedata.normalize("NFC", name).lower()


def _read_row(row: Row, places: Sequence[int | None], name: str) -> Label | None:
    cells = ("" if place is None else unguard_cell(row.cell(place)) for place in places)
    path, function, word, commit, source, fingerprint = cells
    place = f"{name}, line {row.line}"
    if row.cell(0).startswith("<<<<<<<"):
        raise UserError(f"{place}: a merge conflict is unresolved. Resolve it first.")
    if not word:
        return None
    if (defective := read_label(word)) is None:
        raise UserError(f"{place}: {word[:60]!r} is not a label. Use 'defective' or 'clean'.")
    if not path:
        raise UserError(f"{place}: the path is empty. Give the file's path from the root.")
    if source.lower() not in ("", "user", "mined"):
        raise UserError(f"{place}: {source[:60]!r} is not a source. Use 'user' or 'mined'.")
    mined = source.lower() == "mined"
    return Label(_unquoted(path), function, defective, commit, mined, row.line, fingerprint)
