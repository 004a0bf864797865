"""Versions of files that a merge threw away.

One branch edits a function while the other moves it to another file. Whoever merges them keeps
the old file without the function, and makes the edit again in the new one. git lists only the new
file as changed by the merge, and the edited version of the old one is where its lines came from.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from defectscan.git.log import Change, Commit

_LONGEST_BRANCH, _MOST_FILES = 50, 12

Sides = list[tuple[Change, ...]]


def with_discarded(commits: Sequence[Commit], changes: Mapping[str, Sides]) -> dict[str, Sides]:
    """Each merge that rewrote a file also deletes the versions that it left behind."""
    merges = [c for c in commits if len(c.parents) > 1 and any(changes.get(c.id, ()))]
    found = dict(changes)
    ends = _dead_ends([changes.get(commit.id, []) for commit in commits]) if merges else set()
    parents = {commit.id: commit.parents[0] for commit in commits if commit.parents}
    for merge in merges:
        sides = []
        for parent, side in zip(merge.parents, changes[merge.id], strict=False):
            left = {
                (change.path, change.new_blob): None
                for commit in _line_from(parent, parents)
                for own in changes.get(commit, ())
                for change in own
                if change.status != "D" and (change.path, change.new_blob) in ends
            }
            gone = [Change("D", path, path, blob, "0" * len(blob)) for path, blob in left]
            sides.append((*side, *gone[:_MOST_FILES]))
            ends -= left.keys()
        found[merge.id] = sides
    return found


def _dead_ends(oldest_first: Sequence[Sides]) -> set[tuple[str, str]]:
    """The versions that no commit builds on, where their path has more than one such."""
    ends: set[tuple[str, str]] = set()
    for change in (change for sides in oldest_first for side in sides for change in side):
        ends.discard((change.old_path, change.old_blob))
        ends.add((change.path, change.new_blob))
        if change.status == "R":
            ends.add((change.old_path, ""))
    counts = Counter(path for path, _ in ends)
    return {end for end in ends if counts[end[0]] > 1}


def _line_from(commit: str, parents: Mapping[str, str]) -> list[str]:
    line = [commit]
    while len(line) < _LONGEST_BRANCH and line[-1] in parents:
        line.append(parents[line[-1]])
    return line
