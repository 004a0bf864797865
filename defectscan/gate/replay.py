"""Judging past commits, to see what the gate would have blocked."""

from collections.abc import Iterator, Sequence
from functools import partial

from defectscan.errors import UserError
from defectscan.gate.judge import Judge
from defectscan.gate.opening import Gate, OpenChange, gate_of_work_tree
from defectscan.gate.range import SHALLOW_ADVICE, commit_range
from defectscan.gate.records import Replay, ReplayedCommit
from defectscan.git.log import Commit, read_changes, read_commits
from defectscan.git.repository import Repository
from defectscan.ranking.workspace import Workspace

# The files of this many commits are measured together, which keeps every core busy.
_BATCH = 25


def replay(workspace: Workspace, count: int) -> Replay:
    """The last `count` commits of the first-parent line. A merge is judged as its pull request."""
    replayed = []
    with gate_of_work_tree(workspace) as gate:
        commits, notes = _last_commits(gate.repository, count)
        for commit, change in changes_of(gate, commits):
            verdict = Judge(change).verdict(None)
            found = verdict.passed, verdict.findings, verdict.skipped, verdict.left_out
            replayed.append(ReplayedCommit(commit.id, commit.subject, *found))
            workspace.progress("Replaying", len(replayed), len(commits))
    blocked = sum(not commit.passed for commit in replayed)
    return Replay(commits=replayed, blocked=blocked, notes=notes)


def changes_of(gate: Gate, commits: Sequence[Commit]) -> Iterator[tuple[Commit, OpenChange]]:
    for start in range(0, len(commits), _BATCH):
        batch = commits[start : start + _BATCH]
        diffs = [changes for _, changes, _ in read_changes(gate.repository, batch)]
        if len(diffs) < len(batch):
            raise UserError(
                f"This partial clone lacks the files of commit {batch[len(diffs)].id[:10]}. "
                "Clone without --filter, or replay fewer commits."
            )
        tree_of = gate.workspace.tree_of
        changes = [
            OpenChange(gate, commit_range(commit), [diff], partial(tree_of, commit.id))
            for commit, diff in zip(batch, diffs, strict=True)
        ]
        gate.contents.measure_ahead(f for change in changes for f in change.files.judged.values())
        yield from zip(batch, changes, strict=True)


def _last_commits(repository: Repository, count: int) -> tuple[list[Commit], list[str]]:
    """Also gives the notes for the user."""
    head = repository.find_commit("HEAD")
    if head is None:
        raise UserError(f"{repository.root} has no commit to replay yet.")
    commits = read_commits(repository, head, "--first-parent", f"--max-count={count}")
    # The commit at which a shallow clone ends seems to add every file.
    if commits[-1].id not in repository.shallow_commits():
        return commits, []
    if len(commits) == 1:
        raise UserError(f"There is no commit to replay. {SHALLOW_ADVICE}")
    return commits[:-1], [f"History is cut short. {SHALLOW_ADVICE}"]
