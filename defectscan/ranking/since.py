"""`--since`: the functions whose code changed after a commit."""

from collections.abc import Sequence
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.git.changes import merge_bases
from defectscan.history.change import read_change
from defectscan.pipeline.project import Project, require_repository
from defectscan.records import Function, SourceFile
from defectscan.wording import MOST_NAMED, listed


class ChangedFunctions(NamedTuple):
    functions: set[tuple[str, Function]]
    notes: list[str]


def find_start(project: Project, reference: str) -> str:
    repository = require_repository(project, "--since")
    if commit := repository.find_commit(reference):
        return commit
    raise UserError(
        f"--since '{reference}' names no commit in {project.root}. "
        "Give a tag, a branch or a commit. If this clone lacks it, fetch it first."
    )


def changed_since(
    project: Project, start: str, own: Sequence[SourceFile], shown: Sequence[SourceFile]
) -> ChangedFunctions:
    """Those of the shown files. Uncommitted edits count. Moves, comments and layout do not."""
    # Code may have moved here from any of the project's own files.
    files = list({file.path: file for file in (*own, *shown)}.values())
    wanted = {file.path for file in shown}
    changed, unknown = _differing(project, start, files)
    # What only the other branch did, such as a hotfix to a release, is no change on this one.
    repository = require_repository(project, "--since")
    scanned = repository.find_commit(project.revision or "HEAD")
    forks = set(merge_bases(repository, [start, scanned])) - {start} if scanned else set()
    for fork in forks:
        changed &= _differing(project, fork, files)[0]
    changed = {(path, function) for path, function in changed if path in wanted}
    unknown = [path for path in unknown if path in wanted]
    notes = []
    if scanned in forks:
        notes.append("--since names a later commit than the one scanned. Give an earlier one.")
    if unknown:
        notes.append(
            f"The old version of {listed(unknown, MOST_NAMED)} is missing or too large to "
            "compare, so all its functions count as changed."
        )
    return ChangedFunctions(changed, notes)


def _differing(
    project: Project, base: str, files: Sequence[SourceFile]
) -> tuple[set[tuple[str, Function]], list[str]]:
    change = read_change(project, base, files)
    changed = {(each.path, each.function) for each in change.functions if each.function}
    unknown = set(change.unknown)
    changed |= {(f.path, each) for f in files if f.path in unknown for each in f.functions}
    return changed, change.unknown
