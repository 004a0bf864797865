"""`.defectscan/tickets.csv`: which of the tracker's tickets are bugs."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.spreadsheet import Row, Sheet, decode_text, has_mark, read_label, stream_sheet
from defectscan.storage import TICKETS_FILE

# A table that went through a spreadsheet or pandas may have 7.0 for 7.
_NAME = re.compile(r"(?:#|GH-)?(\d{1,9})(?:\.0)?|([A-Z][A-Z0-9_]{1,30})-(\d{1,9})")
_LINK = re.compile(r"HTTPS?://\S+/(?:ISSUES|BROWSE|WORK_ITEMS)/([^/?#]+)\S*")


class KeyRange(NamedTuple):
    """A Jira project's keys, of which an export listed all the bugs."""

    project: str
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.project}-{self.first}..{self.project}-{self.last}"


class Tickets(NamedTuple):
    is_bug: dict[str, bool]
    # Within these, a ticket that `is_bug` lacks is no bug.
    ranges: tuple[KeyRange, ...] = ()

    def answer(self, ticket: str) -> bool | None:
        """Whether the ticket is a bug, or None if the tracker has not said."""
        if ticket in self.is_bug or not self.ranges:
            return self.is_bug.get(ticket)
        project, number = split_ticket(ticket)
        listed = any(r.project == project and r.first <= number <= r.last for r in self.ranges)
        return False if listed else None

    def updated(self, newer: "Tickets") -> "Tickets":
        return Tickets(self.is_bug | newer.is_bug, _joined([*self.ranges, *newer.ranges]))


class _StoredRow(NamedTuple):
    subject: str | KeyRange
    is_bug: bool
    # It has text in a column that people added.
    has_note: bool
    row: Row


def ticket_name(text: str) -> str | None:
    """`SHOP-7` or `#7`, from a key, a number or an address. None for anything else."""
    text = text.strip().upper()
    link = _LINK.fullmatch(text)
    found = _NAME.fullmatch(link[1] if link else text)
    if not found:
        return None
    return f"#{int(found[1])}" if found[1] else f"{found[2]}-{int(found[3])}"


def split_ticket(ticket: str) -> tuple[str, int]:
    """Its project, which is '' for `#7`, and its number."""
    project, _, number = ticket.removeprefix("#").rpartition("-")
    return project, int(number)


def parse_tickets(data: bytes | None, name: str = TICKETS_FILE) -> Tickets:
    is_bug: dict[str, bool] = {}
    ranges = []
    for each in _read(data, name)[1]:
        if isinstance(each.subject, KeyRange):
            ranges.append(each.subject)
        elif is_bug.setdefault(each.subject, each.is_bug) != each.is_bug:
            raise UserError(
                f"{name}, line {each.row.line}: an earlier line says otherwise of {each.subject}. "
                "Remove one."
            )
    return Tickets(is_bug, _joined(ranges))


def is_tickets_header(cells: Sequence[str]) -> bool:
    return {"ticket", "bug"} <= {cell.lower() for cell in cells}


def annotated_tickets(data: bytes | None) -> set[str]:
    """The tickets in whose row someone has written more than an import does, such as a reason."""
    rows = _read(data, TICKETS_FILE)[1]
    return {each.subject for each in rows if each.has_note and isinstance(each.subject, str)}


def format_tickets(tickets: Tickets, old: bytes | None) -> bytes:
    """The file with `tickets`. The title, columns, notes and separator of `old` are kept."""
    sheet, stored = _read(old, TICKETS_FILE)
    noted = defaultdict(list)
    for each in stored:
        if each.has_note:
            noted[each.subject].append(each.row.cells)
    of_ticket, of_bug = _columns(sheet)
    ranges = {*tickets.ranges, *(each for each in noted if isinstance(each, KeyRange))}

    def rows() -> Iterator[Sequence[str]]:
        yield sheet.header.cells
        subjects: list[str | KeyRange] = [
            *_in_order(tickets.is_bug),
            *sorted(ranges),
        ]
        for subject in subjects:
            cells = [""] * len(sheet.header.cells)
            cells[of_ticket] = str(subject)
            cells[of_bug] = "yes" if tickets.is_bug.get(str(subject)) else "no"
            yield from noted.get(subject, [cells])

    # Excel needs a byte-order mark to take a file for UTF-8.
    return sheet.text(rows()).encode("utf-8-sig" if has_mark(old or b"") else "utf-8")


def _in_order(tickets: Iterable[str]) -> Iterator[str]:
    """By project and then by number. Within a project the shorter name has the lower number."""
    by_project = defaultdict(list)
    for ticket in sorted(tickets):
        by_project[split_ticket(ticket)[0]].append(ticket)
    for project in sorted(by_project):
        yield from sorted(by_project[project], key=len)


def _read(data: bytes | None, name: str) -> tuple[Sheet, Iterator[_StoredRow]]:
    text = decode_text(data or b"", name)
    lines = io.StringIO(text if text.strip() else "ticket,bug", newline="")
    sheet, rows = stream_sheet(lines, name, is_tickets_header, "the columns 'ticket' and 'bug'")
    columns = _columns(sheet)
    # Joining two such files repeats the header.
    return sheet, (_read_row(r, columns, name) for r in rows if not is_tickets_header(r.cells))


def _columns(sheet: Sheet) -> tuple[int, int]:
    headings = [cell.lower() for cell in sheet.header.cells]
    return headings.index("ticket"), headings.index("bug")


def _read_row(row: Row, columns: tuple[int, int], name: str) -> _StoredRow:
    place, (cell, word) = f"{name}, line {row.line}", map(row.cell, columns)
    subject, answer = ticket_name(cell) or _key_range(cell), read_label(word)
    if not subject:
        raise UserError(f"{place}: '{cell}' is not a ticket. Write it as SHOP-7 or #7.")
    if answer is None:
        raise UserError(f"{place}: '{word}' does not say if {cell} is a bug. Use yes or no.")
    if answer and isinstance(subject, KeyRange):
        raise UserError(f"{place}: a range can only say 'no'. List each bug by itself.")
    return _StoredRow(subject, answer, sum(map(bool, row.cells)) > len(columns), row)


def _key_range(cell: str) -> KeyRange | None:
    low, _, high = cell.partition("..")
    if not (first := ticket_name(low)) or not (last := ticket_name(high)):
        return None
    (project, start), (other, end) = split_ticket(first), split_ticket(last)
    return KeyRange(project, start, end) if project and project == other else None


def _joined(ranges: Iterable[KeyRange]) -> tuple[KeyRange, ...]:
    joined: list[KeyRange] = []
    for keys in sorted(ranges):
        if joined and joined[-1].project == keys.project and keys.first <= joined[-1].last + 1:
            joined[-1] = joined[-1]._replace(last=max(joined[-1].last, keys.last))
        else:
            joined.append(keys)
    return tuple(joined)
