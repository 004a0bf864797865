"""`fixes import`: storing a tracker's answer, and saying what it changes."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.git.log import Commit
from defectscan.history.changed_files import read_changed_files
from defectscan.history.dates import YEAR
from defectscan.history.fixes.bug_types import SortedExport, may_be_cut_off, sort_exports
from defectscan.history.fixes.decide import FixFinder, Paths
from defectscan.history.fixes.exports import Export, read_export
from defectscan.history.fixes.mentions import home_names
from defectscan.history.fixes.pull_requests import find_pull_requests
from defectscan.history.fixes.rule import (
    tickets_of_commit,
    tickets_of_pull_request,
)
from defectscan.history.fixes.settings import FixSettings
from defectscan.history.fixes.tickets import (
    Tickets,
    annotated_tickets,
    format_tickets,
    parse_tickets,
    split_ticket,
)
from defectscan.history.log import changed_paths
from defectscan.history.timeline import HORIZON_YEARS, read_timeline
from defectscan.pipeline.project import Project, require_repository
from defectscan.pipeline.stored import editing_stored, sparse_note
from defectscan.storage import TICKETS_FILE
from defectscan.wording import listed

_MOST_TICKETS_LISTED = 5


class Imported(NamedTuple):
    exports: list[SortedExport]
    # Tickets that were not stored before, those whose answer changed, and all that are stored.
    new: int
    changed: int
    stored: int
    # Commits that name a ticket of the exports, themselves or by their merge.
    tied: int
    # Since this time, which is as far back as a scan reads.
    since: int
    fixes_added: int
    fixes_removed: int
    notes: tuple[str, ...]


def import_tickets(project: Project, files: Sequence[Path], bug_names: Sequence[str]) -> Imported:
    """Nothing is written unless all of it succeeds."""
    repository = require_repository(project, "Importing tickets")
    exports = [read_export(file) for file in files]
    head = repository.find_commit("HEAD")
    if head is None:
        raise UserError(f"{project.root} has no commit yet, so there is none to tie a ticket to.")
    timeline = read_timeline(repository, head)[0]
    named = _named_tickets(timeline, home_names(repository))
    is_shallow = bool(repository.shallow_commits())
    with editing_stored(project, TICKETS_FILE) as file:
        before = parse_tickets(file.data)
        found = sort_exports(exports, bug_names, before)
        incoming = reduce(Tickets.updated, (each.tickets for each in found))
        # Someone who wrote a note beside a ticket has looked at it, so their answer stands.
        theirs = {ticket: before.is_bug[ticket] for ticket in annotated_tickets(file.data)}
        notes = [
            *_untied(found, named, timeline, is_shallow),
            *_cut_off(exports),
            *_overruled(theirs, incoming),
        ]
        after = before.updated(incoming)
        after.is_bug.update(theirs)
        recent = [c for c in timeline if c.time > timeline[-1].time - HORIZON_YEARS * YEAR]
        paths = changed_paths(recent, read_changed_files(project, recent).by_commit)
        old, new = (
            _fixes(FixFinder(FixSettings(project, each)), recent, paths) for each in (before, after)
        )
        file.write(format_tickets(after, file.data))
    return Imported(
        exports=found,
        new=len(after.is_bug) - len(before.is_bug),
        changed=sum(after.is_bug[ticket] != was for ticket, was in before.is_bug.items()),
        stored=len(after.is_bug),
        tied=sum(any(t in incoming.is_bug for t in tickets) for tickets in named.values()),
        since=recent[0].time,
        fixes_added=_fixes_only_in(new, old),
        fixes_removed=_fixes_only_in(old, new),
        notes=tuple(filter(None, [*notes, sparse_note(project)])),
    )


def _named_tickets(timeline: Sequence[Commit], homes: Collection[str]) -> dict[str, list[str]]:
    """By a commit's id, the tickets that it or its pull request names."""
    plain = (commit for commit in timeline if len(commit.parents) < 2)
    named = {commit.id: list(chain(*tickets_of_commit(commit, homes))) for commit in plain}
    for pull in find_pull_requests(timeline):
        tickets = list(chain(*tickets_of_pull_request(pull, homes)))
        for commit in pull.commits:
            named[commit.id] += tickets
    return named


def _fixes(finder: FixFinder, commits: Sequence[Commit], paths: Paths) -> dict[str, str]:
    """The lead of each commit that is part of a fix to the product's source."""
    return {
        id_: decision.lead.id
        for id_, decision in finder.decide(commits, paths).by_commit.items()
        if decision.is_fix and any(map(finder.is_source, paths[id_]))
    }


def _fixes_only_in(these: Mapping[str, str], those: Mapping[str, str]) -> int:
    """How many fixes of `these` have no commit in `those`. Both are as `_fixes` gives them."""
    return len(set(these.values()) - {lead for id_, lead in these.items() if id_ in those})


def _untied(
    exports: Sequence[SortedExport],
    named: Mapping[str, Sequence[str]],
    timeline: Sequence[Commit],
    is_shallow: bool,
) -> list[str]:
    """A note for each export that ties to no commit. If none ties, it is the wrong tracker's."""
    everything = set(chain(*named.values()))
    untied = [each for each in exports if everything.isdisjoint(each.tickets.is_bug)]
    notes = [
        f"No commit names a ticket of {each.name}. Its tickets look like "
        f"{next(iter(each.tickets.is_bug))}, and {_example(named, timeline)}"
        for each in untied
    ]
    if len(untied) == len(exports):
        advice = (
            "This is a shallow clone: run 'git fetch --unshallow'."
            if is_shallow
            else "Check that it is this project's export, and that it holds the closed tickets."
        )
        raise UserError(f"{notes[0]} Nothing is stored. {advice}")
    return notes


def _example(named: Mapping[str, Sequence[str]], timeline: Sequence[Commit]) -> str:
    """The newest commit that names a ticket of the kind that most do."""
    projects = Counter(split_ticket(ticket)[0] for ticket in chain(*named.values()))
    usual = max(projects, key=projects.__getitem__, default=None)
    for commit in reversed(timeline):
        for ticket in named.get(commit.id, ()):
            if split_ticket(ticket)[0] == usual:
                return f"the commits' like {ticket}, in '{commit.subject[:100]}'."
    return f"the commits name none: the last is '{timeline[-1].subject[:100]}'."


def _cut_off(exports: Sequence[Export]) -> Iterator[str]:
    for export in filter(may_be_cut_off, exports):
        start = f"{export.name} has exactly {export.size:,} tickets"
        if export.command:
            yield f"{start}, so it may be only the first page. For all, run '{export.command}'."
        elif not export.is_list:
            yield (
                f"{start}, so the tracker's limit may have cut it off. The commits' messages "
                "decide for any ticket that it lacks. If there are more, export those too."
            )


def _overruled(theirs: Mapping[str, bool], incoming: Tickets) -> Iterator[str]:
    differing = [t for t, answer in theirs.items() if incoming.is_bug.get(t, answer) != answer]
    if differing:
        yield (
            f"The export says otherwise of {listed(sorted(differing), _MOST_TICKETS_LISTED)}, but "
            f"a row of {TICKETS_FILE} that has a note is kept as it is. To take the export's "
            "answer, delete the row and import again."
        )
