"""What an import read, stored and changed."""

from collections import Counter
from collections.abc import Iterator

from defectscan.history.dates import day_of
from defectscan.history.fixes.importing import Imported
from defectscan.history.fixes.kinds import SortedExport
from defectscan.history.fixes.tickets import TICKETS_FILE
from defectscan.report.formats.text import printable
from defectscan.wording import counted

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
    if export.other_kinds:
        yield "  If one of those means a bug too, import again with --bug NAME."
    if export.unknown:
        yield f"  {export.unknown:,} with no label that tells. There the commit's message decides."
    for project, first, last in export.tickets.ranges:
        yield (
            f"  It holds only bugs, so other tickets from {project}-{first} to {project}-{last} "
            "count as none."
        )


def _kinds(kinds: Counter[str]) -> str:
    names = [name for name, _ in kinds.most_common(_MOST_KINDS)]
    more = f" and {len(kinds) - len(names):,} more" if len(kinds) > len(names) else ""
    return f": {', '.join(names)}{more}" if names else ""
