"""What makes a change a fix: the tracker, else the project's pattern, else the message."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from defectscan.git.log import Commit
from defectscan.history.fixes import mentions
from defectscan.history.fixes.message import (
    REVERT,
    FixVerdict,
    Kind,
    Subject,
    is_chore,
    is_revert,
    read_branch,
    read_message,
    split_subject,
)
from defectscan.history.fixes.pull_requests import PullRequest, as_squashed
from defectscan.history.fixes.tickets import Tickets

MOST_FILES_IN_A_FIX = 12

# One change's entry for the release notes, as towncrier and its like name it.
_BUG_NOTE = re.compile(r"(?i)(?:^|/)(?:change|news)[\w.]*/[^/]*\.(?:bugfix|bug|fix|fixed)\b[^/]*$")


class FixRule:
    """Each verdict depends only on the commit or pull request given, and the files it changed."""

    def __init__(self, pattern: str | None, tickets: Tickets, homes: Collection[str]) -> None:
        """`homes` are the names of this repository, as `mentions.home_names` gives them."""
        self._homes = homes
        self._pattern = re.compile(pattern, re.IGNORECASE) if pattern else None
        self._tickets = tickets if tickets.is_bug or tickets.ranges else None

    def of_commit(self, commit: Commit, subject: Subject, paths: Collection[str]) -> FixVerdict:
        if pull := as_squashed(commit):
            return self.of_pull_request(pull, paths)
        if is_revert(subject):
            return REVERT
        if known := self._ask_tracker(tickets_of_commit(commit, self._homes)):
            return known
        if self._pattern:
            return _by_pattern(self._pattern, "its subject", commit.subject)
        return _or_release_note(read_message(subject, commit.body), subject, paths)

    def of_pull_request(self, pull: PullRequest, paths: Collection[str]) -> FixVerdict:
        title = split_subject(pull.title)
        if is_revert(title):
            return REVERT
        if known := self._ask_tracker(tickets_of_pull_request(pull, self._homes)):
            return known._replace(why=f"its merge's ticket {known.why}")
        if self._pattern:
            return _by_pattern(self._pattern, "its merge", pull.title, pull.branch)
        verdict = read_message(title, pull.description, "its merge's title", "its merge's body")
        if verdict.kind is Kind.SILENT and pull.branch:
            verdict = read_branch(pull.branch, title)
        return _or_release_note(verdict, title, paths)

    @staticmethod
    def join(own: FixVerdict, whole: FixVerdict) -> FixVerdict:
        """The verdict on a commit, from its own and that of its pull request."""
        if own.kind is Kind.REVERT or own.by == "tracker":
            return own
        if whole.by == "tracker":
            return whole
        if own.kind is Kind.SILENT and whole.is_fix:
            return whole
        # While a feature is being written, "handle no rows" and "small fix" mend nothing released.
        if own.kind is Kind.LIKELY_FIX and whole.kind <= Kind.OTHER:
            return FixVerdict(Kind.OTHER, "it is a step of a pull request that is no fix")
        return own

    def _ask_tracker(self, places: Iterable[list[str]]) -> FixVerdict | None:
        """The first part of the message that names a known ticket decides. One bug is enough."""
        if self._tickets is None:
            return None
        for named in places:
            known = [(ticket, self._tickets.answer(ticket)) for ticket in named]
            if bug := next((ticket for ticket, is_bug in known if is_bug), None):
                return FixVerdict(Kind.FIX, f"{bug} is a bug in the tracker", "tracker")
            if other := next((ticket for ticket, is_bug in known if is_bug is False), None):
                return FixVerdict(Kind.OTHER, f"{other} is no bug in the tracker", "tracker")
        return None


def tickets_of_commit(commit: Commit, homes: Collection[str]) -> Iterator[list[str]]:
    """The tickets that each part of the message names, the most telling part first."""
    yield mentions.in_subject(commit.subject, homes)
    yield mentions.in_body(commit.body, homes)


def tickets_of_pull_request(pull: PullRequest, homes: Collection[str]) -> Iterator[list[str]]:
    yield mentions.in_subject(pull.title, homes) + ([pull.ticket] if pull.ticket else [])
    yield mentions.in_branch(pull.branch)
    yield mentions.in_body(pull.description, homes)


def _by_pattern(pattern: re.Pattern[str], place: str, *texts: str) -> FixVerdict:
    if any(text and pattern.search(text) for text in texts):
        return FixVerdict(Kind.FIX, f"{place} matches 'fix-pattern'", "pattern")
    return FixVerdict(Kind.SILENT, f"{place} does not match 'fix-pattern'", "pattern")


def _or_release_note(verdict: FixVerdict, subject: Subject, paths: Collection[str]) -> FixVerdict:
    """Where the message does not tell, a file such as `changelog/12.bugfix.rst` does.

    A release removes many such files at once, so the change must have exactly one.
    """
    if verdict.kind is Kind.SILENT:
        entries = [path for path in paths if _is_bug_note(path)]
        if len(entries) == 1 and not is_chore(subject):
            return FixVerdict(Kind.FIX, f"it comes with {entries[0]}")
    return verdict


@lru_cache(maxsize=1 << 16)
def _is_bug_note(path: str) -> bool:
    return bool(_BUG_NOTE.search(path))
