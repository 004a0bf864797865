"""Which tickets of an export are bugs, by their types and labels."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.history.fixes.exports import Export, ExportedTicket
from defectscan.history.fixes.tickets import KeyRange, Tickets, split_ticket

_MOST_KINDS_LISTED = 40
_BUG = frozenset(["bug", "bugs", "bugfix", "defect", "defects"])
# With one of these, as in "not a bug" or "bug bounty", the word means something else.
_NOT_QUITE = frozenset("not no non bounty bash maybe possible potential".split())
_OTHER_KIND = frozenset(
    """story task subtask epic feature enhancement improvement documentation docs question chore
    wish test spike refactoring""".split()
)
# Labels that sort tickets by something other than their kind, or that a bug may bear alone.
_NO_KIND = re.compile(
    r"""(?:area|component|module|topic|platform|os|team|status|workflow|priority|prio|severity|size
    |needs|lifecycle)\b | (?:p|s)\d$ | (?:help\ wanted|good\ first\ issue|stale|triaged?|confirmed
    |urgent|blocker|critical|frontend|backend|regression|crash|security|issue|incident)$""",
    re.VERBOSE,
)


class SortedExport(NamedTuple):
    name: str
    tickets: Tickets
    # How many tickets each type or label made a bug, and how many it did not.
    bug_kinds: Counter[str]
    other_kinds: Counter[str]
    # Tickets with no type, and no label that tells their kind. Their commits' messages decide.
    unknown: int


def sort_exports(
    exports: Sequence[Export], bug_names: Sequence[str], has_bugs: bool
) -> list[SortedExport]:
    """`bug_names` are types or labels that also mean a bug. `has_bugs`: some are stored already."""
    named = {_folded(name) for name in bug_names}
    present = {_folded(kind) for export in exports for kind in _kinds(export)}
    for name in bug_names:
        if _folded(name) not in present:
            listed = _listed(sum(map(_kinds, exports), Counter()))
            raise UserError(
                f"--bug: no ticket has the type or label '{name}'. They have: {listed}."
            )
    results = [_sort(export, named) for export in exports]
    has_bugs = has_bugs or any(any(each.tickets.is_bug.values()) for each in results)
    for export, result in zip(exports, results, strict=True):
        # A later export may well hold only stories and tasks.
        is_plain = has_bugs and all(_OTHER_KIND & _words(kind) for kind in result.other_kinds)
        if not any(result.tickets.is_bug.values()) and not (is_plain and result.tickets.is_bug):
            raise _no_bugs(export)
    return results


def _sort(export: Export, named: Collection[str]) -> SortedExport:
    is_bug: dict[str, bool] = {}
    bug_kinds, other_kinds = Counter[str](), Counter[str]()
    if export.answers:
        return SortedExport(export.name, export.answers, bug_kinds, other_kinds, 0)
    for entry in export.entries:
        # Jira's type is its answer. GitLab's is "Issue" for nearly all, and its labels tell more.
        is_typed = bool(entry.types) and entry.ticket[0] != "#"
        telling = entry.types if is_typed else entry.types + entry.labels
        bug = [kind for kind in telling if _is_bug(kind)]
        bug += [kind for kind in entry.types + entry.labels if _folded(kind) in named]
        others = [kind for kind in telling if is_typed or not _tells_no_kind(kind)]
        if bug or export.is_list:
            is_bug[entry.ticket] = True
            bug_kinds.update(bug[:1])
        elif others:
            is_bug.setdefault(entry.ticket, False)
            other_kinds.update(others)
    unknown = len({entry.ticket for entry in export.entries} - is_bug.keys())
    only_bugs = all(is_bug.values()) and all(entry.types for entry in export.entries)
    ranges = _ranges(export.entries) if only_bugs else ()
    return SortedExport(export.name, Tickets(is_bug, ranges), bug_kinds, other_kinds, unknown)


def _ranges(entries: Iterable[ExportedTicket]) -> tuple[KeyRange, ...]:
    """Jira numbers a project's tickets in a row, so what a list of its bugs skips is no bug.

    A missing `#7` tells nothing: it may be a pull request.
    """
    numbers = defaultdict(set)
    for entry in entries:
        project, number = split_ticket(entry.ticket)
        numbers[project].add(number)
    return tuple(
        KeyRange(project, min(own), max(own))
        for project, own in sorted(numbers.items())
        if project and max(own) - min(own) >= len(own)
    )


@lru_cache(maxsize=1 << 12)
def _is_bug(kind: str) -> bool:
    words = _words(kind)
    return bool(words & _BUG or "🐛" in kind) and not words & _NOT_QUITE


@lru_cache(maxsize=1 << 12)
def _tells_no_kind(label: str) -> bool:
    return bool(_NO_KIND.match(_folded(label).replace("-", " ")))


def _words(kind: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", _folded(kind)))


def _folded(kind: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", kind).casefold().split())


def _kinds(export: Export) -> Counter[str]:
    return Counter(kind for entry in export.entries for kind in entry.types + entry.labels)


def _listed(kinds: Counter[str]) -> str:
    names = [f"'{kind}' ({count:,})" for kind, count in kinds.most_common(_MOST_KINDS_LISTED)]
    more = len(kinds) - len(names)
    return (", ".join(names) or "none") + (f" and {more:,} more" if more else "")


def _no_bugs(export: Export) -> UserError:
    if not (kinds := _kinds(export)):
        return UserError(
            f"No ticket in {export.name} has a type or a label, so it does not say which are "
            "bugs. If they all are, give a plain list of them."
        )
    return UserError(
        f"No type or label in {export.name} plainly says 'bug'. It has: {_listed(kinds)}. "
        "Name each one that means a bug with --bug NAME."
    )
