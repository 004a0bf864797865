"""What kind of commit each one is, and which ones only repeat another."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from defectscan.change.diff.steps import PackedDiff
from defectscan.discovery.conventions import TEST, kind_by_name
from defectscan.git.log import Commit
from defectscan.history.fixes.decide import Decision, FixFinder
from defectscan.history.records import Edit

# A commit of more source files than this sweeps over them, as a formatter or a rename does.
_SWEEP = 30
_BOT = re.compile(r"(?i)\[bot\]|\bbot\b|^(dependabot|renovate|pre-commit-ci|github-actions)\b")
_PICKED = re.compile(r"cherry picked from commit ([0-9a-f]{40,64})")
# What a backport adds to a subject: `[2.x]`, `Backport:` or the number of its pull request.
_TAG = re.compile(r"(?i)\[[^\]]*\]|\([^)]*#\d+\)|backport\w*|\W")
# Two smaller commits may make the same change by chance, so their subjects must agree too.
_TELLING_LINES = 4


class EditList(NamedTuple):
    edits: list[Edit]
    # The index of each commit's edit. One that `.git-blame-ignore-revs` lists has none.
    indices: dict[str, int]
    notes: tuple[str, ...]


def make_edits(
    commits: Sequence[Commit],
    paths: Mapping[str, Sequence[str]],
    diffs: Mapping[str, PackedDiff],
    finder: FixFinder,
) -> EditList:
    """`commits` come oldest first. `paths` has the changed files of each one that is no merge."""
    decisions = finder.decide(commits, paths)
    edits: list[Edit] = []
    indices: dict[str, int] = {}
    # By what a copy would have in common with them: the last such commit, and its edit.
    seen: dict[object, tuple[str, int]] = {}
    places = {commit.id: place for place, commit in enumerate(commits)}
    for commit in commits:
        if commit.id not in paths:
            continue
        decision, diff = decisions.by_commit[commit.id], diffs.get(commit.id)
        if decision.is_fix and diff and diff.changes_no_code():
            why = "it only moves code, or changes comments or layout"
            decision = decision._replace(is_fix=False, why=why)
        edit = _edit(commit, paths[commit.id], decision, diff.lines if diff else 0, finder)
        names, index = [commit.id, *_PICKED.findall(commit.body)], len(edits)
        patch = _patch_name(commit, diff)
        # The same change on top of itself is a new one, made in another place.
        if patch in seen and not _descends(commit, seen[patch][0], commits, places):
            index = seen[patch][1]
        index = next((seen[name][1] for name in names if name in seen), index)
        seen |= dict.fromkeys([*names, patch], (commit.id, index))
        if index == len(edits):
            edits.append(edit)
        elif edit.is_fix and not edits[index].is_fix:
            edits[index] = edit
        if not decision.is_ignored:
            indices[commit.id] = index
    return EditList(edits, indices, decisions.notes)


def uncommitted_edit(time: int) -> Edit:
    commit = Commit("", (), time, "", "")
    return Edit(commit, commit, False, "it is not committed", False, False, 1, 0, 0)


def _patch_name(commit: Commit, diff: PackedDiff | None) -> object:
    """What a commit has in common with a cherry-pick or a backport of it."""
    if not (diff and diff.lines):
        return commit.id
    subject = _TAG.sub("", commit.subject) if diff.lines < _TELLING_LINES else ""
    return diff.checksum, diff.lines, subject


def _descends(
    commit: Commit, older: str, commits: Sequence[Commit], places: Mapping[str, int]
) -> bool:
    """`places` has each commit's index in `commits`."""
    reached = set(commit.parents)
    for place in range(places[commit.id] - 1, places[older], -1):
        if commits[place].id in reached:
            reached.update(commits[place].parents)
    return older in reached


def _edit(
    commit: Commit, paths: Sequence[str], decision: Decision, lines: int, finder: FixFinder
) -> Edit:
    commit, lead = (Commit(*each[:5]) for each in (commit, decision.lead))
    source_files = sum(map(finder.is_source, paths))
    is_routine = source_files > _SWEEP or decision.is_ignored or bool(_BOT.search(commit.author))
    changes_a_test = any(map(_is_test, paths))
    focus = 10 / (9 + max(source_files, 1))
    weight = focus * (2 if changes_a_test else 1) * (0.25 if decision.is_chore else 1)
    is_fix, why = decision.is_fix, decision.why
    weight = 0 if is_routine else weight
    return Edit(commit, lead, is_fix, why, is_routine, changes_a_test, weight, source_files, lines)


@lru_cache(maxsize=1 << 16)
def _is_test(path: str) -> bool:
    return kind_by_name(path) == TEST
