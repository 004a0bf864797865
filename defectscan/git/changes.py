"""What is staged, what differs between two commits, and which commits touched a file."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.git.log import (
    EXACT_RENAMES,
    SIMILAR_RENAMES,
    Change,
    Commit,
    parse_commits,
    parse_diffs,
)
from defectscan.git.objects import SUBMODULE_MODE, Entry
from defectscan.git.repository import GitError, Repository, from_git
from defectscan.records import Omission

_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules")
# No plumbing compares two blobs, so each setting that `git diff` would obey is overruled.
# diff.relative does nothing at the root, which is where git is run.
_PLAIN_PATCH = (
    *("--no-ext-diff", "--no-textconv", "--no-color", f"-O{os.devnull}", "--text"),
    *("--diff-algorithm=myers", "--indent-heuristic", "--unified=0", "--inter-hunk-context=0"),
)
_HUNK = re.compile(rb"(?m)^@@ -[\d,]+ \+(\d+)(?:,(\d+))? @@")
_FILTER_SETTING = re.compile(r"filter\..+\.(clean|process|required)")
_UNLISTED = re.compile(r"(?m)^warning: could not open directory '(.*)': (.*)$")
_WITHOUT_AUTHOR = "--format=%x00%H%x00%P%x00%ct%x00%x00%s%x00%x00"


class Index(NamedTuple):
    """What git knows of the work tree."""

    entries: Mapping[str, Entry] = {}
    conflicts: Sequence[str] = ()
    # The files that git has been told to take for unchanged, or that a sparse checkout leaves out.
    unwatched: Sequence[str] = ()
    untracked: Sequence[str] = ()
    # The folders in which git could not look for untracked files.
    unlisted: Sequence[Omission] = ()


def read_index(repository: Repository, with_untracked: bool) -> Index:
    others = ("--others", "--exclude-standard") if with_untracked else ()
    listed, warnings = repository.run_with_warnings("ls-files", "-z", "-v", "--stage", *others)
    entries, conflicts, unwatched, untracked = {}, set(), [], []
    for record in from_git(listed).split("\0")[:-1]:
        if record[0] == "?":
            # A repository within this one is listed as a folder.
            untracked += [] if record.endswith("/") else [record[2:]]
            continue
        head, _, path = record.partition("\t")
        tag, mode, blob, stage = head.split()
        if stage != "0":
            conflicts.add(path)
        elif mode != SUBMODULE_MODE:
            entries[path] = Entry(mode, blob)
            unwatched += [] if tag == "H" else [path]
    unlisted = [Omission(path, why.lower()) for path, why in _UNLISTED.findall(from_git(warnings))]
    return Index(entries, sorted(conflicts), unwatched, untracked, unlisted)


def read_diff(repository: Repository, before: str | None, after: str | None) -> tuple[Change, ...]:
    """From a commit, or from nothing, to a commit or to the index."""
    before = before or repository.empty_tree()
    # A file that `git add --intent-to-add` named is not committed with what is staged.
    staged = ["--cached", "--ita-invisible-in-index", before]
    command, ends = ("diff-tree", [before, after]) if after else ("diff-index", staged)
    try:
        output = repository.run(command, *_RAW, *SIMILAR_RENAMES, *ends, "--")
    except GitError:
        # Finding a rename with an edit reads contents, which a partial clone may lack.
        output = repository.run(command, *_RAW, *EXACT_RENAMES, *ends, "--")
    return tuple(change for _, changes in parse_diffs(output) for change in changes)


def read_disk_diff(repository: Repository, before: str) -> tuple[Change, ...]:
    """The tracked files that may differ on disk. One that git has not hashed has zeros as id."""
    # git hashes a file that was saved just as the index was, and would run its filter for that.
    filters = [key for key in repository.settings if _FILTER_SETTING.fullmatch(key)]
    if odd := next((key for key in filters if "=" in key), None):
        raise UserError(f"git's setting {odd} cannot be turned off. Rename that filter.")
    off = [word for key in filters for word in ("-c", f"{key}=")]
    output = repository.run(*off, "diff-index", *_RAW, before, "--")
    return tuple(change for _, changes in parse_diffs(output) for change in changes)


def added_lines(repository: Repository, old_blob: str, new_blob: str) -> set[int]:
    """As a pull request shows them. Among repeated lines, another diff would pick others."""
    patch = repository.run("diff", *_PLAIN_PATCH, old_blob, new_blob, "--")
    return {
        line
        for start, size in _HUNK.findall(patch)
        for line in range(int(start), int(start) + int(size or 1))
    }


def merge_heads(repository: Repository) -> list[str]:
    """The other parents of the merge that is being committed, if one is."""
    path = repository.git_path("MERGE_HEAD")
    return path.read_text().split() if path.is_file() else []


def merge_bases(repository: Repository, commits: Sequence[str]) -> list[str]:
    try:
        return repository.line("merge-base", "--all", *commits).split()
    except GitError:
        return []


def is_reached(repository: Repository, commit: str, tips: Sequence[str]) -> bool:
    """Whether a commit, given by its full id, is one of the tips or an ancestor of one."""
    return commit in merge_bases(repository, [commit, *tips])


def read_touches(repository: Repository, revision: str, path: str, *options: str) -> list[Commit]:
    """The commits that touched `path`. They are not sorted, so git can stop at `--max-age`."""
    arguments = ("--encoding=UTF-8", _WITHOUT_AUTHOR, *options, revision, "--", path)
    return parse_commits(repository.run("rev-list", *arguments))


def unpushed_base(repository: Repository, commit: str, pushed: str) -> list[str] | None:
    """The last commits under `commit` that `pushed` or any remote holds. None if they hold all."""
    listed = repository.line("rev-list", "--boundary", commit, "--not", pushed, "--remotes").split()
    if not listed:
        return None
    edges = [line[1:] for line in listed if line.startswith("-")]
    return repository.line("merge-base", "--independent", *edges).split() if edges else []


def has_object(repository: Repository, name: str) -> bool:
    try:
        repository.run("cat-file", "-e", name)
    except GitError:
        return False
    return True
