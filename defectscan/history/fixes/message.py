"""Whether a commit's message says that it is a fix."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import Literal, NamedTuple

from defectscan.history.fixes import upkeep, words


class Kind(IntEnum):
    """What a change is, from the least like a fix to the most."""

    REVERT = 0
    # It names other work: a feature, docs, a typo.
    OTHER = 1
    # It does not say what kind of work it is.
    SILENT = 2
    # It describes a symptom or a remedy, or says "fix" of nothing in particular.
    LIKELY_FIX = 3
    FIX = 4


# 'files' stands for all that bars a commit before its message is read.
DecidedBy = Literal["files", "tracker", "pattern", "message"]


class FixVerdict(NamedTuple):
    kind: Kind
    # It completes "A fix: ..." or "No fix: ...".
    why: str
    by: DecidedBy = "message"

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
    # It has the number of a pull request, as the subject of a squashed one does.
    is_squashed: bool = False

    @property
    def has_fix_tag(self) -> bool:
        return not words.FIX_TAGS.isdisjoint(self.tags)


_LONGEST_SUBJECT, _LONGEST_BODY = 300, 1500
_PREFIX = re.compile(
    r"""(?:merged\ pr\ |pull\ request\ \#)\d+:
    | (?:(?!revert-|cve-|ghsa-)[a-z]\w*-|\#|issue\ \#?)\d+\b(?![.-]\w)
    | \[(?P<bracket>[^\]]{0,60})\] | \((?P<round>[^)]{0,30})\) | (?P<code>:\w+:)
    | (?P<area> [\w./-]{1,40} | (?:bug|hot|security)\ fix | (?!fix)\w+\ \w+(?=:\ fix) )
        (?:\ ?\((?P<scope>[^)]{0,60})\))?!?\ ?:(?!:)
    | (?P<folder>(?:bug|hot)?fix(?:es)?|bug|feat(?:ure)?(?!.*fix)|chore|docs?|refactor)/
    | (?!add|updat|improv|clean|test)\w+/(?=(?:bug|hot)?fix\b)
    | (?P<sign>[^\w`"'\#])""",
    re.VERBOSE,
)
# Chinese, Japanese and Korean are written with no space around an English word.
_EAST_ASIAN = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_TYPE_WITHOUT_COLON = re.compile(rf"^([a-z]+(?:\([^)]*\))?) ?(?={_EAST_ASIAN.pattern})")
_ASCII_MARKS = str.maketrans("\u2019【】。、", "'[].,")
# `CartTest` is read as "cart test".
_TEST_CLASS = re.compile(r"(?<=[a-z\d])(?=Tests?\b)")
_PULL_NUMBER = re.compile(r"[#!]\d+\)|^merged pr \d")
_FIRST_LINE = re.compile(r"\s{0,9}(?:(?P<bullet>[*-]) )?(?P<text>[^\s*-].{0,300})")
# A squashed pull request is often titled after its branch: `shop-4_fix_total (#12)`.
_BRANCH_AS_TITLE = re.compile(r"[\w/-]+(?: \(#\d+\))?")
_REVERT = re.compile(r"(?:partial(?:ly)? |partly )?(?:revert(?:s|ed|ing)?|reapply)\b")
_STARTS_WITH_FIX = re.compile(r"fix(?:es|ed)? (?!#)")
_AMENDS = re.compile(r"(?:fixup|squash|amend)!")
_TICKET = r"(?:issue |bug )?(?:[\w./-]*\#|[a-z]\w*-|https?://\S+/)\d+\b"
# Trackers close a feature request on "fixes #12" too, so that is no proof of a bug.
_CLOSES = re.compile(rf"\b(?:fix(?:es|ed)?):? {_TICKET}")
_VAGUE = re.compile(r"(?:\w+ )?fix\w*(?: \w+)?\W*")
# A pull request's template leaves its instructions, and boxes that nobody ticked, in the body.
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# The body of a release lists the fixes of other commits.
_RELEASE = re.compile(r"\b(?:version|release)\b|^v?\d+\.\d+")
_TICKETS_BRANCH = re.compile(r"\b(?:issue|gh) ?\d+\b|\b\d{3,6}(?= [a-z])")
_PURPOSE = re.compile(
    r"(?:\bto|\band|\bthat|\bwhich|[,;.(-]) ?(?:fix(?:es|ed)?|(avoid|prevent|caus)\w*)\b"
)
REVERT = FixVerdict(Kind.REVERT, "it is a revert")
_SILENT = FixVerdict(Kind.SILENT, "nothing in its message names a bug")


def split_subject(subject: str) -> Subject:
    text = _plain(_TEST_CLASS.sub(" ", subject[:_LONGEST_SUBJECT]).lower())
    tags, scope, start = [], "", 0
    if _BRANCH_AS_TITLE.fullmatch(text):
        text = re.sub(r"_|-(?!\d)", " ", text)
    while found := _PREFIX.match(text, start):
        if tag := next(filter(None, found.group("bracket", "round", "code", "area", "folder")), ""):
            tags.append(tag.strip())
        elif found["sign"] and not found["sign"].isascii():
            tags.append(found["sign"])
        scope, start = scope or found["scope"] or "", found.end()
    return Subject(tuple(tags), scope, text[start:], bool(_PULL_NUMBER.search(text)))


def _plain(text: str) -> str:
    """With ASCII's marks for full-width ones, and with spaces around each English word."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text).translate(_ASCII_MARKS)
    return _EAST_ASIAN.sub(r" \g<0> ", _TYPE_WITHOUT_COLON.sub(r"\1:", text)).strip()


def starts_like_a_fix(subject: Subject) -> bool:
    """`docs: fix a link` does not, since it starts by naming other work."""
    says_fix = subject.has_fix_tag or bool(_STARTS_WITH_FIX.match(subject.text))
    return says_fix and not any(map(_is_other_tag, subject.tags))


def is_revert(subject: Subject) -> bool:
    return bool(_REVERT.match(subject.text)) or not {"revert", "⏪"}.isdisjoint(subject.tags)


def is_chore(subject: Subject) -> bool:
    """Whether it speaks of upkeep, such as a typo or a new version number."""
    return not words.UPKEEP_TAGS.isdisjoint(subject.tags) or bool(words.CHORE.find(subject.text))


def read_message(
    subject: Subject, body: str, place: str = "its subject", body_place: str = "its body"
) -> FixVerdict:
    """`place` and `body_place` are what the verdict's reason calls the subject and the body."""
    if _AMENDS.match(subject.text):
        return FixVerdict(Kind.SILENT, "it amends another commit")
    if other := next(filter(_is_other_tag, subject.tags), None):
        return FixVerdict(Kind.OTHER, f"{place} is marked '{other.strip(':')}'")
    kind, said = _subject_evidence(subject)
    if "perf" in subject.tags and kind is not Kind.FIX:
        return FixVerdict(Kind.OTHER, f"{place} is marked 'perf'")
    if said:
        verdict = FixVerdict(kind, f"{place} says '{said}'")
    elif body and (said := _body_evidence(subject, body)):
        verdict = FixVerdict(Kind.LIKELY_FIX, f"{body_place} says '{said}'")
    elif first := _first_line(subject, body):
        verdict = first
    else:
        tidies = words.TIDYING.find(subject.text) and " and " not in subject.text
        return _SILENT._replace(kind=Kind.OTHER) if tidies else _SILENT
    if topic := _upkeep(subject):
        return FixVerdict(Kind.OTHER, f"it says '{topic}', so it mends no bug of the product")
    return verdict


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
    if not said or words.BOT_BRANCH.search(name):
        return _SILENT
    if _upkeep(title) or _upkeep(Subject((), "", name)):
        return _SILENT
    return FixVerdict(Kind.LIKELY_FIX, why)


@lru_cache(maxsize=1 << 12)
def _is_other_tag(tag: str) -> bool:
    return tag in words.OTHER_TAGS or upkeep.is_upkeep_tag(tag)


def _subject_evidence(subject: Subject) -> tuple[Kind, str]:
    """How surely a subject tells of a bug, and the words that do. They are '' if none do."""
    if tag := next((tag for tag in subject.tags if tag in words.FIX_TAGS), None):
        return Kind.FIX, tag.strip(":")
    whole = " ".join([*subject.tags, subject.text])
    if advisory := words.ADVISORY.find(whole):
        return Kind.FIX, advisory
    closes = _CLOSES.search(whole) if "fix" in whole else None
    text = _CLOSES.sub("", subject.text).lstrip(" :,.-") if closes else subject.text
    if words.OTHER_WORK.find(text):
        return Kind.LIKELY_FIX, _fixing_purpose(text)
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


def _fixing_purpose(text: str) -> str:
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


def _first_line(title: Subject, body: str) -> FixVerdict | None:
    """The verdict on the first line of the body, if that is a fix.

    It is the first commit of a squashed pull request, or the title of a backported one. Later
    commits say nothing, since they mostly mend the first one.
    """
    first = _FIRST_LINE.match(body)
    if not first or _RELEASE.match(title.text) or words.NEW_WORK.match(title.text):
        return None
    subject = split_subject(first["text"])
    says_fix = starts_like_a_fix(subject) and not _CLOSES.search(first["text"].lower())
    # A mere symptom or remedy counts only in GitHub's own list, under a title that names no work.
    is_listed = title.is_squashed and first["bullet"] == "*" and first["text"][0] != "["
    if not (says_fix or (is_listed and not words.OTHER_WORK.find(title.text))):
        return None
    verdict = read_message(subject, "", "its first commit" if is_listed else "its body")
    return verdict if verdict.is_fix else None


def _upkeep(subject: Subject) -> str:
    """The word that shows the subject to be about upkeep and not the product, or ''."""
    if subject.scope in words.UPKEEP_TAGS or subject.scope == "types":
        return subject.scope
    text = _CLOSES.sub("", subject.text).lstrip(" :,.-")
    if subject.has_fix_tag or words.FIX.find(text):
        return upkeep.upkeep_fixed(text, subject.has_fix_tag)
    return upkeep.upkeep_mentioned(text)
