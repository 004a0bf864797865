"""Reading a tracker's export: Jira's or GitLab's CSV, the JSON of gh or glab, or a list of tickets.

An export may be large, and little of it is needed. It is held once, as bytes, and its rows or
issues are decoded one at a time.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import webencodings

from defectscan.errors import UserError
from defectscan.history.fixes.tickets import Tickets, is_tickets_header, parse_tickets, ticket_name
from defectscan.spreadsheet import Row, stream_sheet

SIZE_LIMIT = 200 << 20
GH_COMMAND = "gh issue list --state all --limit 100000 --json number,labels"
GLAB_COMMAND = "glab api --paginate projects/:id/issues"

_JSON_ADVICE = f"Make it with '{GH_COMMAND}', or for GitLab with '{GLAB_COMMAND}'."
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
_OUTCOME_COLUMNS = ("resolution", "status")
# Jira names a sub-task's parent by its key, or by the number in one of the id columns.
_PARENT_COLUMNS = ("parent key", "parent id", "parent")
_ID_COLUMNS = ("issue id", "work item id")
_LIST_HEADINGS = (*_TICKET_COLUMNS, "tickets", "issues", "keys", "bugs", "bug")
_HOME = re.compile(r"(.+?)(?:/-)?/(?:issues|work_items)/\d+")
# With `--paginate`, each page is a list of its own.
_PAGE_BREAK = re.compile(rb'\}(\]\s*\[)(?=\s*\{\s*")')
_BULLETS = " \t-*•"
_SEPARATORS = re.compile(r"""[\s,;"']+""")
_HEAD_BYTES = 100_000


class Traits(NamedTuple):
    """What an export says of a ticket's kind."""

    types: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    # Its resolution and its status, such as "Not a Bug".
    outcomes: tuple[str, ...] = ()
    # Jira gives each ticket a type that tells its kind, so its labels are about other things.
    is_jira: bool = False


class Export:
    def __init__(self, name: str) -> None:
        self.name = name
        # Many tickets have the same traits, so each set of traits is held once.
        self.tickets: dict[Traits, list[str]] = defaultdict(list)
        # By a ticket's name: its parent, as the export wrote it. By Jira's own id: the name.
        self.parents: dict[str, str] = {}
        self.names_by_id: dict[str, str] = {}
        # A plain list has no types or labels: whatever it holds is a bug.
        self.is_list = False
        # If it is JSON, the command that exports all issues.
        self.command = ""
        # It has these in place of `tickets` if it has the columns of the stored file.
        self.answers: Tickets | None = None
        self._home = ""

    @property
    def size(self) -> int:
        return sum(map(len, self.tickets.values()))

    def add(self, ticket: str, traits: Traits, url: str = "") -> None:
        self.tickets[traits].append(ticket)
        # A GitLab group's export has a #7 for each of its projects.
        if ticket[0] == "#" and (found := _HOME.fullmatch(url.lower())):
            self._home = self._home or found[1]
            if found[1] != self._home:
                raise UserError(
                    f"{self.name} holds the issues of several projects, such as {self._home} and "
                    f"{found[1]}, whose numbers overlap. Export those of this project alone."
                )


class _Named(msgspec.Struct):
    name: str


class _Issue(msgspec.Struct):
    """An issue of gh, of GitHub's REST API or of GitLab's."""

    number: int | None = None
    iid: int | None = None
    labels: list[_Named | str] | msgspec.UnsetType | None = msgspec.UNSET
    type: _Named | str | msgspec.UnsetType | None = msgspec.UNSET
    gh_type: _Named | str | msgspec.UnsetType | None = msgspec.field(
        default=msgspec.UNSET, name="issueType"
    )
    issue_type: str | None = None
    url: str = ""
    web_url: str = ""


