"""A repository's past up to one commit. Nothing here looks at a later one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from defectscan.cache import Cache
from defectscan.discovery.trees import Tree
from defectscan.git.log import Commit, read_commits
from defectscan.git.repository import Repository
from defectscan.history.dates import DAY, YEAR, repair_dates
from defectscan.history.edits import Edit, read_edits
from defectscan.history.fixes.ignored import ignored_commits
from defectscan.history.fixes.rule import FixRule
from defectscan.history.following import FileHistory, follow_files
from defectscan.history.memo import Memo, StoredHistory
from defectscan.wording import counted

# Older commits have decayed to almost nothing, and reading them would cost the most.
HORIZON = 8 * YEAR

# Clocks and rebases put dates out by less than this all the time, and it does no harm.
_HARMLESS_ERROR = 30 * DAY


class History(NamedTuple):
    commit: str
    # That commit's time, and the time from which the past is known.
    now: int
    start: int
    # Oldest first.
    edits: Sequence[Edit]
    files: Mapping[str, FileHistory]
    notes: tuple[str, ...]


def read_timeline(repository: Repository, commit: str) -> tuple[list[Commit], int]:
    """The commits up to `commit`, oldest first, with their dates mended, and how many were."""
    commits = read_commits(repository, commit)[::-1]
    times = repair_dates([each.time for each in commits])
    pairs = list(zip(commits, times, strict=True))
    odd = sum(abs(c.time - t) > _HARMLESS_ERROR and t > times[-1] - HORIZON for c, t in pairs)
    return [c if c.time == t else c._replace(time=t) for c, t in pairs], odd


def read_history(
    repository: Repository, commit: str, tree: Tree, rule: FixRule, cache: Cache
) -> History:
    """`tree` holds the project's files at that commit, or the work tree on top of it."""
    boundary, ignored = repository.shallow_commits(), ignored_commits(tree)
    memo = Memo(cache, repository.root, commit, rule.pattern, sorted(boundary), sorted(ignored))
    if (reading := memo.recall()) is None:
        reading = _read(repository, commit, boundary, ignored, rule, cache)
        # What a note tells of may be mended with no new commit.
        if not reading.notes:
            memo.keep(reading)
    now, start, edits, notes = reading
    return History(commit, now, start, edits, follow_files(edits)[0], notes)


def _read(
    repository: Repository,
    commit: str,
    boundary: frozenset[str],
    ignored: frozenset[str],
    rule: FixRule,
    cache: Cache,
) -> StoredHistory:
    timeline, odd_dates = read_timeline(repository, commit)
    now = timeline[-1].time
    recent = [each for each in timeline if each.time > now - HORIZON]
    # The last commit of a shallow clone seems to add every file.
    known = [each for each in recent if each.id not in boundary]
    read = read_edits(repository, known, rule, cache, ignored)
    start = max([timeline[0].time, now - HORIZON, *(c.time for c in recent if c.id in boundary)])
    notes = []
    if len(known) < len(recent):
        notes.append(
            f"History is cut short: this shallow clone has {counted(len(recent), 'commit')}. "
            "Run 'git fetch --unshallow' for a better ranking."
        )
    if read.unread:
        start = read.edits[0].commit.time if read.edits else now
        notes.append(
            "History is cut short: this partial clone lacks the files of "
            f"{counted(read.unread, 'commit')}. Clone it without --filter for a better ranking."
        )
    elif read.approximate:
        notes.append("This clone lacks some old contents, so a rename with an edit may be missed.")
    if odd_dates:
        notes.append(
            f"Commits dated out of order or in the future take the date before them: {odd_dates}."
        )
    return StoredHistory(now, start, read.edits, tuple(notes))
