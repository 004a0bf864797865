"""CSV as people save it from spreadsheets, and the words they use for labels."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import webencodings

from defectscan.errors import UserError

SIZE_LIMIT = 100 * 2**20

_DELIMITERS = ",;\t"
_ROWS_SEARCHED_FOR_HEADER = 50
_LINES_SEARCHED_FOR_HEADER = 1000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_LABEL_WORDS = {
    **dict.fromkeys(["1", "1.0", "true", "yes", "y", "buggy", "defective"], True),
    **dict.fromkeys(["0", "0.0", "false", "no", "n", "clean"], False),
}
# Apostrophes in front are matched too, so that guarding can always be undone.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


class Row(NamedTuple):
    # The line on which the row starts, from 1.
    line: int
    # Stripped of padding. A row may have fewer cells than the header, or more.
    cells: tuple[str, ...]

    def cell(self, index: int) -> str:
        """The cell at `index`, or "" past the row's end."""
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def width(self) -> int:
        """The number of cells, without the empty ones at the end."""
        width = len(self.cells)
        while width and not self.cells[width - 1]:
            width -= 1
        return width


class Sheet(NamedTuple):
    header: Row
    # Every row below the header that is not blank.
    rows: tuple[Row, ...]
    delimiter: str
    # The lines above the header as they stand, `sep=` included, without their line ends.
    preamble: tuple[str, ...]
    # What ends the header's line.
    newline: str

    def text(self, rows: Iterable[Sequence[str]]) -> str:
        """These rows, the header first, below this sheet's title and with its separators."""
        stream = io.StringIO()
        stream.writelines(line + self.newline for line in self.preamble)
        for cells in rows:
            # csv quotes only the line ends that it writes itself, so it is left to write both.
            line = io.StringIO()
            csv.writer(line, delimiter=self.delimiter).writerow(cells)
            stream.write(line.getvalue().removesuffix("\r\n") + self.newline)
        return stream.getvalue()


def read_bytes(path: Path) -> bytes:
    """No more than it takes to tell that the file is over the limit."""
    try:
        with path.open("rb") as stream:
            return stream.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), str(path))


def decode_text(data: bytes, name: str) -> str:
    """A file's text: UTF-8, or what a byte-order mark says."""
    if len(data) > SIZE_LIMIT:
        raise UserError(f"{name} is over the limit of {SIZE_LIMIT >> 20} MiB. Use fewer rows.")
    advice = 'Save it as UTF-8 ("CSV UTF-8" in a spreadsheet).'
    try:
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise UserError(f"{name}, line {line}: this is not UTF-8 text. {advice}") from error
    if "\0" in text:
        raise UserError(f"{name} is not UTF-8 text: it holds zero bytes. {advice}")
    return text


def has_mark(data: bytes) -> bool:
    """Whether a file starts with a byte-order mark."""
    return data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def parse_sheet(
    text: str, name: str, is_header: Callable[[Sequence[str]], bool], wanted: str
) -> Sheet:
    """Split `text` at commas, semicolons or tabs, whichever gives a header.

    The header is the widest of the first rows that `is_header` accepts, so a title above it does
    no harm. If there is none, the message ends with "Start it with a row that names `wanted`."
    """
    sheet, rows = stream_sheet(split_lines(text), name, is_header, wanted)
    return sheet._replace(rows=tuple(rows))


def stream_sheet(
    source: Iterable[str], name: str, is_header: Callable[[Sequence[str]], bool], wanted: str
) -> tuple[Sheet, Iterator[Row]]:
    """As `parse_sheet`, from lines with their ends. The rows come apart, one at a time."""
    source = iter(source)
    lines = list(islice(source, _LINES_SEARCHED_FOR_HEADER))
    stated = _SEPARATOR_LINE.fullmatch(lines[0].rstrip("\r\n")) if lines else None
    candidates = [
        (row, delimiter)
        for delimiter in (stated[1] if stated and stated[1] not in ' "' else _DELIMITERS)
        for row in _first_rows(lines, delimiter, name)
        if is_header(row.cells)
    ]
    if not candidates:
        cause = "has no header, or lacks a column" if any(map(str.strip, lines)) else "is empty"
        raise UserError(f"{name} {cause}. Start it with a row that names {wanted}.")
    found, delimiter = max(candidates, key=lambda pair: (pair[0].width, -pair[0].line))
    rows = _rows(chain(lines, source), delimiter, name, start=found.line - 1)
    header = next(rows)
    preamble = tuple(line.rstrip("\r\n") for line in lines[: header.line - 1])
    first = lines[header.line - 1]
    newline = first[len(first.rstrip("\r\n")) :] or "\n"
    return Sheet(header, (), delimiter, preamble, newline), rows


def split_lines(text: str) -> list[str]:
    """The lines with their ends. `str.splitlines` would also split at a form feed."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def _first_rows(lines: Sequence[str], delimiter: str, name: str) -> Iterator[Row]:
    try:
        yield from islice(_rows(lines, delimiter, name), _ROWS_SEARCHED_FOR_HEADER)
    except UserError:
        # The delimiter may be the wrong one. If it is right, the full reading reports this.
        return


def _rows(lines: Iterable[str], delimiter: str, name: str, start: int = 0) -> Iterator[Row]:
    # csv takes an unclosed quote to run to the end. It then swallows the extra line too.
    extra = ["\n"]
    reader = csv.reader(
        chain(islice(lines, start, None), (extra.pop() for _ in range(1))),
        delimiter=delimiter,
        skipinitialspace=True,
    )
    line = start + 1
    try:
        for cells in reader:
            if cells and not extra:
                raise csv.Error
            row = Row(line, tuple(map(str.strip, cells)))
            if any(row.cells):
                yield row
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f'{name}, line {line}: a cell does not end. Close its quote ("), or shorten it.'
        ) from error


def read_label(word: str) -> bool | None:
    """True for a word that means defective, False for clean, and None for any other."""
    return _LABEL_WORDS.get(word.strip().lower())


def guard_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard_cell(text: str) -> str:
    """Undo `guard_cell`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
