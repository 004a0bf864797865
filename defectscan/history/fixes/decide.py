"""Deciding, for each commit of a history, whether it is a fix and why."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from defectscan.discovery.conventions import TEST, kind_by_name
from defectscan.git.log import Commit
from defectscan.history.fixes import mentions
from defectscan.history.fixes.message import (
    DecidedBy,
    FixVerdict,
    Kind,
    is_chore,
    split_subject,
    starts_like_a_fix,
)
from defectscan.history.fixes.pull_requests import PullRequest, find_pull_requests
from defectscan.history.fixes.rule import MOST_FILES_IN_A_FIX, FixRule
from defectscan.history.fixes.settings import FixSettings
from defectscan.history.fixes.tickets import parse_tickets
from defectscan.metrics.languages import Language, language_of
from defectscan.wording import percent

# A share of fewer commits than this may be chance, and gets no note.
_FEWEST_FOR_A_NOTE = 10
# Most projects have some commits such as "Fix typo". More than this share of them gets a note.
_USUAL_SHARE_PASSED_OVER = 0.4

_kind_of = lru_cache(maxsize=1 << 16)(kind_by_name)

# By a commit's id, the files that it changed.
Paths = Mapping[str, Sequence[str]]


class CommitReading(NamedTuple):
    """What one commit says of itself, or a pull request of itself, apart from any other."""

    verdict: FixVerdict
    is_chore: bool = False
    looks_like_a_fix: bool = False
    # How many of its files are the product's source, and whether one is a test.
    source_files: int = 0
    changes_a_test: bool = False


class Decision(Struct, frozen=True, gc=False):
    is_fix: bool
    # In a few words, for a user who asks why it was counted or not.
    why: str
    # The commit under which users see the fix. Commits with the same lead count as one fix. In a
    # pull request it is the only commit there that is a fix, or else the merge, with the title as
    # its subject. Outside a pull request it is the commit itself.
    lead: Commit
    # Its message calls it upkeep, such as a typo or a new version number.
    is_chore: bool = False
    # It is listed in `.git-blame-ignore-revs`.
    is_ignored: bool = False
    by: DecidedBy = "message"
    # Its subject starts with "fix" or the like, and it changes the product's source.
    looks_like_a_fix: bool = False
    source_files: int = 0
    changes_a_test: bool = False


class Decisions(NamedTuple):
    by_commit: dict[str, Decision]
    notes: tuple[str, ...] = ()
    # The note that many commits start like a fix and are none, or ''. Only `scan` shows it.
    passed_over_note: str = ""


class FixFinder:
    def __init__(self, settings: FixSettings) -> None:
        self._scripts, self._ignored = settings.scripts, settings.ignored
        tickets = settings.tickets or parse_tickets(settings.stored_tickets)
        self._rule = FixRule(settings.pattern, tickets, settings.homes)

    def is_source(self, path: str) -> bool:
        return self._language_of(path) is not None and not _kind_of(path)

    def _language_of(self, path: str) -> Language | None:
        return language_of(path) or self._scripts.get(path)

    def read(self, commits: Iterable[Commit], paths: Paths) -> dict[str, CommitReading]:
        """The costly part of `decide`, which rests only on a commit, its paths and the settings."""
        return {c.id: self._read_commit(c, paths[c.id]) for c in commits if c.id in paths}

    def decide(
        self, commits: Sequence[Commit], paths: Paths, known: dict[str, CommitReading] | None = None
    ) -> Decisions:
        """`commits` come oldest first, with merges. Each id in `paths` gets a decision.

        `known` holds earlier readings under the same settings, and the new ones are added to it.
        """
        known = {} if known is None else known
        known |= self.read((commit for commit in commits if commit.id not in known), paths)
        decisions = {
            commit.id: self._decision(commit, known[commit.id], known[commit.id].verdict, commit)
            for commit in commits
            if commit.id in paths
        }
        for pull in find_pull_requests(commits):
            decisions |= self._decide_pull_request(pull, paths, known)
        each = decisions.values()
        return Decisions(decisions, _pattern_notes(each), _passed_over_note(each))

    def _read_commit(self, commit: Commit, paths: Sequence[str]) -> CommitReading:
        subject = split_subject(commit.subject)
        verdict = self._barred(commit, paths) or self._rule.of_commit(commit, subject, paths)
        source_files = sum(map(self.is_source, paths))
        return CommitReading(
            verdict,
            source_files=source_files,
            changes_a_test=TEST in map(_kind_of, paths),
            is_chore=not verdict.is_fix and is_chore(subject),
            looks_like_a_fix=starts_like_a_fix(subject) and source_files > 0,
        )

    def _read_pull_request(self, pull: PullRequest, paths: Paths) -> CommitReading:
        changed = {path for commit in pull.commits for path in paths.get(commit.id, ())}
        verdict = self._rule.of_pull_request(pull, changed)
        if verdict.is_fix and sum(map(self.is_source, changed)) > MOST_FILES_IN_A_FIX:
            verdict = FixVerdict(Kind.SILENT, "")
        return CommitReading(verdict)

    def _decide_pull_request(
        self, pull: PullRequest, paths: Paths, known: dict[str, CommitReading]
    ) -> dict[str, Decision]:
        """The decisions on those of its commits that nothing bars from being a fix."""
        present = [commit for commit in pull.commits if commit.id in paths]
        own = [commit for commit in present if known[commit.id].verdict.by != "files"]
        if not own:
            return {}
        key = " ".join(commit.id for commit in (pull.merge, *present))
        if key not in known:
            known[key] = self._read_pull_request(pull, paths)
        whole = known[key].verdict
        joined = {commit.id: FixRule.join(known[commit.id].verdict, whole) for commit in own}
        fixes = [commit for commit in own if joined[commit.id].is_fix]
        lead = _lead(pull, whole, fixes, [c for c in fixes if known[c.id].verdict.is_fix])
        leads = _leads_by_ticket(fixes)
        return {
            c.id: self._decision(c, known[c.id], joined[c.id], leads.get(c.id, lead)) for c in own
        }

    def _decision(
        self, commit: Commit, reading: CommitReading, verdict: FixVerdict, lead: Commit
    ) -> Decision:
        is_fix = verdict.is_fix
        return Decision(
            is_fix,
            verdict.why,
            lead,
            is_chore=reading.is_chore and not is_fix,
            is_ignored=commit.id in self._ignored,
            by=reading.verdict.by,
            looks_like_a_fix=reading.looks_like_a_fix,
            source_files=reading.source_files,
            changes_a_test=reading.changes_a_test,
        )

    def _barred(self, commit: Commit, paths: Sequence[str]) -> FixVerdict | None:
        """Why a commit is no fix whatever it says, if that is so."""
        if commit.id in self._ignored:
            why = "it is listed in .git-blame-ignore-revs"
        elif len(commit.parents) != 1:
            why = "it is a merge" if commit.parents else "it starts the history"
        elif (count := sum(map(self.is_source, paths))) > MOST_FILES_IN_A_FIX:
            why = f"it changes {count:,} source files, and a fix has at most {MOST_FILES_IN_A_FIX}"
        elif not count and not any(map(self._language_of, paths)):
            why = "it changes no source file"
        else:
            return None
        return FixVerdict(Kind.OTHER, why, "files")


def _pattern_notes(decisions: Collection[Decision]) -> tuple[str, ...]:
    read = [each for each in decisions if each.by != "files"]
    matched = sum(each.is_fix and each.by == "pattern" for each in read)
    if len(read) < _FEWEST_FOR_A_NOTE or 2 * matched <= len(read):
        return ()
    return (
        f"'fix-pattern' matches {percent(matched / len(read))} of the commits to source "
        "files, so features probably count as fixes too. If it matches any ticket's number, "
        "remove it, and bring in the tracker's bugs with 'defectscan fixes import'.",
    )


def _passed_over_note(decisions: Collection[Decision]) -> str:
    alike = [each.is_fix for each in decisions if each.looks_like_a_fix and not each.is_ignored]
    passed_over = alike.count(False)
    if passed_over < _FEWEST_FOR_A_NOTE or passed_over <= _USUAL_SHARE_PASSED_OVER * len(alike):
        return ""
    return (
        f"{passed_over:,} of the {len(alike):,} commits that start like a fix do not count as "
        "one. To see why, run 'defectscan fixes list --all'."
    )


def _lead(
    pull: PullRequest, whole: FixVerdict, fixes: Sequence[Commit], said_so: Sequence[Commit]
) -> Commit:
    """The commit under which users see a pull request's fix, with a subject that tells them what.

    `fixes` are its commits that count, and `said_so` those of them whose own message says so.
    """
    if len(fixes) == len(said_so) == 1:
        return fixes[0]
    subject = said_so[0].subject if said_so and not whole.is_fix else pull.title
    return pull.merge._replace(subject=subject or (fixes[0] if fixes else pull.merge).subject)


def _leads_by_ticket(fixes: Sequence[Commit]) -> dict[str, Commit]:
    """Where the fixes of one branch name different tickets, each ticket is a fix of its own."""
    if len(fixes) < 2:
        return {}
    first: dict[str, Commit] = {}
    leads = {}
    for commit in fixes:
        if named := mentions.own_ticket(commit.subject):
            leads[commit.id] = first.setdefault(named, commit)
    return leads if len(first) > 1 else {}
