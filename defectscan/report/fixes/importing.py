"""What an import read, stored and changed."""

from collections import Counter
from collections.abc import Iterator

from defectscan.history.dates import day_of
from defectscan.history.fixes.bug_types import SortedExport
from defectscan.history.fixes.importing import Imported
from defectscan.report.formats.text import printable
from defectscan.storage import TICKETS_FILE
from defectscan.wording import counted, listed

_MOST_KINDS = 8


def imported_text(done: Imported) -> str:
    lines = [
        *(line for export in done.exports for line in _read(export)),
        "",
        f"{counted(done.tied, 'commit is', 'commits are')} tied to these tickets. That adds "
        f"{counted(done.fixes_added, 'fix', 'fixes')} and removes {done.fixes_removed:,} "
        f"since {day_of(done.since)}.",
        f"{TICKETS_FILE} now holds {counted(done.stored, 'ticket')}: {done.new:,} new, "
        f"{done.changed:,} changed. Commit it.",
        "To see what counts now, run 'defectscan fixes list'.",
    ]
    return "".join(printable(line) + "\n" for line in lines)


def _read(export: SortedExport) -> Iterator[str]:
    answers = export.tickets.is_bug
    bugs = sum(answers.values())
    yield f"{export.name}: {counted(len(answers) + export.unknown, 'ticket')}"
    yield f"  {counted(bugs, 'bug')}{_kinds(export.bug_kinds)}"
    if len(answers) > bugs:
        yield f"  {counted(len(answers) - bugs, 'other')}{_kinds(export.other_kinds)}"
    if export.unknown:
        yield (
            f"  {export.unknown:,} with no label that tells{_kinds(export.unknown_labels)}. "
            "There the commit's message decides."
        )
    if export.other_kinds or export.unknown_labels:
        yield "  If one of those means a bug too, import again with --bug NAME."
    if export.kept:
        yield (
            f"  Of the bugs, {counted(len(export.kept), 'is', 'are')} kept from an earlier import"
            f"{_kinds(Counter(export.kept.values()))}. For new tickets of such a type to count, "
            f"name it with --bug. If they are no bugs, change their rows in {TICKETS_FILE}."
        )
    for project, first, last in export.tickets.ranges:
        yield (
            f"  It holds only bugs, so other tickets from {project}-{first} to {project}-{last} "
            "count as none."
        )


def _kinds(kinds: Counter[str]) -> str:
    names = [name for name, _ in kinds.most_common()]
    return f": {listed(names, _MOST_KINDS)}" if names else ""
