"""Telling the agent's own work from the person's, and from what a pull or a checkout brings.

The person's work is set aside by recording the files each time that the person hands over. Other
people's commits are set aside by git's reflog, which says which commits were made here.
Work that came without its commit is left to `borrowed.py`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from defectscan.discovery.trees import StoredTree, Tree, WorkTree
from defectscan.errors import UnmeasurableError
from defectscan.git.changes import (
    is_reached,
    merge_bases,
    merge_heads,
    read_diff,
    read_disk_diff,
    read_index,
)
from defectscan.git.log import Change
from defectscan.git.objects import BlobReader, list_revision
from defectscan.git.reflog import HeadMove, count_moves, list_stashes, moves_since
from defectscan.git.repository import Repository
from defectscan.metrics.languages import language_of_file
from defectscan.metrics.limits import MAX_BYTES

# How much of the person's unfinished work is copied. A folder of libraries that git was not told
# to ignore could otherwise fill the disk.
_MOST_COPIED_BYTES = 16 << 20
_WRITES_A_COMMIT = re.compile(r"(commit|revert)\b")
_MERGES_CLEANLY = re.compile(r"(merge|pull)\b.*: Merge made by ")
_LEAVES = re.compile(r"checkout: moving from (\S+) to ")


class TurnStart(NamedTuple):
    """A work tree without the agent's work."""

    commit: str | None
    # The length of the reflog at that time.
    moves: int
    # The source files that differ from the commit. None stands for a file that is absent.
    files: dict[str, bytes | None]
    # Those that differ and could not be copied, and so are never judged.
    unread: list[str]
    # Those of `files` that hold the agent's work of earlier turns, which may be in the commit.
    carried: list[str]
    # The commits of `git stash list`, which hold unfinished work of the person's too.
    stashes: list[str]
    # The last commit of each branch, since the agent may squash a branch and then delete it.
    branches: list[str]


class LeftBranch(NamedTuple):
    """A branch on which the agent has committed, and which it has left."""

    name: str
    tip: str
    # As `brought_commits` gives them.
    brought: list[str]
    # The source files that hold its work, and none that the person had left unfinished.
    changed: dict[str, bytes | None]


def take_start(repository: Repository) -> TurnStart:
    """Take all that is on disk now for the person's."""
    commit, disk = repository.find_commit("HEAD"), WorkTree(repository.root, repository)
    stashes, branches = list_stashes(repository), repository.line("rev-parse", "--branches").split()
    start = TurnStart(commit, count_moves(repository), {}, [], [], stashes, branches)
    room = _MOST_COPIED_BYTES
    for path in _differing_source(repository, commit):
        try:
            content = start.files[path] = content_of(disk, path, min(room, MAX_BYTES))
            room -= len(content or b"")
        except UnmeasurableError:
            start.unread.append(path)
    return start


def next_start(
    repository: Repository, start: TurnStart, is_agents: Callable[[str, bytes | None], bool]
) -> TurnStart:
    """At the person's next prompt, a file stays the agent's work if it is as the agent left it."""
    new = take_start(repository)
    if brought_commits(repository, start):
        return new
    changed = changed_files(repository, start)
    kept = [path for path, content in changed.items() if is_agents(path, content)]
    with closing(BlobReader(repository)) as blobs:
        entries = list_revision(repository, start.commit) if start.commit and kept else {}
        stored = StoredTree(entries, blobs)
        for path in kept:
            if path in start.files:
                new.files[path] = start.files[path]
            elif new.commit == start.commit:
                new.files.pop(path, None)
            else:
                with suppress(UnmeasurableError):
                    new.files[path] = content_of(stored, path)
    branches = {*new.branches, *(start.branches if kept else ())}
    return new._replace(carried=kept, branches=sorted(branches))


def changed_files(
    repository: Repository, start: TurnStart, paths: Iterable[str] | None = None
) -> dict[str, bytes | None]:
    """The source files that may have changed since the start, or those of `paths`, as they are."""
    disk = WorkTree(repository.root, repository)
    unjudged = {*start.unread, *_popped_paths(repository, start)}
    changed = {}
    if paths is None:
        # A file of the person's that is as the commit has it again, as after `git stash`, is not
        # among these.
        paths = dict.fromkeys([*_differing_source(repository, start.commit), *start.carried])
    for path in paths:
        with suppress(UnmeasurableError):
            content = content_of(disk, path)
            if path not in unjudged and (path not in start.files or start.files[path] != content):
                changed[path] = content
    return changed


