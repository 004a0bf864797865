"""Judging one change, and saying why if there was nothing in it to judge."""

from defectscan.change.disk import Start
from defectscan.discovery.conventions import TEST
from defectscan.errors import UserError
from defectscan.gate.judge import Judge
from defectscan.gate.opening import OpenChange, open_change
from defectscan.gate.range import Range, Request, refuse_conflicts
from defectscan.gate.records import Verdict
from defectscan.git.changes import has_object
from defectscan.ranking.workspace import Workspace
from defectscan.wording import counted

# Fewer files than this are measured in this process, which keeps their tokens at hand.
_MANY_FILES = 24


def check(workspace: Workspace, request: Request) -> Verdict:
    with open_change(workspace, request) as change:
        return judge_change(change)


def judge_change(change: OpenChange) -> Verdict:
    gate, found, files = change.gate, change.range, change.files
    if isinstance(found, str):
        verdict = Judge(change).verdict(None)
        verdict.why_not_judged = found
        return verdict
    if len(files.judged) >= _MANY_FILES:
        gate.contents.measure_ahead(files.judged.values())
    verdict = Judge(change).verdict(None if files.is_empty else found.scope)
    if found.commit is None and len(found.parents) > 1:
        refuse_conflicts(files.with_conflict_markers())
    for file in files.failed:
        if not gate.disk.holds(file.blob) and not has_object(gate.repository, file.blob):
            raise UserError(
                f"This partial clone lacks a version of {file.path}, and defectscan fetches "
                "nothing. Clone without --filter, or let 'git diff' of the change fetch it."
            )
    if change.shown and verdict.findings:
        # Imported here, since it loads history, and a hook must start quickly.
        from defectscan.gate.trial_merge import BranchView

        verdict.on_branch = list(map(BranchView(change).finding, verdict.findings))
    if not verdict.files:
        why = _why_not_judged(change, found, verdict)
        verdict.why_not_judged = why + _unseen_on_disk(change, found)
    return verdict


def _why_not_judged(change: OpenChange, found: Range, verdict: Verdict) -> str:
    if verdict.judged is None:
        return f"no file differs in {found.scope}"
    if not verdict.skipped and {reason for _, reason in verdict.left_out} == {TEST}:
        return f"only tests are added or edited in {found.scope}"
    if verdict.skipped or verdict.left_out:
        return f"each source file in {found.scope} was left out, or could not be measured"
    language = change.gate.contents.language
    if any(language(file.old_path, file.old_blob) for file in change.diff):
        return f"source files or tests are only deleted, renamed or merged in {found.scope}"
    return f"no source file differs in {found.scope}"


def _unseen_on_disk(change: OpenChange, found: Range) -> str:
    """Whoever meant to judge what they have just typed must learn that it was not."""
    if found.on_disk:
        return ""
    gate = change.gate
    head = gate.repository.find_commit("HEAD")
    if found.commit not in (None, head):
        return ""
    diffs, parents = [gate.disk.diff(Start(head))], [head] if head else []
    on_disk = gate.sort_files(diffs, parents, lambda: gate.workspace.work_tree)
    if not (unseen := on_disk.judged.keys() - change.files.edited.keys()):
        return ""
    return f". Give --worktree to judge the {counted(len(unseen), 'changed source file')} on disk"
