"""Judging one change."""

from functools import partial
from pathlib import Path

from defectscan.discovery.conventions import TEST
from defectscan.discovery.trees import WorkTree
from defectscan.errors import UserError
from defectscan.gate.changed_files import ChangedFiles
from defectscan.gate.gate import Gate
from defectscan.gate.opening import OpenChange, open_change
from defectscan.gate.range import Range, Request, refuse_conflicts
from defectscan.gate.records import Verdict
from defectscan.git.changes import has_object
from defectscan.pipeline.project import DEFAULTS, Options
from defectscan.wording import counted

# Fewer files than this are measured in this process, which keeps their tokens at hand.
_MANY_FILES = 24


def check(folder: Path, request: Request, options: Options = DEFAULTS) -> Verdict:
    with open_change(folder, request, options) as change:
        return judge_change(change)


def judge_change(change: OpenChange) -> Verdict:
    gate, found, files = change.gate, change.range, change.files
    if isinstance(found, str):
        return gate.verdict(files, (), None)._replace(why_not_judged=found)
    if len(files.judged) >= _MANY_FILES:
        gate.sources.measure_ahead(files.judged.values())
    verdict = gate.verdict(files, found.parents, None if files.is_empty else found.scope)
    if found.commit is None and len(found.parents) > 1:
        refuse_conflicts(files.with_conflict_markers())
    for source in files.failed:
        if not gate.disk.holds(source.blob) and not has_object(gate.repository, source.blob):
            raise UserError(
                f"This partial clone lacks a version of {source.path}, and defectscan fetches "
                "nothing. Clone without --filter, or let 'git diff' of the change fetch it."
            )
    if verdict.files:
        return verdict
    why = _why_not_judged(change, found, verdict) + _unseen_on_disk(gate, found, files)
    return verdict._replace(why_not_judged=why)


def _why_not_judged(change: OpenChange, found: Range, verdict: Verdict) -> str:
    if verdict.scope is None:
        return f"no file differs in {found.scope}"
    if not verdict.skipped and {reason for _, reason in verdict.left_out} == {TEST}:
        return f"only tests are added or edited in {found.scope}"
    if verdict.skipped or verdict.left_out:
        return f"each source file in {found.scope} was left out, or could not be measured"
    language = change.gate.sources.language
    if any(language(file.old_path, file.old_blob) for file in change.diff):
        return f"source files or tests are only deleted, renamed or merged in {found.scope}"
    return f"no source file differs in {found.scope}"


def _unseen_on_disk(gate: Gate, found: Range, files: ChangedFiles) -> str:
    """Whoever meant to judge what they have just typed must learn that it was not."""
    head = gate.repository.find_commit("HEAD")
    if found.on_disk or found.commit not in (None, head):
        return ""
    on_disk = partial(WorkTree, gate.repository.root, gate.repository)
    unseen = (
        gate.sort([gate.disk.diff(head)], [head] if head else [], on_disk).judged.keys()
        - files.judged.keys()
    )
    if not unseen:
        return ""
    return f". Give --worktree to judge the {counted(len(unseen), 'changed source file')} on disk"
