"""Mining labels from a repository's fixes."""

from collections.abc import Sequence
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.git.log import Change
from defectscan.history.dates import DAY, YEAR
from defectscan.history.edited_functions import edited_functions
from defectscan.history.reading import survey_with_history
from defectscan.history.records import Edit
from defectscan.labels.evidence import Match
from defectscan.labels.file import Label
from defectscan.labels.fingerprint import with_fingerprint
from defectscan.labels.following import follow
from defectscan.labels.matching import match_labels, refuse_unread_names
from defectscan.labels.mining import fixed_functions, untouched_functions
from defectscan.labels.outcomes import Mined
from defectscan.labels.replacing import completed
from defectscan.labels.stored import editing_labels
from defectscan.pipeline.project import Project, at_revision, require_repository, selection_of
from defectscan.records import Progress, SourceFile, Survey, no_progress

DEFAULT_FIXES = 200

# A function is taken as clean after this long untouched, or half of a shorter history.
_LONG_UNTOUCHED = 2 * YEAR
_SHORTEST_UNTOUCHED = 30 * DAY


class Findings(NamedTuple):
    """What history says, whatever the label file holds."""

    fixes: int
    # The newest fix comes first.
    defective: list[Match]
    # Every function that lay untouched for `days`, shuffled.
    clean: list[Match]
    days: int
    notes: tuple[str, ...]
    # The project's files at the commit that was mined.
    files: Sequence[SourceFile]


def mine(project: Project, most_fixes: int, progress: Progress = no_progress) -> Mined:
    """Add what the label file lacks. No label of it is changed or removed."""
    with editing_labels(project) as editor:
        if not require_repository(project, "Mining labels").find_commit("HEAD"):
            raise UserError(f"{project.root} has no commit yet, so there is no fix to mine.")
        with at_revision(project, "HEAD") as head:
            found = read_findings(head, most_fixes, progress)
        new = new_labels(project, editor.file.labels, found, progress)
        if new:
            known = match_labels(project, editor.file.labels).matches
            refuse_unread_names(editor.file, known)
            editor.write([*completed(editor.file, known), *new])
    defective = sum(label.defective for label in new)
    return Mined(found.fixes, defective, len(new) - defective, found.days, found.notes)


def new_labels(
    project: Project, labels: Sequence[Label], found: Findings, progress: Progress
) -> list[Label]:
    """What `labels` lack of the findings, with as many clean ones as keep the classes even."""
    judged = match_labels(project, labels, progress).matches
    known = [*judged, *follow(project, judged, found.files)]
    # Someone may have corrected a mined row by hand, and left its source as it was.
    written = {(label.target, label.commit) for label in labels}
    # A fix overrules a clean label that was mined before it, and nothing else does.
    firm = [match for match in known if match.label.defective or not match.label.mined]
    defective = _new(found.defective, firm, written)
    lacking = len(defective) + sum(1 if label.defective else -1 for label in labels if label.mined)
    clean = _new(found.clean, [*known, *defective], written)[: max(lacking, 0)]
    return [with_fingerprint(*match) for match in (*defective, *clean)]


def read_findings(project: Project, most_fixes: int, progress: Progress = no_progress) -> Findings:
    """`project` is at a revision, and nothing after that is read."""
    require_repository(project, "Mining labels")
    current, history = survey_with_history(project, progress)
    assert history
    fixes = [e for e in reversed(history.edits) if e.is_fix and not e.is_routine][:most_fixes]
    defective, unread = read_fixes(project, current, fixes, progress)
    notes = list(history.notes)
    if unread:
        notes.append(
            f"Fixes with a file that this clone lacks or that cannot be measured: {unread}."
        )
    span = min(_LONG_UNTOUCHED, (history.now - history.start) // 2)
    if span < _SHORTEST_UNTOUCHED:
        return Findings(len(fixes), defective, [], 0, tuple(notes), current.files)
    clean = untouched_functions(history, history.now - span)
    return Findings(len(fixes), defective, clean, span // DAY, tuple(notes), current.files)


def read_fixes(
    project: Project, current: Survey, fixes: Sequence[Edit], progress: Progress = no_progress
) -> tuple[list[Match], int]:
    """The functions that the fixes changed, and how many fixes could not be read whole."""
    rules = selection_of(project)
    left_out = {omission.path for omission in current.left_out}

    def is_source(change: Change) -> bool:
        return change.path not in left_out and not rules.by_name(change.old_path)

    commits = [fix.commit for fix in fixes if fix.commit.parents]
    found = edited_functions(project, commits, is_source, progress)
    defective = [
        match
        for commit, before in zip(commits, found, strict=True)
        for match in fixed_functions(before.functions, commit.parents[0])
    ]
    return defective, sum(not before.is_whole for before in found)


def _new(
    found: Sequence[Match], known: Sequence[Match], written: set[tuple[str, str]]
) -> list[Match]:
    """Those of `found` that label a version for the first time."""
    versions = {version for match in known for version in match.versions}
    targets = set(written)
    new = []
    for match in found:
        [version], target = match.versions, (match.label.target, match.label.commit)
        if version not in versions and target not in targets:
            new.append(match)
            versions.add(version)
            targets.add(target)
    return new
