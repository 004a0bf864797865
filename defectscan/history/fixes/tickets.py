"""`.defectscan/tickets.csv`: which of the tracker's tickets are bugs."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.spreadsheet import decode_text, parse_sheet, read_label

TICKETS_FILE = ".defectscan/tickets.csv"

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
    text = decode_text(data or b"", name)
    if not text.strip():
        return Tickets({})
    sheet = parse_sheet(text, name, is_tickets_header, "the columns 'ticket' and 'bug'")
    columns = [cell.lower() for cell in sheet.header.cells]
    of_ticket, of_bug = columns.index("ticket"), columns.index("bug")
    is_bug: dict[str, bool] = {}
    ranges = []
    for row in sheet.rows:
        place, cell, word = f"{name}, line {row.line}", row.cell(of_ticket), row.cell(of_bug)
        if [each.lower() for each in row.cells] == columns:
            continue
        ticket, answer = ticket_name(cell), read_label(word)
        if not ticket and not (keys := _key_range(cell)):
            raise UserError(f"{place}: '{cell}' is not a ticket. Write it as SHOP-7 or #7.")
        if answer is None:
            raise UserError(f"{place}: '{word}' does not say if {cell} is a bug. Use yes or no.")
        if ticket and is_bug.setdefault(ticket, answer) != answer:
            raise UserError(f"{place}: an earlier line says otherwise of {ticket}. Remove one.")
        if not ticket and keys:
            if answer:
                raise UserError(f"{place}: a range can only say 'no'. List each bug by itself.")
            ranges.append(keys)
    return Tickets(is_bug, _joined(ranges))


def is_tickets_header(cells: Sequence[str]) -> bool:
    return {"ticket", "bug"} <= {cell.lower() for cell in cells}


def format_tickets(tickets: Tickets) -> bytes:
    rows = [
        f"{ticket},{'yes' if tickets.is_bug[ticket] else 'no'}"
        for ticket in sorted(tickets.is_bug, key=split_ticket)
    ]
    return "\n".join(["ticket,bug", *rows, *(f"{r},no" for r in tickets.ranges), ""]).encode()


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