def read_export(path: Path) -> Export:
    export, data = Export(str(path)), _read_as_utf8(path)
    head = data.read(_HEAD_BYTES).decode(errors="ignore")
    data.seek(0)
    if "\0" in head[:1000]:
        raise UserError(f"{path} is not UTF-8 text: it holds zero bytes. {_FORMATS}")
    if not head.strip():
        raise UserError(f"{path} is empty. {_FORMATS}")
    first_rows = (re.split("[,;\t]", line.replace('"', "")) for line in head.splitlines()[:50])
    if re.match(r"\s*(?:\{|\[\s*[{\]])", head):
        _read_json(export, data.getbuffer())
    elif any(map(_is_header, first_rows)):
        # A ticket's description may be far longer than the csv module's own limit on a cell.
        limit = csv.field_size_limit(SIZE_LIMIT)
        try:
            _read_sheet(export, data)
        finally:
            csv.field_size_limit(limit)
    else:
        _read_list(export, io.TextIOWrapper(data, "utf-8"))
    if not export.tickets and not export.answers:
        raise UserError(f"{path} holds no tickets. Export again, with the closed ones too.")
    return export


def _read_as_utf8(path: Path) -> io.BytesIO:
    too_large = UserError(
        f"{path} is over the limit of {SIZE_LIMIT >> 20} MiB. Export only the ticket's key and "
        "its type or labels, or export it in parts."
    )
    data = io.BytesIO()
    try:
        if path.stat().st_size > SIZE_LIMIT:
            raise too_large
        with path.open("rb") as stream:
            # Bytes that are not UTF-8 stand in titles and people's names, which are not kept.
            chunks = iter(partial(stream.read, 1 << 16), b"")
            for text in webencodings.iter_decode(chunks, "utf-8")[0]:
                data.write(text.encode())
                # A pipe has no size until it is read.
                if data.tell() > SIZE_LIMIT:
                    raise too_large
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    data.seek(0)
    return data


def _read_json(export: Export, data: memoryview) -> None:
    name, says_kinds = export.name, False
    for issue in _issues(data, name):
        ticket = ticket_name(str(issue.iid or issue.number))
        if ticket is None:
            raise UserError(f"{name} has an issue with no 'number' or 'iid'. {_JSON_ADVICE}")
        if "/-/merge_requests/" in issue.web_url:
            raise UserError(
                f"{name} holds merge requests, which GitLab numbers apart from issues. "
                f"Export the issues with '{GLAB_COMMAND}'."
            )
        kind = issue.gh_type or issue.type or issue.issue_type
        traits = Traits(_names([kind] if kind else []), _names(issue.labels or []))
        export.add(ticket, traits, issue.web_url or issue.url)
        export.command = GLAB_COMMAND if issue.iid else GH_COMMAND
        says_kinds |= not (issue.labels is issue.type is issue.gh_type is msgspec.UNSET)
    if export.tickets and not says_kinds:
        raise UserError(f"{name} has no labels, so it does not say which are bugs. {_JSON_ADVICE}")


def _issues(data: memoryview, name: str) -> Iterator[_Issue]:
    for start, end in [found.span(1) for found in _PAGE_BREAK.finditer(data)]:
        data[start:end] = b",".ljust(end - start)
    decoder = msgspec.json.Decoder(_Issue, strict=False)
    try:
        yield from map(decoder.decode, msgspec.json.decode(data, type=list[msgspec.Raw]))
    except msgspec.ValidationError as error:
        cause = str(error).replace("`", "'")
        raise UserError(f"{name} is not a list of issues: {cause}. {_JSON_ADVICE}") from error
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{name} is cut off, or is not JSON: {error}. {_JSON_ADVICE}") from error


def _names(items: Iterable[_Named | str]) -> tuple[str, ...]:
    names = (item if isinstance(item, str) else item.name for item in items)
    return tuple(filter(None, map(str.strip, names)))


def _is_header(cells: Sequence[str]) -> bool:
    headings = {_heading(cell) for cell in cells} - {""}
    return len(headings) > 1 and not headings.isdisjoint(_TICKET_COLUMNS)


def _heading(cell: str) -> str:
    return " ".join(cell.lower().replace("_", " ").replace("-", " ").split())


class _Columns(NamedTuple):
    """The places of each thing in a row. Jira repeats a heading for each value."""

    key: list[int]
    types: list[int]
    labels: list[int]
    outcomes: list[int]
    parent: list[int]
    id: list[int]
    url: list[int]


