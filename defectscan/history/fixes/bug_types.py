"""Which tickets of an export are bugs, by their types and labels."""

import re
import unicodedata
from collections import ChainMap, Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.history.fixes.exports import Export, Traits
from defectscan.history.fixes.tickets import KeyRange, Tickets, split_ticket, ticket_name
from defectscan.wording import listed

_MOST_KINDS_LISTED = 40
_BUG = frozenset(["bug", "bugs", "bugfix", "defect", "defects"])
_DENIED = re.compile(r"\b(?:not|no|non) (?:a )?(?:bug|defect)")
_FOUND_WRONG = re.compile(
    r"(?:(?:resolution|status|closed|r|s) )?(?:invalid|not (?:a problem|an issue)|user error"
    r"|(?:work(?:s|ing) )?(?:as|by) (?:design(?:ed)?|intended|expected)|expected behaviou?r)"
)
_NOT_QUITE = re.compile(r"\b(?:maybe|possible|potential) (?:a )?(?:bug|defect)|bug (?:bounty|bash)")
_OTHER_KIND = frozenset(
    """story task subtask epic feature feat enhancement improvement documentation docs question
    chore wish test spike refactor refactoring proposal""".split()
)
# These stand around a kind, as in "type: feature request" or "C-enhancement". With any other word,
# as in "area: docs" or "needs test", a label says something else than the ticket's kind.
_AROUND_A_KIND = frozenset("type kind category is t c new sub user technical request".split())
# GitLab's types for nearly all tickets, bugs among them.
_ANY_KIND = ("issue", "incident")
_WORD = re.compile(r"[^\W_]+")
_EMOJI_CODE = re.compile(r"(?<!\S):(?!bug:)\w+:")


class SortedExport(NamedTuple):
    """An export's tickets, sorted into bugs and others."""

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
    parents = _parents_answers(exports, named, stored)
    results = [_sort(export, named, stored, parents) for export in exports]
    has_bugs = any(stored.is_bug.values()) or any(map(_names_a_bug, results))
    for export, result in zip(exports, results, strict=True):
        # A later export may well hold only stories and tasks.
        is_plain = all(map(_is_other_kind, [*result.other_kinds, *result.kept.values()]))
        if not _names_a_bug(result) and not (has_bugs and is_plain and result.tickets.is_bug):
            raise _no_bugs(export)
    return results


def may_be_cut_off(export: Export) -> bool:
    """Whether it has just as many tickets as a tracker or its client gives at most."""
    size = export.size
    return (
        size in (30, 100) if export.command else size in (50, 100, 500) or size % 1000 == 0 < size
    )


def _names_a_bug(result: SortedExport) -> bool:
    return sum(result.tickets.is_bug.values()) > len(result.kept)


def _sort(
    export: Export, named: Collection[str], stored: Tickets, parents: Mapping[str, bool]
) -> SortedExport:
    """`parents` says of a sub-task whether its parent is a bug, where that is known."""
    is_bug: dict[str, bool] = {}
    kept: dict[str, str] = {}
    bug_kinds, other_kinds, unknown_labels = Counter[str](), Counter[str](), Counter[str]()
    if export.answers:
        return SortedExport(export.name, export.answers, bug_kinds, other_kinds, 0, Counter(), {})
    for traits, tickets in export.tickets.items():
        bug, others = _telling(traits, named)
        is_subtask = not bug and bool(others) and all(map(_is_subtask, others))
        for ticket in tickets:
            if bug or export.is_list or (parents.get(ticket) and not _denials(traits)):
                is_bug[ticket] = True
                bug_kinds.update(bug[:1] or [f"{kind} of a bug" for kind in others[:1]])
            elif not others or (is_subtask and ticket not in parents):
                unknown_labels.update(others or traits.labels)
            elif stored.is_bug.get(ticket) and not any(map(_is_other_kind, others)):
                # An earlier import was told so with --bug, or by a list.
                is_bug[ticket], kept[ticket] = True, others[0]
            else:
                is_bug.setdefault(ticket, False)
                other_kinds.update(others)
    unknown = {ticket for own in export.tickets.values() for ticket in own if ticket not in is_bug}
    is_all_bugs = all(
        traits.types and (_telling(traits._replace(outcomes=()), named)[0] or own[0] in kept)
        for traits, own in export.tickets.items()
    )
    ranges = _ranges(is_bug) if is_all_bugs and not may_be_cut_off(export) else ()
    found = Tickets(is_bug, ranges)
    return SortedExport(
        export.name, found, bug_kinds, other_kinds, len(unknown), unknown_labels, kept
    )


