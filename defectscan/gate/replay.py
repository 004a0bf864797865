"""Judging past commits, to see what the gate would have blocked."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from defectscan.errors import UserError
from defectscan.gate.changed_files import ChangedFiles
from defectscan.gate.gate import Gate
from defectscan.gate.opening import gate_of_work_tree, require_repository
from defectscan.gate.records import Replay, Replayed
from defectscan.git.log import Commit, read_changes, read_commits
from defectscan.pipeline.project import DEFAULTS, Options
from defectscan.records import Progress, no_progress

# The files of this many commits are measured together, which keeps every core busy.
_BATCH = 25


def replay(
    folder: Path, count: int, options: Options = DEFAULTS, progress: Progress = no_progress
) -> Replay:
    """The last `count` commits of the first-parent line. A merge is judged as its pull request."""
    repository = require_repository(folder)
    head = repository.find_commit("HEAD")
    if head is None:
        raise UserError(f"{repository.root} has no commit to replay yet.")
    commits = read_commits(repository, head, "--first-parent", f"--max-count={count}")
    notes = []
    # The commit at which a shallow clone ends seems to add every file.
    if commits[-1].id in repository.shallow_commits():
        commits.pop()
        notes.append(
            "This clone is shallow, so its history is cut short. "
            "Run 'git fetch --unshallow', or give actions/checkout 'fetch-depth: 0'."
        )
    if not commits:
        raise UserError(f"There is no commit to replay. {notes[0]}")
    replayed = []
    with gate_of_work_tree(repository, options) as gate:
        for commit, files in changes_of(gate, commits):
            verdict = gate.verdict(files, commit.parents[:1], f"commit {commit.id[:10]}")
            replayed.append(Replayed(commit.id, commit.subject, verdict))
            progress("Replaying", len(replayed), len(commits))
    return Replay(tuple(replayed), tuple(notes))


def changes_of(gate: Gate, commits: Sequence[Commit]) -> Iterator[tuple[Commit, ChangedFiles]]:
    for start in range(0, len(commits), _BATCH):
        batch = commits[start : start + _BATCH]
        found = [
            gate.sort([changes], commit.parents, partial(gate.stored, commit.id))
            for commit, (_, changes, _) in zip(
                batch, read_changes(gate.repository, batch), strict=False
            )
        ]
        if len(found) < len(batch):
            raise UserError(
                f"This partial clone lacks the files of commit {batch[len(found)].id[:10]}. "
                "Clone without --filter, or replay fewer commits."
            )
        gate.sources.measure_ahead(source for files in found for source in files.judged.values())
        yield from zip(batch, found, strict=True)
