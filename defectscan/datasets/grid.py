"""A CSV or ARFF file as a grid of text, each row with its line."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import arff

from defectscan.datasets.numbers import looks_numeric
from defectscan.errors import UserError
from defectscan.spreadsheet import Row, parse_sheet, read_label, read_text
from defectscan.wording import counted

_RELATION = re.compile(r"^[ \t]*@(?:relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_WORD = rf"{_QUOTED}|[^\s,{{}}]+"
# In a row: a value, one of `,{}`, or a comment to the end of the line.
_TOKEN = re.compile(rf"{_QUOTED}|[^\s,{{}}%]+|[,{{}}]|%.*")
_ATTRIBUTE = re.compile(rf"@attribute\s+((?>{_WORD}))\s*(\S.*)", re.IGNORECASE)
_FIRST_CHOICE = re.compile(rf"\{{\s*({_WORD})")


class Grid(NamedTuple):
    path: str
    names: tuple[str, ...]
    # Each has a cell for every name.
    rows: tuple[Row, ...]
    # None for ARFF, which fixes how numbers are written.
    delimiter: str | None
    declared_numeric: frozenset[int] = frozenset()
    notes: tuple[str, ...] = ()

    def column(self, index: int) -> list[str]:
        return [row.cells[index] for row in self.rows]

    def place(self, row: int, column: int) -> str:
        name = repr(self.names[column]) if self.names[column] else column + 1
        return f"{self.path}, line {self.rows[row].line}, column {name}"


def read_grid(path: Path) -> Grid:
    """The content decides between ARFF and CSV, whatever the file is called."""
    text = read_text(path)
    with_line_feeds = text.replace("\r\n", "\n").replace("\r", "\n")
    if _RELATION.search(with_line_feeds):
        return _arff_grid(with_line_feeds.split("\n"), str(path))
    return _csv_grid(text, str(path))


def _is_header(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    if len(filled) < 2 or looks_numeric(filled[-1]):
        return False
    # Columns may be numbered, as pandas writes them. A row of data would end with its label.
    return not any(map(looks_numeric, filled)) or (
        filled[:2] == ["0", "1"] and read_label(filled[-1]) is None
    )


def _csv_grid(text: str, path: str) -> Grid:
    sheet = parse_sheet(text, path, _is_header, "the columns, such as 'loc,v(g),defective'")
    width = sheet.header.width
    for row in sheet.rows:
        if len(row.cells) < width or row.width > width:
            raise UserError(
                f"{path}, line {row.line}: {counted(len(row.cells), 'cell')}, but the header on "
                f"line {sheet.header.line} names {width} columns. Give each row one cell a column."
            )
    above = sum(bool(line.strip(f" {sheet.delimiter}")) for line in sheet.preamble)
    notes = (f"Skipped {counted(above, 'line')} above the header.",) if above else ()
    return Grid(path, sheet.header.cells[:width], sheet.rows, sheet.delimiter, notes=notes)


def _arff_grid(lines: Sequence[str], path: str) -> Grid:
    content = (
        (number, line)
        for number, line in enumerate(map(str.strip, lines), 1)
        if line and not line.startswith("%")
    )
    attributes = list(_attributes(content, path))
    names = tuple(name for name, _ in attributes)
    kinds = [kind for _, kind in attributes]
    numeric = frozenset(
        index
        for index, kind in enumerate(kinds)
        if kind.lower().startswith(("numeric", "real", "integer"))
    )
    return Grid(path, names, tuple(_arff_rows(list(content), kinds, path)), None, numeric)


def _attributes(content: Iterator[tuple[int, str]], path: str) -> Iterator[tuple[str, str]]:
    """Each attribute's name and type. Leaves `content` at the first row of data."""
    for number, line in content:
        if line.lower().startswith("@data"):
            return
        if attribute := _ATTRIBUTE.fullmatch(line):
            yield attribute[1].strip("'\""), attribute[2]
        elif not line.lower().startswith("@relation"):
            raise UserError(
                f"{path}, line {number}: expected '@attribute NAME TYPE' or '@data'. "
                "Correct the line, or start it with % to make it a comment."
            )
    raise UserError(f"{path} has no '@data' line. Put one between the attributes and the rows.")


def _arff_rows(data: Sequence[tuple[int, str]], kinds: Sequence[str], path: str) -> Iterator[Row]:
    if not kinds:
        raise UserError(f"{path} declares no column. Put '@attribute' lines before '@data'.")
    # Asked for typed values, liac-arff refuses dates, cuts an integer's decimals, and cannot say
    # which column holds a bad one. So it is asked for text.
    header = ["@relation r", *(f"@attribute a{i} string" for i in range(len(kinds))), "@data"]
    sparse = bool(data) and data[0][1].startswith("{")
    decoded = arff.load(
        header + [_with_commas(line) for _, line in data],
        return_type=arff.LOD_GEN if sparse else arff.DENSE_GEN,
    )["data"]
    # What a sparse row leaves out is 0, or a nominal attribute's first choice.
    unstated = [
        first[1].strip("'\"") if (first := _FIRST_CHOICE.match(kind)) else "0" for kind in kinds
    ]
    for number, _ in data:
        try:
            values = next(decoded)
        except Exception as error:  # liac-arff lets csv's errors and several built-in ones out.
            raise UserError(
                f"{path}, line {number}: this is not a row of {len(kinds)} values. Give one for "
                "each attribute, with commas between them and quotes around text."
            ) from error
        if sparse:
            values = [values.get(index, default) for index, default in enumerate(unstated)]
        yield Row(number, tuple("" if value is None else value.strip() for value in values))


def _with_commas(row: str) -> str:
    """Weka lets blanks stand between values and a comment end a row, and liac-arff does not."""
    tokens: list[str] = [token for token in _TOKEN.findall(row) if not token.startswith("%")]
    if tokens[0] == "{":
        values = [token for token in tokens[1:] if token != ","]
        if values[-1:] != ["}"] or len(values) % 2 == 0:
            return row
        pairs = zip(values[:-1:2], values[1::2], strict=True)
        return "{" + ",".join(map(" ".join, pairs)) + "}"
    return tokens[0] + "".join(
        token if "," in (before, token) else f",{token}" for before, token in pairwise(tokens)
    )
