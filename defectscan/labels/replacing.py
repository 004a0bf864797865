"""Storing a new label in place of those that judged the same code."""

import re
from collections.abc import Iterator, Sequence

from defectscan.labels.evidence import Match
from defectscan.labels.file import Label, LabelFile, is_storable
from defectscan.labels.fingerprint import read_fingerprint, with_fingerprint
from defectscan.labels.following import follow
from defectscan.labels.matching import match_labels, refuse_unread_names
from defectscan.labels.outcomes import Added
from defectscan.labels.stored import editing_labels
from defectscan.pipeline.project import Project
from defectscan.records import SourceFile

_COMMIT_ID = re.compile(r"[0-9a-f]{7,64}")


def put_label(project: Project, match: Match, source: SourceFile) -> Added:
    """`source` holds the code. A label of another version of it stays."""
    new = with_fingerprint(*match)
    with editing_labels(project) as editor:
        known = match_labels(project, editor.file.labels).matches
        refuse_unread_names(editor.file, known)
        followed = follow(project, known, [source])
        old = [
            then.label for then, now in zip(known, followed, strict=True) if _is_same(now, match)
        ]
        lines = [label.line for label in old]
        others = [each for each in completed(editor.file, known) if each.line not in lines]
        editor.write([*others, new._replace(line=lines[0] if old else 0)], drop=lines[1:])
    return Added(new, tuple(old))


def completed(file: LabelFile, matches: Sequence[Match]) -> Iterator[Label]:
    """The pinned labels that lack a fingerprint, each with one. They then outlive their commit."""
    written = {label.line: label for label in file.labels}
    for match in matches:
        label = written[match.label.line]
        # A row that names a branch means whatever that holds when it is read.
        if _COMMIT_ID.fullmatch(label.commit) and not read_fingerprint(label):
            named = match.label._replace(function=_name(match))
            if is_storable(named):
                yield with_fingerprint(named, match.functions)


def _name(match: Match) -> str:
    """A fingerprint takes its function's name from the row, so the row must spell it in full."""
    typed, name = match.label.function, match.functions[0].name
    return typed if not typed or typed.startswith(f"{name}@") else name


def _is_same(old: Match, new: Match) -> bool:
    """A copy in another file keeps a label that agrees, and cannot keep one that contradicts."""
    if bool(old.label.function) != bool(new.label.function):
        return False
    if old.label.path != new.label.path and old.label.defective == new.label.defective:
        return False
    return _code(old) == _code(new)


def _code(match: Match) -> list[tuple[str, int, int]]:
    is_named = bool(match.label.function)
    return sorted(
        (f.name if is_named else "", f.digest, f.decorators or 0) for f in match.functions
    )
