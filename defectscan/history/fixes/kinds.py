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
from defectscan.wording import listed

_MOST_KINDS_LISTED = 40
_BUG = frozenset(["bug", "bugs", "bugfix", "defect", "defects"])
_DENIED = re.compile(r"\b(?:not|no|non) (?:a )?(?:bug|defect)")
_NOT_QUITE = re.compile(r"\b(?:maybe|possible|potential) (?:a )?(?:bug|defect)|bug (?:bounty|bash)")
_OTHER_KIND = frozenset(
    """story task subtask epic feature feat enhancement improvement documentation docs question
    chore wish test spike refactor refactoring proposal invalid""".split()
)
# These stand around a kind, as in "type: feature request" or "C-enhancement". With any other word,
# as in "area: docs" or "needs test", a label says something else than the ticket's kind.
_AROUND_A_KIND = frozenset("type kind category is t c new sub user technical request".split())
# GitLab's types for nearly all tickets, bugs among them.
_ANY_KIND = ("issue", "incident")
_WORD = re.compile(r"[^\W_]+")
_EMOJI_CODE = re.compile(r"(?<!\S):(?!bug:)\w+:")


class SortedExport(NamedTuple):
    name: str
    tickets: Tickets
    # How many tickets each type or label made a bug, and how many it did not.
    bug_kinds: Counter[str]
    other_kinds: Counter[str]
    # Tickets with no type, and no label that tells their kind. Their commits' messages decide.
    unknown: int
    unknown_labels: Counter[str]
    # Stored bugs that stay so, with their type, which says neither "bug" nor anything else.
    kept: dict[str, str]


def sort_exports(
    exports: Sequence[Export], bug_names: Sequence[str], stored: Tickets
) -> list[SortedExport]:
    """`bug_names` are types or labels that also mean a bug."""
    named = {_folded(name) for name in bug_names}
    present = {_folded(kind) for export in exports for kind in _kinds(export)}
    for name in bug_names:
        if _folded(name) not in present:
            kinds = _listed(sum(map(_kinds, exports), Counter()))
            raise UserError(f"--bug: no ticket has the type or label '{name}'. They have: {kinds}.")
    results = [_sort(export, named, stored) for export in exports]
    has_bugs = any(stored.is_bug.values()) or any(map(_names_a_bug, results))
    for export, result in zip(exports, results, strict=True):
        # A later export may well hold only stories and tasks.
        is_plain = all(map(_is_other_kind, [*result.other_kinds, *result.kept.values()]))
        if not _names_a_bug(result) and not (has_bugs and is_plain and result.tickets.is_bug):
            raise _no_bugs(export)
    return results


def _names_a_bug(result: SortedExport) -> bool:
    return sum(result.tickets.is_bug.values()) > len(result.kept)


def _sort(export: Export, named: Collection[str], stored: Tickets) -> SortedExport:
    is_bug: dict[str, bool] = {}
    kept: dict[str, str] = {}
    bug_kinds, other_kinds = Counter[str](), Counter[str]()
    if export.answers:
        return SortedExport(export.name, export.answers, bug_kinds, other_kinds, 0, Counter(), {})
    for entry in export.entries:
        bug, others = _telling(entry, named)
        if bug or export.is_list:
            is_bug[entry.ticket] = True
            bug_kinds.update(bug[:1])
        elif others and stored.is_bug.get(entry.ticket) and not any(map(_is_other_kind, others)):
            # An earlier import was told so with --bug, or by a list.
            is_bug[entry.ticket], kept[entry.ticket] = True, others[0]
        elif others:
            is_bug.setdefault(entry.ticket, False)
            other_kinds.update(others)
    unknown = {each.ticket: each.labels for each in export.entries if each.ticket not in is_bug}
    labels = Counter(label for own in unknown.values() for label in own)
    only_bugs = all(is_bug.values()) and all(entry.types for entry in export.entries)
    tickets = Tickets(is_bug, _ranges(export.entries) if only_bugs else ())
    return SortedExport(export.name, tickets, bug_kinds, other_kinds, len(unknown), labels, kept)


def _telling(entry: ExportedTicket, named: Collection[str]) -> tuple[list[str], list[str]]:
    """Its types and labels that say it is a bug, and those that say it is none.

    A ticket has one type, so any other type says no. A label may be about anything.
    """
    is_jira = bool(entry.types) and entry.ticket[0] != "#"
    labels = () if is_jira else entry.labels
    bug = [kind for kind in entry.types + labels if _is_bug(kind)]
    bug += [kind for kind in entry.types + entry.labels if _folded(kind) in named]
    types = [kind for kind in entry.types if is_jira or _folded(kind) not in _ANY_KIND]
    return bug, [*types, *filter(_is_other_kind, labels)]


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
    text = " ".join(words)
    says_so = not _BUG.isdisjoint(words) or "🐛" in kind
    return says_so and not _DENIED.search(text) and not _NOT_QUITE.search(text)


@lru_cache(maxsize=1 << 12)
def _is_other_kind(kind: str) -> bool:
    words = _words(kind)
    own = set(words) - _AROUND_A_KIND
    return bool(own and own <= _OTHER_KIND) or bool(_DENIED.search(" ".join(words)))


def _words(kind: str) -> list[str]:
    """Without an emoji's code, such as `:sparkles:`, unless it has no other word."""
    text = _folded(kind)
    return _WORD.findall(_EMOJI_CODE.sub(" ", text)) or _WORD.findall(text)


def _folded(kind: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", kind).casefold().split())


def _kinds(export: Export) -> Counter[str]:
    return Counter(kind for entry in export.entries for kind in entry.types + entry.labels)


def _listed(kinds: Counter[str]) -> str:
    names = [f"'{kind}' ({count:,})" for kind, count in kinds.most_common()]
    return listed(names, _MOST_KINDS_LISTED) or "none"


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
