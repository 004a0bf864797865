"""Reading a tracker's export: Jira's or GitLab's CSV, GitHub's JSON, or a list of tickets."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import webencodings

from defectscan.errors import UserError
from defectscan.history.fixes.tickets import Tickets, is_tickets_header, parse_tickets, ticket_name
from defectscan.spreadsheet import Row, Sheet, parse_sheet

SIZE_LIMIT = 200 << 20
GH_COMMAND = "gh issue list --state all --limit 100000 --json number,labels"

_FORMATS = (
    f"Give Jira's or GitLab's CSV export, the output of '{GH_COMMAND}', "
    "or a list of the bugs, one ticket on each line."
)
# The first of these that a sheet has names its tickets. Jira also has an "Issue id" of its own.
_TICKET_COLUMNS = (
    *("issue key", "work item key", "key", "iid", "issue iid", "ticket"),
    *("issue id", "number", "id", "issue", "#", "url"),
)
_TYPE_COLUMNS = ("issue type", "issuetype", "work type", "work item type", "type", "tracker")
_LABEL_COLUMNS = ("labels", "label", "tags")
_LIST_HEADINGS = (*_TICKET_COLUMNS, "tickets", "issues", "keys", "bugs", "bug")
_HOME = re.compile(r"(.+?)(?:/-)?/(?:issues|work_items)/\d+")
_BULLETS = " \t-*•"
_SEPARATORS = re.compile(r"""[\s,;"']+""")


class ExportedTicket(NamedTuple):
    ticket: str
    types: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    url: str = ""


class Export(NamedTuple):
    name: str
    entries: list[ExportedTicket]
    # A plain list has no types or labels: whatever it holds is a bug.
    is_list: bool = False
    is_json: bool = False
    # In place of entries, where it has the columns of the stored file.
    answers: Tickets | None = None


class _Named(msgspec.Struct):
    name: str


class _Issue(msgspec.Struct, rename="camel"):
    number: int
    labels: list[_Named | str] | msgspec.UnsetType | None = msgspec.UNSET
    issue_type: _Named | str | msgspec.UnsetType | None = msgspec.UNSET
    url: str = ""


def read_export(path: Path) -> Export:
    name, text = str(path), _read_text(path)
    if not text.strip():
        raise UserError(f"{name} is empty. {_FORMATS}")
    if re.match(r"\s*(?:\{|\[\s*[{\]])", text):
        export = Export(name, list(_from_json(text, name)), is_json=True)
    elif sheet := _find_sheet(text, name):
        if is_tickets_header(sheet.header.cells):
            return Export(name, [], answers=parse_tickets(text.encode(), name))
        export = Export(name, list(_from_sheet(sheet, name)))
        if not text.endswith(("\n", "\r")):
            _refuse_cut_row(sheet, export)
    else:
        export = Export(name, list(_from_list(text, name)), is_list=True)
    if not export.entries:
        raise UserError(f"{name} holds no tickets. Export again, with the closed ones too.")
    _refuse_several_projects(export)
    return export


def _read_text(path: Path) -> str:
    too_large = UserError(
        f"{path} is over the limit of {SIZE_LIMIT >> 20} MiB. Export only the ticket's key and "
        "its type or labels, or export it in parts."
    )
    try:
        if path.stat().st_size > SIZE_LIMIT:
            raise too_large
        # A pipe has no size until it is read.
        with path.open("rb") as stream:
            data = stream.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > SIZE_LIMIT:
        raise too_large
    # Bytes that are not UTF-8 stand in titles and people's names, which are not kept.
    text: str = webencodings.decode(data, "utf-8")[0]
    if "\0" in text[:1000]:
        raise UserError(f"{path} is not UTF-8 text: it holds zero bytes. {_FORMATS}")
    return text