def brought_commits(repository: Repository, start: TurnStart) -> list[str]:
    """The newest commits under the agent's work that it did not write, other than the start's.

    Whatever one of them has already came by a pull, a merge or a checkout.
    """
    head = repository.find_commit("HEAD")
    tips = [*filter(None, [head]), *merge_heads(repository)]
    under = own_commits(moves_since(repository, start.moves) if head != start.commit else [])
    return sorted({each for tip in tips for each in under.get(tip, [tip]) if each != start.commit})


def not_brought(repository: Repository, start: TurnStart, commit: str) -> set[str]:
    """The files that a brought commit does not account for.

    They differ from it, or a merge has dropped the start's side of them, as `--theirs` does.
    """
    paths = set(_differing_source(repository, commit))
    if start.commit and is_reached(repository, start.commit, ["HEAD"]):
        for base in merge_bases(repository, [start.commit, commit]):
            paths.update(change.path for change in read_diff(repository, base, start.commit))
    return paths


def own_commits(moves: Sequence[HeadMove]) -> dict[str, set[str]]:
    """For each commit that holds some of the agent's work, the newest others under it."""
    written = {move.identity for move in moves if _WRITES_A_COMMIT.match(move.message)}
    under: dict[str, set[str]] = {}
    for move in reversed(moves):
        merges_own_work = _MERGES_CLEANLY.match(move.message) and under.keys() & move.parents
        if move.identity in written or merges_own_work:
            under[move.commit] = {each for p in move.parents for each in under.get(p, [p])}
    return under


def left_branches(repository: Repository, start: TurnStart) -> Iterator[LeftBranch]:
    moves = moves_since(repository, start.moves)
    under = own_commits(moves)
    names = {found[1] for move in moves if (found := _LEAVES.match(move.message))}
    for name in sorted(names) if under else ():
        tip = repository.find_commit(f"refs/heads/{name}") or ""
        if tip not in under or is_reached(repository, tip, ["HEAD"]):
            continue
        brought = sorted(under[tip] - {start.commit})
        diffs = (read_diff(repository, base, tip) for base in (start.commit, *brought))
        paths = set.intersection(
            *({p for c in diff for p in (c.path, c.old_path)} for diff in diffs)
        )
        paths -= {*start.files, *start.unread, *_popped_paths(repository, start)}
        changed = {}
        with closing(BlobReader(repository)) as blobs:
            tree = StoredTree(list_revision(repository, tip), blobs)
            for path in sorted(paths):
                with suppress(UnmeasurableError):
                    if not tree.has(path) or _is_source(tree, path):
                        changed[path] = content_of(tree, path)
        yield LeftBranch(name, tip, brought, changed)


def _differing_source(repository: Repository, commit: str | None) -> list[str]:
    """The source files that git does not know to be as the commit has them."""
    disk = WorkTree(repository.root, repository)
    index = read_index(repository, with_untracked=True)
    paths = [each.path for each in read_disk_diff(repository, commit or repository.empty_tree())]
    paths += [*filter(disk.has, index.unwatched), *index.untracked]
    return [path for path in dict.fromkeys(paths) if _is_source(disk, path)]


def stashed_changes(repository: Repository, stash: str) -> Iterator[Change]:
    yield from read_diff(repository, f"{stash}^", stash)
    # A stash keeps untracked files in its third parent.
    if untracked := repository.find_commit(f"{stash}^3"):
        yield from read_diff(repository, None, untracked)


def _popped_paths(repository: Repository, start: TurnStart) -> Iterator[str]:
    """The files of the person's stashes that are gone. Their work is mixed with the agent's now."""
    left = list_stashes(repository) if start.stashes else []
    for stash in set(start.stashes).difference(left):
        yield from (change.path for change in stashed_changes(repository, stash))


def _is_source(disk: Tree, path: str) -> bool:
    try:
        language = language_of_file(path, lambda: disk.read(path, MAX_BYTES))
    except UnmeasurableError:
        return False
    return language is not None and language.readable and not disk.is_link(path)


def content_of(tree: Tree, path: str, limit: int = MAX_BYTES) -> bytes | None:
    return tree.read(path, limit) if tree.has(path) else None
