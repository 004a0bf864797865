"""What each commit changed, and what kind of commit it is. git is asked once for each."""

import os
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from defectscan.cache import Cache
from defectscan.discovery.conventions import TEST, kind_by_name
from defectscan.git.log import Change, Commit, read_changes
from defectscan.git.repository import Repository
from defectscan.history.fixes.rule import FixRule, is_product_source
from defectscan.metrics.languages import language_of

# A commit of more source files than this sweeps over them, as a formatter or a rename does.
_SWEEP = 30
_BOT = re.compile(r"(?i)\[bot\]|\bbot\b|^(dependabot|renovate|pre-commit-ci|github-actions)\b")
_CHORE = re.compile(
    r"typo|doc|comment|lint|style|format|clean|refactor|chore|warning|typ(e|ing)|spell|bump"
    r"|version|release"
)


class Edit(NamedTuple):
    """A commit that is no merge."""

    commit: Commit
    changes: tuple[Change, ...]
    source_files: int
    is_fix: bool
    # By a bot, sweeping, or in `.git-blame-ignore-revs`: it says little about any one file.
    is_routine: bool
    changes_a_test: bool
    # How likely it is to have changed what each of its files does. An ordinary commit has 1.
    weight: float


class Edits(NamedTuple):
    edits: list[Edit]
    # In a partial clone: commits whose changes are unknown, and those read without contents.
    unread: int
    approximate: int


def read_edits(
    repository: Repository,
    commits: Sequence[Commit],
    rule: FixRule,
    cache: Cache,
    ignored: Collection[str] = (),
) -> Edits:
    """The edits among `commits`, which come oldest first, in the same order."""
    wanted = [commit for commit in commits if len(commit.parents) < 2]
    ids = {_key(commit): commit.id for commit in wanted}
    changes = {ids[key]: _unpack(known) for key, known in cache.get_all(list(ids)).items()}
    # Newest first, since git stops at the first tree that a clone lacks.
    missing = {commit.id: commit for commit in reversed(wanted) if commit.id not in changes}
    read = list(read_changes(repository, list(missing.values())))
    cache.put({_key(missing[id_]): _pack(found) for id_, found, exact in read if exact})
    changes |= {id_: found for id_, found, _ in read}
    edits = [_edit(c, changes[c.id], rule, ignored) for c in wanted if c.id in changes]
    return Edits(edits, len(wanted) - len(edits), sum(not exact for *_, exact in read))


def _edit(
    commit: Commit, changes: tuple[Change, ...], rule: FixRule, ignored: Collection[str]
) -> Edit:
    paths = [change.path for change in changes]
    source_files = sum(map(is_product_source, paths))
    if not source_files and not any(map(language_of, paths)):
        return Edit(commit, changes, 0, False, True, False, 0)
    is_ignored = commit.id in ignored
    is_fix = not is_ignored and rule.is_fix(commit, paths)
    is_routine = source_files > _SWEEP or is_ignored or bool(_BOT.search(commit.author))
    changes_a_test = any(map(_is_test, paths))
    weight = 0 if is_routine else _weight(commit.subject, source_files, changes_a_test)
    return Edit(commit, changes, source_files, is_fix, is_routine, changes_a_test, weight)


def _weight(subject: str, source_files: int, changes_a_test: bool) -> float:
    focus = 10 / (9 + max(source_files, 1))
    return focus * (2 if changes_a_test else 1) * (0.25 if _CHORE.search(subject.lower()) else 1)


@lru_cache(maxsize=1 << 16)
def _is_test(path: str) -> bool:
    return kind_by_name(path) == TEST


def _key(commit: Commit) -> str:
    # Deepening a shallow clone gives a commit its parent, and other changes with it.
    return f"changes:{commit.id}:{''.join(commit.parents)}"


def _pack(changes: Sequence[Change]) -> bytes:
    return os.fsencode("".join(field + "\0" for change in changes for field in change))


def _unpack(packed: bytes) -> tuple[Change, ...]:
    fields = iter(os.fsdecode(packed).split("\0"))
    return tuple(map(Change, fields, fields, fields, fields, fields))
