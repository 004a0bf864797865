"""Deciding, for each commit of a history, whether it is a fix and why."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from defectscan.discovery.conventions import kind_by_name
from defectscan.git.log import Commit
from defectscan.history.fixes import mentions
from defectscan.history.fixes.ignored import ignored_commits
from defectscan.history.fixes.merges import PullRequest, find_pull_requests
from defectscan.history.fixes.message import FixVerdict, Kind, is_chore, split_subject
from defectscan.history.fixes.rule import MOST_FILES_IN_A_FIX, FixRule
from defectscan.history.fixes.tickets import TICKETS_FILE, parse_tickets
from defectscan.pipeline.project import Project
from defectscan.pipeline.survey import language_in
from defectscan.wording import percent

# Raise it with any change to what is decided, so that no cache holds the old answers.
_VERSION = 5
# Of fewer commits than this, most may well be fixes.
_FEWEST_FOR_A_WARNING = 10

Paths = Mapping[str, Sequence[str]]


class Decision(NamedTuple):
    is_fix: bool
    # In a few words, for a user who asks why it was counted or not.
    why: str
    # What stands for its pull request: the merge, with the title as its subject, or the only
    # commit there that is a fix. Outside a pull request it is the commit itself.
    lead: Commit
    # Its message calls it upkeep, such as a typo or a new version number.
    is_chore: bool = False
    # It is listed in `.git-blame-ignore-revs`.
    is_ignored: bool = False


class Decisions(NamedTuple):
    by_commit: dict[str, Decision]
    notes: tuple[str, ...] = ()


class FixFinder:
    def __init__(self, project: Project, tickets: bytes | None = None) -> None:
        """`tickets` stands in for the content of the project's stored file."""
        if tickets is None:
            # Today's, like the configuration: they say how to read the past.
            tickets = project.work_tree.read_project_file(TICKETS_FILE) or b""
        self._tickets = tickets
        self._pattern = project.config.fix_pattern
        # Not by a scan's options, so that what counts as a fix does not move with them.
        self._language_of = cache(partial(language_in, project.tree))
        self.is_source = cache(
            lambda path: bool(self._language_of(path)) and not kind_by_name(path)
        )
        self._ignored = ignored_commits(project.tree)
        self._homes = sorted(mentions.home_names(project.repository)) if tickets else []
        settings = ascii((_VERSION, self._pattern, sorted(self._ignored), self._homes)).encode()
        # All that its decisions depend on beside the commits, for the key of a cache.
        self.stamp = hashlib.sha256(settings + tickets).hexdigest()

    @cached_property
    def _rule(self) -> FixRule:
        """Made late, since a scan that the cache answers need not parse the tickets."""
        return FixRule(self._pattern, parse_tickets(self._tickets), self._homes)

    def decide(self, commits: Sequence[Commit], paths: Paths) -> Decisions:
        """`commits` come oldest first, with merges. Each id in `paths` gets a decision."""
        decisions = {}
        open_to_fix = {}
        for commit in commits:
            if commit.id not in paths:
                continue
            subject = split_subject(commit.subject)
            is_ignored = commit.id in self._ignored
            verdict = self._barred(commit, paths[commit.id], is_ignored)
            if verdict is None:
                verdict = self._rule.of_commit(commit, subject, paths[commit.id])
                open_to_fix[commit.id] = verdict
            chore = not verdict.is_fix and is_chore(subject)
            decisions[commit.id] = Decision(verdict.is_fix, verdict.why, commit, chore, is_ignored)
        for pull in find_pull_requests(commits):
            own = [commit for commit in pull.commits if commit.id in open_to_fix]
            for commit, verdict, lead in self._as_one(pull, own, open_to_fix, paths):
                was = decisions[commit.id]
                chore = was.is_chore and not verdict.is_fix
                decisions[commit.id] = Decision(verdict.is_fix, verdict.why, lead, chore)
        return Decisions(decisions, self._warnings(list(open_to_fix.values())))

    def _as_one(
        self, pull: PullRequest, own: list[Commit], verdicts: Mapping[str, FixVerdict], paths: Paths
    ) -> list[tuple[Commit, FixVerdict, Commit]]:
        """Each of a pull request's commits, with its verdict and its lead."""
        if not own:
            return []
        changed = {path for commit in pull.commits for path in paths.get(commit.id, ())}
        whole = self._rule.of_pull_request(pull, changed)
        if whole.is_fix and sum(map(self.is_source, changed)) > MOST_FILES_IN_A_FIX:
            whole = FixVerdict(Kind.SILENT, "")
        joined = {commit.id: self._rule.join(verdicts[commit.id], whole) for commit in own}
        fixes = [commit for commit in own if joined[commit.id].is_fix]
        lead = _lead(pull, whole, fixes, [c for c in fixes if verdicts[c.id].is_fix])
        leads = _leads_by_ticket(fixes)
        return [(commit, joined[commit.id], leads.get(commit.id, lead)) for commit in own]

    def _warnings(self, verdicts: Sequence[FixVerdict]) -> tuple[str, ...]:
        matched = sum(verdict.is_fix and verdict.by == "pattern" for verdict in verdicts)
        if len(verdicts) < _FEWEST_FOR_A_WARNING or 2 * matched <= len(verdicts):
            return ()
        return (
            f"'fix-pattern' matches {percent(matched / len(verdicts))} of the commits to source "
            "files, so features probably count as fixes too. If it matches any ticket's number, "
            "remove it, and bring in the tracker's bugs with 'defectscan fixes import'.",
        )

    def _barred(self, commit: Commit, paths: Sequence[str], is_ignored: bool) -> FixVerdict | None:
        """Why a commit is no fix whatever it says, if that is so."""
        if is_ignored:
            why = "it is listed in .git-blame-ignore-revs"
        elif len(commit.parents) != 1:
            why = "it is a merge" if commit.parents else "it starts the history"
        elif (count := sum(map(self.is_source, paths))) > MOST_FILES_IN_A_FIX:
            why = f"it changes {count:,} source files, and a fix has at most {MOST_FILES_IN_A_FIX}"
        elif not count and not any(map(self._language_of, paths)):
            why = "it changes no source file"
        else:
            return None
        return FixVerdict(Kind.OTHER, why)


def _lead(
    pull: PullRequest, whole: FixVerdict, fixes: Sequence[Commit], said_so: Sequence[Commit]
) -> Commit:
    """Users read a fix's subject, and "Merge pull request #7" tells them nothing."""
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