def _parents_answers(
    exports: Sequence[Export], named: Collection[str], stored: Tickets
) -> dict[str, bool]:
    """For each ticket whose parent is in these exports or stored: whether the parent is a bug."""
    names = ChainMap(*(export.names_by_id for export in exports))
    parents = {
        ticket: names.get(parent) or ticket_name(parent) or ""
        for export in exports
        for ticket, parent in export.parents.items()
    }
    wanted = set(parents.values())
    answers = {parent: stored.is_bug[parent] for parent in wanted if parent in stored.is_bug}
    for export in exports:
        for traits, tickets in export.tickets.items():
            answers |= dict.fromkeys(wanted.intersection(tickets), bool(_telling(traits, named)[0]))
    return {ticket: answers[parent] for ticket, parent in parents.items() if parent in answers}


def _telling(traits: Traits, named: Collection[str]) -> tuple[list[str], list[str]]:
    """The traits that say that a ticket is a bug, and those that say it is none.

    A ticket has one type, so any other type says no. A label may be about anything.
    """
    if denials := [kind for kind in _denials(traits) if _folded(kind) not in named]:
        return [], denials
    types = [kind for kind in traits.types if traits.is_jira or _folded(kind) not in _ANY_KIND]
    labels = () if traits.is_jira else traits.labels
    bug = [kind for kind in traits.types + labels if _is_bug(kind)]
    bug += [kind for kind in traits.types + traits.labels if _folded(kind) in named]
    return bug, [*types, *filter(_is_other_kind, labels)]


def _denials(traits: Traits) -> list[str]:
    """Those that overrule the word "bug", because the team found the report to be wrong."""
    return [kind for kind in traits.outcomes + traits.labels if _is_denial(kind)]


def _ranges(tickets: Iterable[str]) -> tuple[KeyRange, ...]:
    """Jira numbers a project's tickets in a row, so what a list of its bugs skips is no bug.

    A missing `#7` tells nothing: it may be a pull request.
    """
    numbers = defaultdict(list)
    for project, number in map(split_ticket, tickets):
        numbers[project].append(number)
    return tuple(
        KeyRange(project, min(own), max(own))
        for project, own in sorted(numbers.items())
        if project and max(own) - min(own) >= len(own)
    )


@lru_cache(maxsize=1 << 12)
def _is_denial(kind: str) -> bool:
    text = " ".join(_words(kind))
    return bool(_DENIED.search(text) or _FOUND_WRONG.fullmatch(text))


def _is_subtask(kind: str) -> bool:
    return "".join(_words(kind)) == "subtask"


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
    return bool(own and own <= _OTHER_KIND) or _is_denial(kind)


def _words(kind: str) -> list[str]:
    """Without an emoji's code, such as `:sparkles:`, unless it has no other word."""
    text = _folded(kind)
    return _WORD.findall(_EMOJI_CODE.sub(" ", text)) or _WORD.findall(text)


def _folded(kind: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", kind).casefold().split())


def _kinds(export: Export) -> Counter[str]:
    kinds = Counter[str]()
    for traits, tickets in export.tickets.items():
        kinds.update(dict.fromkeys(traits.types + traits.labels, len(tickets)))
    return kinds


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
