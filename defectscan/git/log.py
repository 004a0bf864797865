"""Commits, and the files that each one changed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defectscan.git.objects import SUBMODULE_MODE
from defectscan.git.repository import GitError, Repository, for_git, from_git

_FIELDS = ("%H", "%P", "%ct", "%an <%ae>", "%s", "%b", "")
# The limit is given, since git's plumbing obeys the user's diff.renameLimit too.
SIMILAR_RENAMES = ("-M", "-l1000")
# Finding a rename with no edit compares ids, and needs no content.
EXACT_RENAMES = ("-M100%",)


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    time: int
    author: str
    subject: str
    body: str = ""


class Change(NamedTuple):
    """One file in a diff. The status is git's letter: A, D, M, R, T or U."""

    status: str
    path: str
    old_path: str
    old_blob: str
    new_blob: str


# A commit's changes from each of its parents. A commit with no parent has one entry too.
ChangesByParent = list[tuple[Change, ...]]
# A commit's id, and its changes from one parent.
_Diff = tuple[str, tuple[Change, ...]]


def pack_changes(groups: Sequence[Sequence[Change]]) -> bytes:
    """Groups of changes as bytes. No field is empty, so two zero bytes can part the groups."""
    return for_git("\0\0".join(["\0".join(map("\0".join, changes)) for changes in groups]))


def unpack_changes(packed: bytes) -> ChangesByParent:
    groups = (iter(group.split("\0")) for group in from_git(packed).split("\0\0"))
    return [tuple(map(Change, each, each, each, each, each)) for each in groups]


def read_commits(repository: Repository, revision: str, *options: str) -> list[Commit]:
    """The commits that `revision` reaches, newest first, and never a parent before its child."""
    layout = "--format=%x00" + "%x00".join(_FIELDS)
    output = repository.run(
        "rev-list", "--date-order", "--encoding=UTF-8", layout, *options, revision, "--"
    )
    return parse_commits(output)


def parse_commits(output: bytes) -> list[Commit]:
    fields = iter(output.decode(errors="replace").split("\0")[1:])
    return [
        Commit(id_, tuple(parents.split()), _seconds(time), author, subject, body)
        # The last field is git's own header of the next commit.
        for id_, parents, time, author, subject, body, _ in zip(
            *[fields] * len(_FIELDS), strict=False
        )
    ]


def _seconds(text: str) -> int:
    """git prints nothing for a date that it cannot parse, and Python's dates end in 9999."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 12 else 0


def read_changes(
    repository: Repository, commits: Sequence[Commit], paths: Sequence[str] = ()
) -> Iterator[tuple[str, tuple[Change, ...], bool]]:
    """Each commit's id, its changes from its first parent, and whether git could see them all.

    Where a partial clone lacks the contents of a commit's files, a rename with an edit is read as
    a deletion and an addition. The reading ends at the first commit whose trees are missing too.
    """

    def diff(some: Sequence[Commit], renames: Sequence[str]) -> list[_Diff]:
        requests = "".join(" ".join([c.id, *c.parents[:1]]) + "\n" for c in some).encode()
        options = ("--stdin", "--always", "--root", "-r", "-z", "--raw", "--no-abbrev", *renames)
        try:
            return parse_diffs(repository.run("diff-tree", *options, "--", *paths, stdin=requests))
        except GitError as error:
            # git stopped at a missing object, before it printed anything of that commit.
            return parse_diffs(error.output)

    found = diff(commits, SIMILAR_RENAMES) if commits else []
    yield from ((id_, changes, True) for id_, changes in found)
    if rest := commits[len(found) :]:
        for commit, (id_, changes) in zip(rest, diff(rest, EXACT_RENAMES), strict=False):
            # Each is tried alone, so that its answer does not depend on the commits before it.
            may_hide_a_rename = {"A", "D"} <= {change.status for change in changes}
            again = diff([commit], SIMILAR_RENAMES) if may_hide_a_rename else [(id_, changes)]
            yield id_, again[0][1] if again else changes, bool(again)


def parse_diffs(output: bytes) -> list[_Diff]:
    """Read `--raw -z`. Changes before any commit's id, as from diff-index, get the id ''."""
    diffs: list[tuple[str, list[Change]]] = []
    fields = iter(from_git(output).split("\0")[:-1])
    for field in fields:
        if not field.startswith(":"):
            diffs.append((field, []))
            continue
        parts = field[1:].split(" ")
        if len(parts) != 5:
            break
        old_mode, new_mode, old_blob, new_blob, status = parts
        old_path = next(fields, "")
        path = next(fields, "") if status.startswith(("R", "C")) else old_path
        if not diffs:
            diffs.append(("", []))
        if path and SUBMODULE_MODE not in (old_mode, new_mode):
            diffs[-1][1].append(Change(status[:1], path, old_path, old_blob, new_blob))
    return [(commit, tuple(changes)) for commit, changes in diffs]


def read_merged_changes(
    repository: Repository, merges: Sequence[Commit]
) -> dict[str, ChangesByParent]:
    """For each merge and each of its parents, the files that differ from every parent's."""
    if not merges:
        return {}
    requests = "".join(" ".join([merge.id, *merge.parents]) + "\n" for merge in merges)
    options = ("--stdin", "--always", "-c", "-r", "-z", "--raw", "--no-abbrev", "--no-renames")
    try:
        output, is_whole = repository.run("diff-tree", *options, stdin=requests.encode()), True
    except GitError as error:
        output, is_whole = error.output, False
    sides = {merge.id: len(merge.parents) for merge in merges}
    found: dict[str, list[list[Change]]] = {}
    own: list[list[Change]] = []
    fields = iter(from_git(output).split("\0")[:-1])
    for field in fields:
        if field in sides:
            own = found[field] = [[] for _ in range(sides[field])]
        elif (path := next(fields, "")) and SUBMODULE_MODE not in (
            parts := field.lstrip(":").split()
        ):
            *blobs, merged, statuses = parts[len(own) + 1 :]
            for changes, blob, status in zip(own, blobs, statuses, strict=False):
                changes.append(Change(status, path, path, blob, merged))
    # In a partial clone git stops at a tree that it lacks, perhaps in the middle of a merge.
    whole = list(found) if is_whole else list(found)[:-1]
    return {merge: [tuple(changes) for changes in found[merge]] for merge in whole}
