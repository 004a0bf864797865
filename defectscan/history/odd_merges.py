"""Mending two kinds of merge that break the chain of a file's versions and cut off its past."""

from collections import Counter
from collections.abc import Mapping, Sequence

from defectscan.git.log import Change, ChangesByParent, Commit

_LONGEST_BRANCH, _MOST_FILES = 50, 12


def with_odd_merges_mended(
    commits: Sequence[Commit], changes: dict[str, ChangesByParent], lines_since: int
) -> dict[str, ChangesByParent]:
    """`commits` come oldest first, and `changes` has the changes of each by its id."""
    with_lines = [commit for commit in commits if commit.time >= lines_since]
    return _with_discarded_versions(with_lines, _with_copied_roots(commits, changes))


def _with_copied_roots(
    commits: Sequence[Commit], changes: dict[str, ChangesByParent]
) -> dict[str, ChangesByParent]:
    """Read a later commit that has no parent, and holds a copy of the tree, as a child of the tree.

    A pull request from a shallow clone or from an unpacked archive may bring such a commit. It
    seems to add every file, though it only changed a few.
    """
    last_root = max((at for at, commit in enumerate(commits) if not commit.parents), default=0)
    found = dict(changes)
    # The blob that each path had last, and all the versions so far.
    latest: dict[str, str] = {}
    made: set[tuple[str, str]] = set()
    for commit in commits[: last_root + 1]:
        own = [change for side in changes.get(commit.id, ()) for change in side]
        if not commit.parents:
            new = [change for change in own if (change.path, change.new_blob) not in made]
            # An unrelated project has at most a few files in common with this one, like a licence.
            if len(own) > len(new) and 2 * sum(change.path in latest for change in own) > len(own):
                own = [
                    c._replace(status="M", old_blob=latest[c.path]) if c.path in latest else c
                    for c in new
                ]
                found[commit.id] = [tuple(own)]
        for change in own:
            latest.pop(change.old_path, None)
            if change.status != "D":
                latest[change.path] = change.new_blob
            made.add((change.old_path, change.old_blob))
            made.add((change.path, change.new_blob))
    return found


def _with_discarded_versions(
    commits: Sequence[Commit], changes: Mapping[str, ChangesByParent]
) -> dict[str, ChangesByParent]:
    """Let each merge that rewrote a file also delete the versions that it threw away.

    One branch edits a function while the other moves it to another file. Whoever merges them keeps
    the old file without the function, and makes the edit again in the new one. git lists only the
    new file as changed by the merge, but its lines came from the edited version of the old one.
    """
    merges = [c for c in commits if len(c.parents) > 1 and any(changes.get(c.id, ()))]
    found = dict(changes)
    ends = _dead_ends([changes.get(commit.id, []) for commit in commits]) if merges else set()
    parents = {commit.id: commit.parents[0] for commit in commits if commit.parents}
    for merge in merges:
        sides = []
        for parent, side in zip(merge.parents, changes[merge.id], strict=False):
            left = {
                (change.path, change.new_blob): None
                for commit in _first_parents(parent, parents)
                for own in changes.get(commit, ())
                for change in own
                if change.status != "D" and (change.path, change.new_blob) in ends
            }
            gone = [Change("D", path, path, blob, "0" * len(blob)) for path, blob in left]
            sides.append((*side, *gone[:_MOST_FILES]))
            ends -= left.keys()
        found[merge.id] = sides
    return found


def _dead_ends(oldest_first: Sequence[ChangesByParent]) -> set[tuple[str, str]]:
    """The versions that no later commit changes, for the paths that have several of them."""
    ends: set[tuple[str, str]] = set()
    for change in (change for sides in oldest_first for side in sides for change in side):
        ends.discard((change.old_path, change.old_blob))
        ends.add((change.path, change.new_blob))
        if change.status == "R":
            ends.add((change.old_path, ""))
    counts = Counter(path for path, _ in ends)
    return {end for end in ends if counts[end[0]] > 1}


def _first_parents(commit: str, parents: Mapping[str, str]) -> list[str]:
    line = [commit]
    while len(line) < _LONGEST_BRANCH and line[-1] in parents:
        line.append(parents[line[-1]])
    return line