def _find_columns(header: Row, name: str) -> _Columns:
    headings = [_heading(cell) for cell in header.cells]
    key = next(heading for heading in _TICKET_COLUMNS if heading in headings)
    kind = next((heading for heading in _TYPE_COLUMNS if heading in headings), None)
    wanted = [key], [kind], _LABEL_COLUMNS, _OUTCOME_COLUMNS, _PARENT_COLUMNS, _ID_COLUMNS, ["url"]
    columns = _Columns(
        *([index for index, each in enumerate(headings) if each in names] for names in wanted)
    )
    if not columns.types and not columns.labels:
        raise UserError(
            f"{name} has no column 'Issue Type' or 'Labels', so it does not say which tickets are "
            "bugs. Export it with one. If they all are, keep only the column of their keys."
        )
    return columns


def _read_sheet(export: Export, data: io.BytesIO) -> None:
    name, ends_its_line = export.name, data.getbuffer()[-1] in b"\r\n"
    lines = io.TextIOWrapper(data, "utf-8", newline="")
    sheet, rows = stream_sheet(lines, name, _is_header, "the columns 'Issue key' and 'Issue Type'")
    header = row = sheet.header
    if is_tickets_header(header.cells):
        export.answers = parse_tickets(data.getvalue(), name)
        return
    columns = _find_columns(header, name)
    for row in rows:
        # Exports that were joined into one file each bring their header.
        if row.cells != header.cells:
            _read_row(export, row, header, columns)
    if not ends_its_line and _seems_cut(row, header, export):
        raise UserError(
            f"{name}, line {row.line}: the file seems cut off in this row. Export it again. If "
            "the row is whole, end it with a line break."
        )


def _read_row(export: Export, row: Row, header: Row, columns: _Columns) -> None:
    keys, types, labels, outcomes, parents, ids, urls = (
        tuple(filter(None, map(row.cell, places))) for places in columns
    )
    written = keys[0] if keys else ""
    ticket = ticket_name(written)
    if ticket is None:
        raise UserError(
            f"{export.name}, line {row.line}: '{written[:60]}', under "
            f"'{header.cell(columns.key[0])}', is not a ticket such as SHOP-7 or 7. "
            "Mend the row, or remove it."
        )
    if row.width > len(header.cells) or len(row.cells) <= min(columns.types + columns.labels):
        raise UserError(
            f"{export.name}, line {row.line}: the row has {len(row.cells)} cells, and the header "
            f"{len(header.cells)}. Export the file again."
        )
    labels = _names(part for cell in labels for part in cell.split(","))
    is_jira = bool(types) and ticket[0] != "#"
    export.add(ticket, Traits(types, labels, outcomes, is_jira), urls[0] if urls else "")
    if columns.parent and is_jira:
        # A spreadsheet may have made 10001.0 of an id.
        export.parents.update((ticket, each.removesuffix(".0")) for each in parents)
        export.names_by_id.update((each.removesuffix(".0"), ticket) for each in ids)


def _seems_cut(last: Row, header: Row, export: Export) -> bool:
    """A last row with no line end is whole, unless it lacks cells or ends in half a type."""
    end = last.cells[-1]
    uses = sum(len(own) for traits, own in export.tickets.items() if end in traits.types)
    types = {kind for traits in export.tickets for kind in traits.types}
    is_half = uses == 1 and any(re.match(rf"{re.escape(end)}\w", kind) for kind in types)
    return is_half or len(last.cells) < header.width


def _read_list(export: Export, lines: Iterable[str]) -> None:
    export.is_list = True
    for number, line in enumerate(lines, 1):
        words = [word for word in _SEPARATORS.split(line.lstrip(_BULLETS)) if word]
        if _heading(" ".join(words)) in _LIST_HEADINGS or re.match(r"\s*#(?!\d)|sep=", line):
            continue
        for word in words:
            if (ticket := ticket_name(word)) is None:
                raise UserError(
                    f"{export.name}, line {number}: '{word[:60]}' is not a ticket such as SHOP-7 "
                    f"or #7, and no row names a column 'Issue key' or 'Issue ID'. {_FORMATS} If "
                    "its headings are in another language, rename those of the key and the type "
                    "to 'Issue key' and 'Issue Type'."
                )
            export.add(ticket, Traits())
