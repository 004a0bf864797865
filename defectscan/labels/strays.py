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
            overflow = ",".join(above.cells[header.width - 1 :])
            is_too_wide = above.width > header.width and len(split_lines(overflow)) == 1
            if is_too_wide and _holds_a_label(overflow, sheet):
                raise UserError(f"{name}, line {number}: two rows are on one line. Split them.")
        elif _holds_a_label(line, sheet) and not _is_its_own_label(number, above, sheet):
            raise _stray(name, number, above.line, sheet)


def _is_its_own_label(line: int, row: Row, sheet: Sheet) -> bool:
    """A path may hold a line break. The row's one label then stands on a later line."""
    before = split_lines(",".join(row.cells[: _label_place(sheet)]))
    return row.line < line < row.line + len(before) and not any(
        _holds_a_label(x, sheet) for x in before
    )


def _words(row: Row) -> list[str]:
    return [cell.lower().removeprefix("\ufeff") for cell in row.cells[: row.width]]


def _label_place(sheet: Sheet) -> int:
    return column_names(sheet.header.cells).index("label")


def _holds_a_label(line: str, sheet: Sheet) -> bool:
    cells = [cell.strip().strip("\"'") for cell in re.split("[,;\t]", line)]
    if any(read_label(cell) is not None for cell in cells) and any(map(language_of, cells)):
        return True
    # A script has no suffix to know it by. Its path has no space, where a sentence would.
    place = _label_place(sheet)
    is_in_place = cells[place : place + 1] in (["defective"], ["clean"])
    return is_in_place and len(cells) > 1 and not any(" " in cell for cell in cells[:place])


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
