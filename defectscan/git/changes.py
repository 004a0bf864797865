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
from defectscan.git.repository import GitError, Repository

_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules")
# No plumbing compares two blobs, so each setting that `git diff` would obey is overruled.
_PLAIN_PATCH = (
    *("--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", f"-O{os.devnull}", "--text"),
    *("--diff-algorithm=myers", "--indent-heuristic", "--unified=0", "--inter-hunk-context=0"),
)
_HUNK = re.compile(rb"(?m)^@@ -[\d,]+ \+(\d+)(?:,(\d+))? @@")
_WITHOUT_AUTHOR = "--format=%x00%H%x00%P%x00%ct%x00%x00%s%x00%x00"


def list_index(repository: Repository) -> tuple[dict[str, Entry], list[str]]:
    """The staged files, and the paths that have an unresolved conflict."""
    entries, conflicts = {}, set()
    for record in os.fsdecode(repository.run("ls-files", "-z", "--stage")).split("\0")[:-1]:
        head, _, path = record.partition("\t")
        mode, blob, stage = head.split()
        if stage != "0":
            conflicts.add(path)
        elif mode != SUBMODULE_MODE:
            entries[path] = Entry(mode, blob)
    return entries, sorted(conflicts)


def read_diff(repository: Repository, before: str | None, after: str | None) -> tuple[Change, ...]:
    """From a commit, or from nothing, to a commit or to the index."""
    # The id of the empty tree depends on the repository's hash function.
    before = before or repository.line("hash-object", "-t", "tree", "--stdin")
    command, ends = (
        ("diff-tree", [before, after]) if after else ("diff-index", ["--cached", before])
    )
    try:
        output = repository.run(command, *_RAW, *SIMILAR_RENAMES, *ends, "--")
    except GitError:
        # Finding a rename with an edit reads contents, which a partial clone may lack.
        output = repository.run(command, *_RAW, *EXACT_RENAMES, *ends, "--")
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


def merge_base(repository: Repository, commits: Sequence[str]) -> str | None:
    try:
        return repository.line("merge-base", *commits)
    except GitError:
        return None


def read_touches(repository: Repository, revision: str, path: str, *options: str) -> list[Commit]:
    """The commits that touched `path`. They are not sorted, so git can stop at `--max-age`."""
    arguments = ("--encoding=UTF-8", _WITHOUT_AUTHOR, *options, revision, "--", path)
    return parse_commits(repository.run("rev-list", *arguments))


def already_pushed(repository: Repository, commit: str, start: str, remote: str) -> list[str]:
    """The last commits under `commit` that `start` or a branch of the remote already holds."""
    listed = repository.line(
        "rev-list", "--boundary", commit, "--not", start, f"--remotes={remote}"
    )
    edges = [line[1:] for line in listed.split() if line.startswith("-")]
    return repository.line("merge-base", "--independent", *edges).split() if edges else []


def has_object(repository: Repository, name: str) -> bool:
    try:
        repository.run("cat-file", "-e", name)
    except GitError:
        return False
    return True
