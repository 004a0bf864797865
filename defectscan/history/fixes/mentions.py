"""The tickets that a message or a branch's name mentions, each as `SHOP-7` or `#7`."""

import re

_LONGEST_TEXT = 5000
_TICKET = re.compile(
    r"""(?<![\w/&-]) (?:AB\#|\#|GH-|(?:issue|bug|ticket)\ \#?) (?P<number>\d{1,9}) (?!\w)
    | (?<![a-z0-9]) (?P<project>[a-z][a-z0-9_]{1,30}) - (?P<key>\d{1,9}) (?![a-z0-9]|\.\d)
    | \b (?:close[sd]?|fix(?:e[sd])?|resolve[sd]?) :?
        \ https?://\S{1,200}/issues/ (?P<linked>\d{1,9})\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
# As GitHub and GitLab name a ticket's branch, `12-empty-cart`, and as people do, `issue-12`.
_NUMBERED_BRANCH = re.compile(
    r"(?i)(?:^|/)(?:(?:issues?|bug|fix|gh)[-_]?)?(\d{1,9})(?:[-_][a-z]|$)"
)
# Where a bug came from, or what it is like, is not what the commit did.
_IN_PASSING = re.compile(
    r"(?i)\b(?:introduced|caused|broken?|regress\w+|added|since|see|also|related|similar|unlike"
    r"|after|before|until|depends|blocked|follow.?up)\b[^.\n]{0,25}(?:https?://\S*)?$"
)
_CLOSING = re.compile(r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? $")
_DIGIT = re.compile(r"\d")


def in_subject(subject: str) -> list[str]:
    return [_name(found) for found in _TICKET.finditer(subject[:_LONGEST_TEXT])]


def own_ticket(subject: str) -> str | None:
    """The ticket that a subject is about. Inside a sentence, `utf-8` only looks like a key."""
    for found in _TICKET.finditer(subject[:_LONGEST_TEXT]):
        opens = not subject[: found.start()].strip("[( ")
        if not found["project"] or opens or _CLOSING.search(subject[: found.start()]):
            return _name(found)
    return None


def in_body(body: str) -> list[str]:
    """Those that it closes. Where it closes none, those that it names other than in passing."""
    closed, named = [], []
    for line in filter(_DIGIT.search, body[:_LONGEST_TEXT].splitlines()):
        for found in _TICKET.finditer(line):
            before = line[max(found.start() - 100, 0) : found.start()]
            if found["linked"] or _CLOSING.search(before):
                closed.append(_name(found))
            elif not _IN_PASSING.search(before):
                named.append(_name(found))
    return closed + [name for name in named if not closed or name[0] != "#"]


def in_branch(branch: str) -> list[str]:
    numbered = _NUMBERED_BRANCH.search(branch)
    return in_subject(branch.replace("_", "/")) + ([f"#{int(numbered[1])}"] if numbered else [])


def _name(found: re.Match[str]) -> str:
    if found["project"]:
        return f"{found['project'].upper()}-{int(found['key'])}"
    return f"#{int(found['number'] or found['linked'])}"
