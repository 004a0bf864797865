"""The log: commits with the files that they changed, and with what kind of edit each one is.

It depends on no file of today's, so one log serves every question about a commit.
"""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

import msgspec

from defectscan.change.diff.reader import DIFF_VERSION, DiffReader, FileGroup, GroupDiff
from defectscan.config import compile_patterns
from defectscan.discovery.conventions import TEST, kind_by_name
from defectscan.git.log import Change, ChangesByParent, Commit, pack_changes
from defectscan.git.repository import for_git
from defectscan.history.edits import NO_EDIT, make_edits
from defectscan.history.fixes.settings import FixSettings
from defectscan.history.odd_merges import with_odd_merges_mended
from defectscan.history.records import Edit, Period
from defectscan.metrics.languages import language_of
from defectscan.metrics.version import EXTRACTOR_VERSION, TOKENS_VERSION
from defectscan.pipeline.project import Project
from defectscan.records import Progress

if TYPE_CHECKING:
    from defectscan.history.fixes.decide import Decisions

# Raise it with any change to what a log or a trace holds, or to which files are tests.
LOG_VERSION = 12


class LoggedCommit(msgspec.Struct, array_like=True, gc=False):
    """A commit that changed some code. Its index in `Log.commits` is called its number."""

    time: int
    is_merge: bool
    # The index of its edit in `Log.edits`, or NO_EDIT.
    edit: int
    # Whether its own message or pull request calls it a fix, so that a lexer checks its diff.
    is_fix: bool
    # Whether it is recent enough to have its lines read. An older one counts for files alone.
    has_lines: bool
    # The files of code that differ from each of its parents.
    packed_changes: bytes
    # A digest of all that a trace reads of this commit. A cached trace holds while these are equal.
    stamp: bytes


class Log(msgspec.Struct, gc=False):
    period: Period
    # The edits and the commits both come oldest first.
    edits: list[Edit]
    commits: list[LoggedCommit]
    # The numbers of the commits that changed each path. See also `deletions_of`.
    by_path: dict[bytes, list[int]]
    notes: list[str]
    # The note that many commits start like a fix and are none, or ''.
    passed_over_note: str
    # False if the clone lacks something that a fetch could bring. The log is then cached only until
    # the clone gets another object.
    is_lasting: bool
    # False if the clone lacks commits of these years, or their lists of files.
    is_whole: bool = True
    # Its key in the cache.
    key: str = ""
    # The time at which a date that lay in the future becomes possible, and the log is made anew.
    expires: float = math.inf


class CodePaths:
    """Which paths are code, and which of those are followed: compared in each commit.

    Old commits have paths that no survey has seen, so this goes by names alone.
    """

    def __init__(self, project: Project) -> None:
        config, options = project.config, project.options
        with_tests = options.include_tests or config.include_tests
        self._kinds = (None, TEST) if with_tests else (None,)
        self._patterns = options.exclude, config.include, config.exclude
        self.fixes = FixSettings(project)
        self._scripts = self.fixes.scripts
        versions = LOG_VERSION, DIFF_VERSION, EXTRACTOR_VERSION, TOKENS_VERSION
        self.stamp = ascii((versions, with_tests, *map(tuple, self._patterns), self._scripts))
        self.is_code, self.follows = cache(self._is_code), cache(self._follows)
        self._compiled = cache(lambda: [compile_patterns(p, "exclude") for p in self._patterns])

    def followed(self, changes: Iterable[Change]) -> tuple[Change, ...]:
        follows = self.follows
        return tuple([each for each in changes if follows(each.path) or follows(each.old_path)])

    def _is_code(self, path: str) -> bool:
        language = language_of(path) or self._scripts.get(path)
        return language is not None and language.readable

    def _follows(self, path: str) -> bool:
        if not self.is_code(path):
            return False
        # `--exclude` beats the configuration's `include`, which beats its `exclude`.
        for patterns, is_followed in zip(self._compiled(), (False, True, False), strict=True):
            if patterns and patterns.match_file(path):
                return is_followed
        return kind_by_name(path) in self._kinds


