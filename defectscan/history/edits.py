"""What kind of commit each one is, and which ones only repeat another."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from defectscan.change.diff.reader import GroupDiff
from defectscan.git.log import Commit
from defectscan.history.records import Edit

if TYPE_CHECKING:
    from defectscan.history.fixes.decide import Decision, Decisions

# In place of the index of an edit: for a merge, and for a commit that is not to be counted.
NO_EDIT = -1

# A commit of more source files than this is routine, such as a formatter's run or a rename.
_MOST_FILES_UNLESS_ROUTINE = 30
_BOT = re.compile(r"(?i)\[bot\]|\bbot\b|^(dependabot|renovate|pre-commit-ci|github-actions)\b")
_PICKED = re.compile(r"cherry picked from commit ([0-9a-f]{40,64})")
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{40,64})")
_REVERT = re.compile(r'Revert "(.+)"')
# What a backport adds to a subject: `[2.x]`, `Backport:` or the number of its pull request.
_TAG = re.compile(r"(?i)\[[^\]]*\]|\([^)]*#\d+\)|backport\w*|\W")
# Two commits of fewer lines may make the same change by chance, so their subjects must agree too.
_FEWEST_DISTINCTIVE_LINES = 4


class EditList(NamedTuple):
    edits: list[Edit]
    # By a commit's id, the index of its edit. Those in `.git-blame-ignore-revs` have none.
    indices: dict[str, int]


def make_edits(
    commits: Sequence[Commit],
    decisions: "Decisions",
    diffs: Mapping[str, GroupDiff],
) -> EditList:
    """`commits` come oldest first. Those that have no decision, such as merges, get no edit."""
    edits: list[Edit] = []
    indices: dict[str, int] = {}
    # By the id of a commit, or of the commit that it says it was picked from, its edit's index.
    by_id: dict[str, int] = {}
    originals = _originals(commits, diffs)
    for commit in commits:
        if not (decision := decisions.by_commit.get(commit.id)):
            continue
        diff = diffs.get(commit.id)
        if decision.is_fix and diff and diff.is_compared and not diff.lines:
            why = "it only moves code, or changes comments or layout"
            decision = replace(decision, is_fix=False, why=why)
        edit = _edit(commit, decision, diff.lines if diff else 0)
        index = by_id[originals[commit.id]] if commit.id in originals else len(edits)
        if "cherry picked" in commit.body:
            picked = _PICKED.findall(commit.body)
            index = next((by_id[id_] for id_ in picked if id_ in by_id), index)
            by_id |= dict.fromkeys(picked, index)
        index = by_id.setdefault(commit.id, index)
        if index == len(edits):
            edits.append(edit)
        elif edit.is_fix and not edits[index].is_fix:
            edits[index] = edit
        if not decision.is_ignored:
            indices[commit.id] = index
    return EditList(edits, indices)


def uncommitted_edit(time: int) -> Edit:
    commit = Commit("", (), time, "", "")
    return Edit(commit, None, False, "it is not committed", False, False, 1, 0, 0)


def bare_subject(commit: Commit) -> str:
    """The subject without what a backport adds to it."""
    return _TAG.sub("", commit.subject)


def _originals(commits: Sequence[Commit], diffs: Mapping[str, GroupDiff]) -> dict[str, str]:
    """By the id of each commit that repeats an earlier one's patch, the id of that one."""
    last: dict[object, Commit] = {}
    # By a commit's id or subject, the position in `commits` of its last revert.
    reverted: dict[str, int] = {}
    positions: dict[str, int] = {}
    repeats: dict[str, str] = {}
    landed_again: dict[str, str] = {}
    for position, commit in enumerate(commits):
        if "Revert" in commit.subject or "This reverts" in commit.body:
            names = *_REVERTED.findall(commit.body), *_REVERT.findall(commit.subject)
            reverted |= dict.fromkeys(names, position)
        if not ((diff := diffs.get(commit.id)) and diff.lines):
            continue
        patch = (
            diff.checksum,
            diff.lines,
            diff.lines < _FEWEST_DISTINCTIVE_LINES and bare_subject(commit),
        )
        if earlier := last.get(patch):
            undone = max(reverted.get(earlier.id, 0), reverted.get(earlier.subject, 0))
            (landed_again if undone > positions[earlier.id] else repeats)[commit.id] = earlier.id
        last[patch], positions[commit.id] = commit, position
    # A commit that has an equal patch among its ancestors is no cherry-pick. It makes the same
    # change elsewhere in the file, unless the first was reverted in between.
    on_top = _descendants(commits, repeats) if repeats else set()
    return landed_again | {id_: older for id_, older in repeats.items() if id_ not in on_top}


def _descendants(commits: Sequence[Commit], pairs: Mapping[str, str]) -> set[str]:
    """Those keys of `pairs` that descend from the commit that they are paired with."""
    # A commit's ancestors among the older ones of the pairs are the bits of one number. That is
    # forgotten after the commit's last child, so thousands of pairs take little time and memory.
    bits = {id_: bit for bit, id_ in enumerate(pairs.values())}
    last_child = {parent: commit.id for commit in commits for parent in commit.parents}
    ancestors: dict[str, int] = {}
    found = set()
    for commit in commits:
        own = 1 << bits[commit.id] if commit.id in bits else 0
        for parent in commit.parents:
            own |= ancestors.get(parent, 0)
            if last_child[parent] == commit.id:
                ancestors.pop(parent, None)
        ancestors[commit.id] = own
        if commit.id in pairs and own >> bits[pairs[commit.id]] & 1:
            found.add(commit.id)
    return found


def _edit(commit: Commit, decision: "Decision", lines: int) -> Edit:
    # The messages' bodies are dropped. They would fill most of a log, and nothing reads them now.
    lead = None if decision.lead is commit else Commit(*decision.lead[:5])
    commit = Commit(*commit[:5]) if commit.body else commit
    source_files, changes_a_test = decision.source_files, decision.changes_a_test
    is_routine = (
        source_files > _MOST_FILES_UNLESS_ROUTINE or decision.is_ignored or _is_bot(commit.author)
    )
    focus = 10 / (9 + max(source_files, 1))
    weight = focus * (2 if changes_a_test else 1) * (0.25 if decision.is_chore else 1)
    is_fix, why = decision.is_fix, decision.why
    weight = 0 if is_routine else weight
    return Edit(commit, lead, is_fix, why, is_routine, changes_a_test, weight, source_files, lines)


@lru_cache(maxsize=1 << 12)
def _is_bot(author: str) -> bool:
    return bool(_BOT.search(author))
