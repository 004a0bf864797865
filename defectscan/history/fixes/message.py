"""What a commit's message says of it."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import Literal, NamedTuple

from defectscan.history.fixes import words


class Kind(IntEnum):
    REVERT = 0
    # It names other work: a feature, docs, a typo.
    OTHER = 1
    SILENT = 2
    # It describes a symptom or a remedy, or says "fix" of nothing in particular.
    LIKELY_FIX = 3
    FIX = 4


class FixVerdict(NamedTuple):
    kind: Kind
    why: str
    by: Literal["tracker", "pattern", "message"] = "message"

    @property
    def is_fix(self) -> bool:
        return self.kind >= Kind.LIKELY_FIX


class Subject(NamedTuple):
    # The words in brackets or before a colon or a slash, and the emoji, that stand at its start.
    tags: tuple[str, ...]
    # What a conventional subject has in parentheses after its type.
    scope: str
    # The rest, in lower case.
    text: str


_LONGEST_SUBJECT, _LONGEST_BODY = 300, 1500
_PREFIX = re.compile(
    r"""merged\ pr\ \d+: | (?:(?!revert-)[a-z]\w*-|\#|issue\ \#?)\d+\b(?![.-]\w)
    | \[(?P<bracket>[^\]]{0,60})\] | \((?P<round>[^)]{0,30})\) | :(?P<code>\w+):
    | (?P<area>[\w./-]{1,40}|(?:bug|hot)\ fix)(?:\ ?\((?P<scope>[^)]{0,60})\))?!?:(?!:)
    | (?P<folder>(?:bug|hot)?fix(?:es)?|bug|feat(?:ure)?(?!.*fix)|chore|docs?|refactor)/
    | (?!add|updat|improv|clean|test)\w+/(?=(?:bug|hot)?fix\b)
    | (?P<sign>[^\w`"'\#])""",
    re.VERBOSE,
)
# A squashed pull request is often titled after its branch: `shop-4_fix_total (#12)`.
_BRANCH_AS_TITLE = re.compile(r"[\w/-]+(?: \(#\d+\))?")
_REVERT = re.compile(r"(?:partial(?:ly)? |partly )?(?:revert(?:s|ed|ing)?|reapply)\b")
_AMENDS = re.compile(r"(?:fixup|squash|amend)!")
_TICKET = r"(?:issue |bug )?(?:[\w./-]*\#|[a-z]\w*-|https?://\S+/)\d+\b"
# Trackers close a feature request on "fixes #12" too, so that is no proof of a bug.
_CLOSES = re.compile(rf"\b(?:fix(?:es|ed)?):? {_TICKET}")
_VAGUE = re.compile(r"(?:\w+ )?fix\w*(?: \w+)?\W*")
# A pull request's template leaves its instructions, and boxes that nobody ticked, in the body.
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# Its body lists the fixes of others.
_RELEASE = re.compile(r"\b(?:version|release)\b|^v?\d+\.\d+")
_TICKETS_BRANCH = re.compile(r"\b(?:issue|gh) ?\d+\b|\b\d{3,6}(?= [a-z])")
_PURPOSE = re.compile(
    r"(?:\bto|\band|\bthat|\bwhich|[,;.(-]) ?(?:fix(?:es|ed)?|(avoid|prevent|caus)\w*)\b"
)
REVERT = FixVerdict(Kind.REVERT, "it is a revert")
_SILENT = FixVerdict(Kind.SILENT, "nothing in its message names a bug")


def split_subject(subject: str) -> Subject:
    text = subject[:_LONGEST_SUBJECT].lower().replace("\u2019", "'")
    tags, scope, start = [], "", 0
    if _BRANCH_AS_TITLE.fullmatch(text):
        text = re.sub(r"_|-(?!\d)", " ", text)
    while found := _PREFIX.match(text, start):
        if tag := next(filter(None, found.group("bracket", "round", "code", "area", "folder")), ""):
            tags.append(tag.strip())
        elif found["sign"] and not found["sign"].isascii():
            tags.append(found["sign"])
        scope, start = scope or found["scope"] or "", found.end()
    return Subject(tuple(tags), scope, text[start:])


def is_revert(subject: Subject) -> bool:
    return bool(_REVERT.match(subject.text)) or not {"revert", "⏪"}.isdisjoint(subject.tags)


def is_chore(subject: Subject) -> bool:
    """Whether it speaks of upkeep, such as a typo or a new version number."""
    return not words.UPKEEP_TAGS.isdisjoint(subject.tags) or bool(words.CHORE.find(subject.text))


def read_message(
    subject: Subject, body: str, place: str = "its subject", body_place: str = "its body"
) -> FixVerdict:
    """The places are what the verdict's reason calls the subject and the body."""
    if _AMENDS.match(subject.text):
        return FixVerdict(Kind.SILENT, "it amends another commit")
    if other := next(filter(_is_other_tag, subject.tags), None):
        return FixVerdict(Kind.OTHER, f"{place} is marked '{other}'")
    kind, said = _evidence(subject)
    if "perf" in subject.tags and kind is not Kind.FIX:
        return FixVerdict(Kind.OTHER, f"{place} is marked 'perf'")
    if not said and body:
        kind, said, place = Kind.LIKELY_FIX, _body_evidence(subject, body), body_place
    if not said:
        tidies = words.TIDYING.find(subject.text) and " and " not in subject.text
        return _SILENT._replace(kind=Kind.OTHER) if tidies else _SILENT
    if topic := _topic(subject):
        return FixVerdict(Kind.OTHER, f"it says '{topic}', so it mends no bug of the product")
    return FixVerdict(kind, f"{place} says '{said}'")


def read_branch(branch: str, title: Subject) -> FixVerdict:
    """What a branch's name says, where the title of its pull request says nothing."""
    branch = branch[:_LONGEST_SUBJECT].lower()
    is_new = words.NEW_WORK.match(title.text) and not words.BUG_BRANCH.search(branch)
    if is_new or words.NEW_BRANCH.search(branch):
        return FixVerdict(Kind.OTHER, "it is new work")
    name = " ".join(re.split(r"[-_/]+", branch))
    said = words.FIX.find(name) or words.GRAVE.find(name)
    why = f"its branch's name says '{said}'"
    if not said and _TICKETS_BRANCH.search(name):
        said = words.CAUTION.find(title.text)
        why = f"its branch is a ticket's, and its merge's title says '{said}'"
    if not said or words.BOT_BRANCH.search(name) or _topic(title) or _topic(Subject((), "", name)):
        return _SILENT
    return FixVerdict(Kind.LIKELY_FIX, why)


@lru_cache(maxsize=1 << 12)
def _is_other_tag(tag: str) -> bool:
    # `unittest:` is as often a module of the product.
    return tag in words.OTHER_TAGS or (tag != "unittest" and words.NOT_A_BUG.find(tag) == tag != "")


def _evidence(subject: Subject) -> tuple[Kind, str]:
    """How surely a subject tells of a bug, and the words that do."""
    if tag := next((tag for tag in subject.tags if tag in words.FIX_TAGS), None):
        return Kind.FIX, tag
    whole = " ".join([*subject.tags, subject.text])
    closes = _CLOSES.search(whole) if "fix" in whole else None
    text = _CLOSES.sub("", subject.text).lstrip(" :,.-") if closes else subject.text
    if words.OTHER_WORK.find(text):
        return Kind.LIKELY_FIX, _purpose(text)
    if said := words.FIX.find(text):
        return (Kind.LIKELY_FIX if _VAGUE.fullmatch(text) else Kind.FIX), said
    if said := words.GRAVE.find(text):
        return Kind.FIX, said
    return Kind.LIKELY_FIX, (
        words.SYMPTOM.find(words.ASIDE.pattern.sub(" ", text))
        or words.OPENING_SYMPTOM.find(text)
        or words.REMEDY.find(text)
        or (closes[0] if closes else "")
    )


def _purpose(text: str) -> str:
    """New code can be a fix: 'Add a lock to fix the count' is, and 'Add a crash menu' is not."""
    if not (found := _PURPOSE.search(text)):
        return ""
    return words.GRAVE.find(text[found.end() :]) if found[1] else words.FIX.find(text)


def _body_evidence(subject: Subject, body: str) -> str:
    if words.OTHER_WORK.find(subject.text) or _RELEASE.search(subject.text):
        return ""
    lines = _COMMENT.sub("", body[:_LONGEST_BODY].lower()).split("\n")
    text = "\n".join(line for line in lines if words.BODY_HINT.search(line) and "[ ]" not in line)
    if said := words.BODY.find(text):
        return said.strip("-*[] ").removeprefix("x] ")
    closes = _CLOSES.search(text)
    return closes[0] if closes and words.CAUTION.find(subject.text) else ""


def _topic(subject: Subject) -> str:
    """What the subject is about, if that is no behaviour of the product."""
    if subject.scope in words.UPKEEP_TAGS or subject.scope == "types":
        return subject.scope
    text = words.ASIDE.pattern.sub(" ", subject.text).strip(" .")
    return (words.TESTS if words.GRAVE.find(text) else words.NOT_A_BUG).find(text)
