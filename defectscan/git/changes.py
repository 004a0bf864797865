"""What is staged, what differs between two commits, and which commits touched a file."""

import os
import re
from collections.abc import Sequence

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

_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules")
# No plumbing compares two blobs, so each setting that `git diff` would obey is overruled.
# diff.relative does nothing at the root, which is where git is run.
_PLAIN_PATCH = (
    *("--no-ext-diff", "--no-textconv", "--no-color", f"-O{os.devnull}", "--text"),
    *("--diff-algorithm=myers", "--indent-heuristic", "--unified=0", "--inter-hunk-context=0"),
)
_HUNK = re.compile(rb"(?m)^@@ -[\d,]+ \+(\d+)(?:,(\d+))? @@")
_WITHOUT_AUTHOR = "--format=%x00%H%x00%P%x00%ct%x00%x00%s%x00%x00"


def list_index(repository: Repository) -> tuple[dict[str, Entry], list[str]]:
    """The staged files, and the paths that have an unresolved conflict."""
    entries, conflicts = {}, set()
    for record in from_git(repository.run("ls-files", "-z", "--stage")).split("\0")[:-1]:
        head, _, path = record.partition("\t")
        mode, blob, stage = head.split()
        if stage != "0":
            conflicts.add(path)
        elif mode != SUBMODULE_MODE:
            entries[path] = Entry(mode, blob)
    return entries, sorted(conflicts)


def read_diff(repository: Repository, before: str | None, after: str | None) -> tuple[Change, ...]:
    """From a commit, or from nothing, to a commit or to the index."""
    before = before or _empty_tree(repository)
    # A file that `git add --intent-to-add` named is not committed with what is staged.
    staged = ["--cached", "--ita-invisible-in-index", before]
    command, ends = ("diff-tree", [before, after]) if after else ("diff-index", staged)
    try:
        output = repository.run(command, *_RAW, *SIMILAR_RENAMES, *ends, "--")
    except GitError:
        # Finding a rename with an edit reads contents, which a partial clone may lack.
        output = repository.run(command, *_RAW, *EXACT_RENAMES, *ends, "--")
    return tuple(change for _, changes in parse_diffs(output) for change in changes)


def read_disk_diff(repository: Repository, before: str | None) -> tuple[Change, ...]:
    """The tracked files that may differ on disk. One that git has not hashed has zeros as id."""
    output = repository.run("diff-index", *_RAW, before or _empty_tree(repository), "--")
    return tuple(change for _, changes in parse_diffs(output) for change in changes)


def list_untracked(repository: Repository) -> list[str]:
    listed = from_git(repository.run("ls-files", "-z", "--others", "--exclude-standard"))
    # A repository within this one is listed as a folder.
    return [path for path in listed.split("\0")[:-1] if not path.endswith("/")]


def _empty_tree(repository: Repository) -> str:
    """Its id depends on the repository's hash function."""
    return repository.line("hash-object", "-t", "tree", "--stdin")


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
