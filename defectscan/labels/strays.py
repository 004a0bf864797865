"""Lines of an edited label file that hold a label, and that reading it as CSV would pass over."""

import re

from defectscan.errors import UserError
from defectscan.labels.columns import column_names, is_header
from defectscan.metrics.languages import language_of
from defectscan.spreadsheet import Row, Sheet, read_label, split_lines


def refuse_strays(text: str, sheet: Sheet, name: str) -> None:
    """Every line that holds a label must be a row of its own, under the one header."""
    rows = {row.line: row for row in (sheet.header, *sheet.rows)}
    header = above = sheet.header
    for number, line in enumerate(split_lines(text), 1):
        above = rows.get(number, above)
        if above.line == number and above.width > 1:
            if is_header(above.cells) and _words(above) != _words(header):
                raise _two_headers(name, header.line, number)
        elif _holds_a_label(line) and not _is_its_own_label(number, above, header):
            raise _stray(name, number, above.line, sheet)


def _is_its_own_label(line: int, row: Row, header: Row) -> bool:
    """A path may hold a line break. The row's one label then stands on a later line."""
    before = split_lines(",".join(row.cells[: column_names(header.cells).index("label")]))
    return row.line < line < row.line + len(before) and not any(map(_holds_a_label, before))


def _words(row: Row) -> list[str]:
    return [cell.lower() for cell in row.cells[: row.width]]


def _holds_a_label(line: str) -> bool:
    cells = [cell.strip().strip("\"'") for cell in re.split("[,;\t]", line)]
    return any(read_label(cell) is not None for cell in cells) and any(map(language_of, cells))


def _two_headers(name: str, first: int, second: int) -> UserError:
    return UserError(
        f"{name}, line {second}: a second header, with other columns than line {first}. "
        "Put all rows under one header."
    )


def _stray(name: str, line: int, row_start: int, sheet: Sheet) -> UserError:
    if line < sheet.header.line:
        return UserError(
            f"{name}, line {line}: this label stands above the header on line "
            f"{sheet.header.line}. Put all rows under one header, in its columns."
        )
    if line == row_start:
        return UserError(
            f"{name}, line {line}: this row is not split into cells as the header is. "
            f"Put {sheet.delimiter!r} between its cells, and no quotes around the whole row."
        )
    return UserError(
        f'{name}, line {row_start}: a quote (") opens a cell that takes in the label on line '
        f"{line}. Close the quote, or remove it."
    )