def deletions_of(blob: str) -> str:
    """A name that is no path, under which `Log.by_path` lists the commits that deleted a blob."""
    return f"/{blob}"


def names_of(change: Change) -> tuple[str, ...]:
    """The names under which `Log.by_path` lists a change."""
    if change.status == "D":
        return change.path, deletions_of(change.old_blob)
    return (change.path, change.old_path) if change.status == "R" else (change.path,)


def changed_paths(
    commits: Sequence[Commit], changes: Mapping[str, ChangesByParent]
) -> dict[str, list[str]]:
    """By id, each commit's paths, for `FixFinder`. Merges and unread commits are left out."""
    plain = (commit.id for commit in commits if len(commit.parents) < 2)
    return {id_: [change.path for change in changes[id_][0]] for id_ in plain if id_ in changes}


def make_log(
    reader: DiffReader,
    scope: CodePaths,
    commits: Sequence[Commit],
    changes: dict[str, ChangesByParent],
    decisions: "Decisions",
    period: Period,
    progress: Progress,
) -> Log:
    """`commits` come oldest first. Lines are read for those from `period.functions_start` on."""
    changes = with_odd_merges_mended(commits, changes, period.functions_start)
    fixes = {id_ for id_, decision in decisions.by_commit.items() if decision.is_fix}
    recent = [
        c for c in commits if c.time >= period.functions_start and c.id in decisions.by_commit
    ]
    diffs = diffs_of(reader, scope, recent, changes, decisions, progress)
    edits, indices = make_edits(commits, decisions, diffs)
    logged, all_sides, is_code = [], [], scope.is_code
    for commit in commits:
        sides = [
            [c for c in side if is_code(c.path) or is_code(c.old_path)]
            for side in changes.get(commit.id, ())
        ]
        if not (sides := list(filter(None, sides))):
            continue
        edit, packed = indices.get(commit.id, NO_EDIT), pack_changes(sides)
        is_fix, has_lines = commit.id in fixes, commit.time >= period.functions_start
        counted_as = edit != NO_EDIT and f"{edits[edit].commit.id}{edits[edit].is_fix}"
        facts = f"{commit.id}{counted_as}{is_fix}{has_lines}".encode()
        stamp = hashlib.blake2b(facts + packed, digest_size=12).digest()
        is_merge = len(commit.parents) > 1
        logged.append(LoggedCommit(commit.time, is_merge, edit, is_fix, has_lines, packed, stamp))
        all_sides.append(sides)
    is_lasting = all(diff.is_lasting for diff in diffs.values())
    by_path, notes = index_by_path(all_sides), list(decisions.notes)
    return Log(period, edits, logged, by_path, notes, decisions.passed_over_note, is_lasting)


def diffs_of(
    reader: DiffReader,
    scope: CodePaths,
    commits: Sequence[Commit],
    changes: Mapping[str, ChangesByParent],
    decisions: "Decisions",
    progress: Progress,
) -> dict[str, GroupDiff]:
    """By id, the diffs of those commits that changed a followed file. None of them is a merge."""
    groups = {
        commit.id: FileGroup(followed, decisions.by_commit[commit.id].is_fix)
        for commit in commits
        if (followed := scope.followed(changes[commit.id][0]))
    }
    return dict(zip(groups, reader.read(list(groups.values()), progress), strict=True))


def index_by_path(commits: Iterable[Sequence[Sequence[Change]]]) -> dict[bytes, list[int]]:
    """Make `Log.by_path` from each commit's changes from each of its parents."""
    index = defaultdict(list)
    for number, sides in enumerate(commits):
        for side in sides:
            for change in side:
                for name in names_of(change):
                    index[name].append(number)
    return {for_git(path): numbers for path, numbers in index.items()}
