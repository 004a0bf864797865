"""The tickets that a message or a branch's name mentions, each as `SHOP-7` or `#7`.

`homes` are the names of this repository, which tell its own issues from another project's.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from defectscan.git.repository import Repository

_LONGEST_TEXT = 5000
_TICKET = re.compile(
    r"""(?<![\w/&-]) (?:AB\#|\#|GH-|(?:issue|bug|ticket)\ \#?) (?P<number>[1-9]\d{0,8}) (?!\w)
    | (?<![\w/.-]) (?:[\w.-]{1,100}/){1,5} (?P<home>[\w.-]{1,100}) \# (?P<there>\d{1,9}) (?!\w)
    | https?://[^/\s]{1,100} (?:/\S{1,200}?/(?P<site>\w[\w.-]{0,100}) | /[\w.-]{1,100})? (?:/-)?
        /(?:issues|work_items)/ (?P<linked>\d{1,9})\b
    | (?<![a-z0-9]) (?P<project>[a-z][a-z0-9_]{1,30}) - (?P<key>\d{1,9}) (?![a-z0-9]|\.\d)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# As GitHub and GitLab name a ticket's branch, `12-empty-cart`, and as people do, `issue-12`.
_NUMBERED_BRANCH = re.compile(
    r"(?i)(?:^|/)(?:(?:issues?|bug|fix|gh)[-_]?)?(\d{1,9})(?:[-_][a-z]|$)"
)
# A ticket after these words is named in passing: it is where the bug came from, or one like it.
_PASSING_IN_A_BODY = re.compile(
    r"(?i)\b(?:introduced|caused|broken?|regress\w+|added|since|see|also|related|similar|unlike"
    r"|after|before|until|depends|blocked|follow.?up)\b[^.\n]{0,25}(?:https?://\S*)?$"
)
# A subject often ends in its own ticket, as in "Fix broken login #7", so there the words must
# lead right up to the ticket.
_PASSING_IN_A_SUBJECT = re.compile(
    r"""(?ix) \b (?:
        (?:introduced|caused|broken?|regress\w+|added|related|similar|depends|blocked)
            \ (?:in|by|from|with|of|to|on)
        | follow.?up (?:\ (?:to|of|for|on))? | see(?:\ also)? | since | unlike | after | before
        | until
    ) :?\ (?:pr\ )? $"""
)
_CLOSING = re.compile(r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? $")
# A number after `#` may also be a stack frame, a step or a colour. These words say it is a ticket.
_INTRODUCES_A_TICKET = re.compile(
    r"""(?ix) \b (?: close[sd]? | fix\w* | resolv\w+ | address\w* | implement\w* | refs?
        | references? | re | issues? | bugs? | tickets? | pr | for | part\ of | reported\ in
        | towards? ) :?\ ?$"""
)
_INTRODUCES_A_COUNT = re.compile(
    r"(?i)\b(?:frame|thread|step|attempt|try|take|part|line|item|case|rule) $"
)
_LONGEST_COUNT = len("#99")
# Colours that have no letter are mostly greys. Other numbers of three digits are mostly tickets.
_COLOUR = re.compile(r"#(?:(?P<likely>(\d)\2\2|\d{6})|\d{3})")
_INTRODUCES_A_VALUE = re.compile(r"(?i)(?:\b(?:to|from|is|now|use)|=) ?$")
_OF_COLOURS = re.compile(
    r"(?i)\b(?:colou?r|background|border|white|black|gr[ae]y|theme|shade|dark|light|text)"
)
# In a body, a line such as "#12", "#12: Round up" or "* Round up (#12)".
_LISTS_TICKETS = re.compile(r"[-*\[( ]*(?:#\d+[,.\]) ]*)+|[-* ]*#\d+:(?! ?0x).*|.*\(#\d+\)\.?")
_BETWEEN_LISTED = re.compile(r"(?i),? *(?:and |& )?")
_DIGIT = re.compile(r"\d")
_REMOTE_NAME = re.compile(r"([^/\\:\t]+?)(?:/?\.git)?/? \(fetch\)")


class _Mention(NamedTuple):
    ticket: str
    start: int
    is_closed: bool


def home_names(repository: Repository | None) -> frozenset[str]:
    """The last part of each remote's address. A fork has another owner, but the same name."""
    listed = repository.line("remote", "--verbose") if repository else ""
    return frozenset(_REMOTE_NAME.findall(listed.lower()))


def in_subject(subject: str, homes: Collection[str] = ()) -> list[str]:
    return [each.ticket for each in _mentions(subject, homes, is_subject=True)]


def own_ticket(subject: str) -> str | None:
    """The ticket that a subject is about. Inside a sentence, `utf-8` only looks like a key."""
    for ticket, start, is_closed in _mentions(subject, (), is_subject=True):
        if ticket[0] == "#" or is_closed or not subject[:start].strip("[( "):
            return ticket
    return None


def in_body(body: str, homes: Collection[str]) -> list[str]:
    """Those that it closes. Where it closes none, those that it names other than in passing."""
    lines = filter(_DIGIT.search, body[:_LONGEST_TEXT].splitlines())
    found = [each for line in lines for each in _mentions(line, homes, is_subject=False)]
    closed = [each.ticket for each in found if each.is_closed]
    named = [each.ticket for each in found if not each.is_closed]
    return closed + [name for name in named if not closed or name[0] != "#"]


def in_branch(branch: str) -> list[str]:
    numbered = _NUMBERED_BRANCH.search(branch)
    return in_subject(branch.replace("_", "/")) + ([f"#{int(numbered[1])}"] if numbered else [])


def _mentions(line: str, homes: Collection[str], is_subject: bool) -> Iterator[_Mention]:
    line = line[:_LONGEST_TEXT]
    in_passing = _PASSING_IN_A_SUBJECT if is_subject else _PASSING_IN_A_BODY
    end, is_closed, counts = 0, False, False
    for found in _TICKET.finditer(line):
        # What is said of the first in a list, as in "Closes #4, #6", is said of all.
        if not (end and _BETWEEN_LISTED.fullmatch(line, end, found.start())):
            before = line[max(found.start() - 100, 0) : found.start()]
            is_closed = bool(_CLOSING.search(before))
            counts = is_closed or (
                not in_passing.search(before) and _is_a_ticket(found, before, is_subject)
            )
        end = found.end()
        if counts and (is_closed or not found["linked"]) and _is_ours(found, homes):
            yield _Mention(_name(found), found.start(), is_closed)


def _is_a_ticket(found: re.Match[str], before: str, is_subject: bool) -> bool:
    """A body quotes logs and stack traces, so there a bare `#7` needs a sign that it is one."""
    line, written = found.string, found[0]
    if _INTRODUCES_A_TICKET.search(before):
        return True
    if found["project"]:
        # `shop-1` in a log is a host or a thread.
        return is_subject or written.isupper() or written == line.strip()
    if not written.startswith("#"):
        return True
    ends_a_subject = is_subject and line.endswith(f"({written})")
    if (colour := _COLOUR.fullmatch(written)) and before.strip("[ ") and not ends_a_subject:
        around = line[:300] if colour["likely"] else before.rstrip().rpartition(" ")[2]
        if _INTRODUCES_A_VALUE.search(before) or _OF_COLOURS.search(around):
            return False
    is_count = len(written) <= _LONGEST_COUNT and _INTRODUCES_A_COUNT.search(before)
    if is_count or before.endswith("(pull request "):
        return False
    return is_subject or (len(line) < 300 and bool(_LISTS_TICKETS.fullmatch(line)))


def _is_ours(found: re.Match[str], homes: Collection[str]) -> bool:
    """With no remote to go by, a link is mostly to our own issue, and `a/b#7` to another's."""
    if found["site"] and homes:
        return found["site"].lower() in homes
    return not found["home"] or found["home"].lower() in homes


def _name(found: re.Match[str]) -> str:
    if found["project"]:
        return f"{found['project'].upper()}-{int(found['key'])}"
    return f"#{int(found['number'] or found['there'] or found['linked'])}"
