"""Mining labels from a repository's fixes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.git.objects import list_revision
from defectscan.history.dates import DAY, YEAR
from defectscan.history.edits import Edit
from defectscan.history.fixes.rule import FixRule
from defectscan.history.future import mainline_at
from defectscan.history.past import History, read_history, read_timeline
from defectscan.history.versions import Blob, both_sides, measure_blobs
from defectscan.labels.evidence import Match
from defectscan.labels.file import Label
from defectscan.labels.fingerprint import with_fingerprint
from defectscan.labels.matching import match_labels
from defectscan.labels.mining import fixed_functions, untouched_functions
from defectscan.labels.outcomes import Mined
from defectscan.labels.stored import editing_labels
from defectscan.metrics.languages import language_of
from defectscan.pipeline.project import Project, at_revision, require_repository
from defectscan.pipeline.survey import selection_of, survey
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


def mine(project: Project, most_fixes: int, progress: Progress = no_progress) -> Mined:
    """Add what the label file lacks. No row of it is changed or removed."""
    with editing_labels(project) as editor:
        if not require_repository(project, "Mining labels").find_commit("HEAD"):
            raise UserError(f"{project.root} has no commit yet, so there is no fix to mine.")
        with at_revision(project, "HEAD") as head:
            found = read_findings(head, most_fixes, progress)
        new = new_labels(project, editor.file.labels, found, progress)
        if new:
            editor.write(new)
    defective = sum(label.defective for label in new)
    return Mined(found.fixes, defective, len(new) - defective, found.days, found.notes)


def new_labels(
    project: Project, labels: Sequence[Label], found: Findings, progress: Progress
) -> list[Label]:
    """What `labels` lack of the findings, with as many clean ones as keep the classes even."""
    known = match_labels(project, labels, progress).matches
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
    repository = require_repository(project, "Mining labels")
    assert project.revision
    progress("Reading history", 0, 1)
    rule = FixRule(project.config.fix_pattern)
    history = read_history(repository, project.revision, project.tree, rule, project.cache)
    current = survey(project, progress=progress)
    fixes = [e for e in reversed(history.edits) if e.is_fix and not e.is_routine][:most_fixes]
    defective, unread = read_fixes(project, current, fixes, progress)
    notes = list(history.notes)
    if unread:
        notes.append(
            f"Fixes with a file that this clone lacks or that cannot be measured: {unread}."
        )
    span = min(_LONG_UNTOUCHED, (history.now - history.start) // 2)
    if span < _SHORTEST_UNTOUCHED:
        return Findings(len(fixes), defective, [], 0, tuple(notes))
    clean = _untouched(project, current.files, history, span, progress)
    return Findings(len(fixes), defective, clean, span // DAY, tuple(notes))


def read_fixes(
    project: Project, current: Survey, fixes: Sequence[Edit], progress: Progress = no_progress
) -> tuple[list[Match], int]:
    """The functions that the fixes changed, and how many fixes could not be read whole."""
    rules = selection_of(project)
    left_out = {omission.path for omission in current.left_out}

    def is_source(old: Blob, new: Blob) -> bool:
        return new.path not in left_out and not rules.by_name(old.path)

    changes = [[pair for pair in _changes(fix) if is_source(*pair)] for fix in fixes]
    read = measure_blobs(
        project, (b for pairs in changes for pair in pairs for b in pair), progress
    )
    files = {blob: file for blob, file in read.items() if isinstance(file, SourceFile)}
    defective, unread = [], 0
    for fix, pairs in zip(fixes, changes, strict=True):
        whole = [(files[old], files[new]) for old, new in pairs if old in files and new in files]
        unread += len(whole) < len(pairs)
        defective += fixed_functions(whole, fix.commit.parents[0])
    return defective, unread


def _changes(fix: Edit) -> Iterator[tuple[Blob, Blob]]:
    for change in fix.changes:
        language = language_of(change.old_path)
        edited = change.status in "MR" and change.old_blob != change.new_blob
        if edited and language and language.readable:
            yield both_sides(change)


def _untouched(
    project: Project, files: Sequence[SourceFile], history: History, span: int, progress: Progress
) -> list[Match]:
    assert project.repository
    then = mainline_at(read_timeline(project.repository, history.commit)[0], history.now - span)
    entries = list_revision(project.repository, then.id) if then else {}
    renames = [c for edit in history.edits for c in edit.changes if c.status == "R"]
    # Each path of that time, under the names that it was given later.
    origins = {path: path for path in entries}
    for rename in renames:
        if rename.old_path in origins:
            origins.setdefault(rename.path, origins[rename.old_path])
    blobs = [(file, Blob(p, entries[p])) for file in files if (p := origins.get(file.path))]
    old = measure_blobs(project, (blob for _, blob in blobs), progress)
    pairs = [(file, was) for file, blob in blobs if isinstance(was := old[blob], SourceFile)]
    return untouched_functions(pairs, history.commit)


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