def _from_json(text: str, name: str) -> Iterator[ExportedTicket]:
    advice = f"Make it with '{GH_COMMAND}'."
    try:
        issues = msgspec.json.decode(text, type=list[_Issue], strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`", "'")
        raise UserError(f"{name} is not a list of GitHub's issues: {cause}. {advice}") from error
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{name} is cut off, or is not JSON: {error}. {advice}") from error
    if issues and all(i.labels is i.issue_type is msgspec.UNSET for i in issues):
        raise UserError(f"{name} has no labels, so it does not say which are bugs. {advice}")
    for issue in issues:
        ticket = ticket_name(str(issue.number))
        if ticket is None:
            raise UserError(f"{name}: {issue.number} is not the number of an issue. {advice}")
        types = [issue.issue_type] if issue.issue_type else []
        yield ExportedTicket(ticket, _names(types), _names(issue.labels or []), issue.url)


def _names(items: Sequence[_Named | str]) -> tuple[str, ...]:
    names = (item if isinstance(item, str) else item.name for item in items)
    return tuple(filter(None, map(str.strip, names)))


def _find_sheet(text: str, name: str) -> Sheet | None:
    """None where no early line names a ticket's column beside another."""
    head = text[:100_000].lower().splitlines()[:50]
    if not any(_is_header(re.split("[,;\t]", line.replace('"', ""))) for line in head):
        return None
    # A ticket's description may be far longer than the csv module's own limit on a cell.
    limit = csv.field_size_limit(SIZE_LIMIT)
    try:
        return parse_sheet(text, name, _is_header, "the columns 'Issue key' and 'Issue Type'")
    finally:
        csv.field_size_limit(limit)


def _is_header(cells: Sequence[str]) -> bool:
    headings = {_heading(cell) for cell in cells} - {""}
    return len(headings) > 1 and not headings.isdisjoint(_TICKET_COLUMNS)


def _heading(cell: str) -> str:
    return " ".join(cell.lower().replace("_", " ").replace("-", " ").split())


def _from_sheet(sheet: Sheet, name: str) -> Iterator[ExportedTicket]:
    headings = [_heading(cell) for cell in sheet.header.cells]
    key = next(heading for heading in _TICKET_COLUMNS if heading in headings)
    kind = next((heading for heading in _TYPE_COLUMNS if heading in headings), None)
    of_key, of_type, of_labels, of_url = (
        [index for index, heading in enumerate(headings) if heading in wanted]
        for wanted in ([key], [kind], _LABEL_COLUMNS, ["url"])
    )
    if not of_type and not of_labels:
        raise UserError(
            f"{name} has no column 'Issue Type' or 'Labels', so it does not say which tickets are "
            "bugs. Export it with one. If they all are, keep only the column of their keys."
        )

    def cells(row: Row, indices: Sequence[int]) -> list[str]:
        return [cell for index in indices if (cell := row.cell(index))]

    for row in sheet.rows:
        # Exports that were joined into one file each bring their header.
        if row.cells == sheet.header.cells:
            continue
        written = next(iter(cells(row, of_key)), "")
        ticket = ticket_name(written)
        if ticket is None:
            raise UserError(
                f"{name}, line {row.line}: '{written[:60]}', under "
                f"'{sheet.header.cell(of_key[0])}', is not a ticket such as SHOP-7 or 7. "
                "Mend the row, or remove it."
            )
        if row.width > len(headings) or len(row.cells) <= min(of_type + of_labels):
            raise UserError(
                f"{name}, line {row.line}: the row has {len(row.cells)} cells, and the header "
                f"{len(headings)}. Export the file again."
            )
        labels = _names([part for cell in cells(row, of_labels) for part in cell.split(",")])
        yield ExportedTicket(
            ticket, tuple(cells(row, of_type)), labels, "".join(cells(row, of_url)[:1])
        )


def _refuse_cut_row(sheet: Sheet, export: Export) -> None:
    """A last row with no line end is whole, unless it lacks cells or ends in half a type."""
    if not export.entries:
        return
    last, types = sheet.rows[-1], [kind for entry in export.entries for kind in entry.types]
    end = last.cells[-1]
    is_half = types.count(end) == 1 and any(re.match(rf"{re.escape(end)}\w", t) for t in set(types))
    if is_half or len(last.cells) < sheet.header.width:
        raise UserError(
            f"{export.name}, line {last.line}: the file seems cut off in this row. Export it "
            "again. If the row is whole, end it with a line break."
        )


def _from_list(text: str, name: str) -> Iterator[ExportedTicket]:
    for number, line in enumerate(text.splitlines(), 1):
        words = [word for word in _SEPARATORS.split(line.lstrip(_BULLETS)) if word]
        if _heading(" ".join(words)) in _LIST_HEADINGS or re.match(r"\s*#(?!\d)|sep=", line):
            continue
        for word in words:
            if (ticket := ticket_name(word)) is None:
                raise UserError(
                    f"{name}, line {number}: '{word[:60]}' is not a ticket such as SHOP-7 or #7, "
                    f"and no row names a column 'Issue key' or 'Issue ID'. {_FORMATS} If its "
                    "headings are in another language, rename those of the key and the type to "
                    "'Issue key' and 'Issue Type'."
                )
            yield ExportedTicket(ticket)


def _refuse_several_projects(export: Export) -> None:
    """A GitLab group's export has a #7 for each of its projects."""
    urls = (entry.url for entry in export.entries if entry.ticket[0] == "#")
    homes = sorted({found[1].lower() for url in urls if (found := _HOME.fullmatch(url))})
    if len(homes) > 1:
        raise UserError(
            f"{export.name} holds the issues of several projects, such as {homes[0]} and "
            f"{homes[1]}, whose numbers overlap. Export those of this project alone."
        )
