"""Adding, listing and removing a project's labels."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from defectscan.errors import UserError
from defectscan.labels.evidence import Match, spellings
from defectscan.labels.file import Label, folded
from defectscan.labels.following import follow
from defectscan.labels.matching import (
    functions_of,
    match_labels,
    name_to_show,
    refuse_unread_names,
    settled,
    warnings_for,
)
from defectscan.labels.outcomes import Added, Listing
from defectscan.labels.replacing import put_label
from defectscan.labels.sources import tidy_path
from defectscan.labels.stored import editing_labels, project_labels
from defectscan.pipeline.locate import measure_named, split_target
from defectscan.pipeline.project import Project, at_revision, open_project
from defectscan.pipeline.survey import survey
from defectscan.records import Progress, SourceFile
from defectscan.storage import PROJECT_FOLDER


@contextmanager
def project_of(target: str) -> Iterator[Project]:
    """The project of `PATH[:FUNCTION]`. The file itself may be gone."""
    path = Path(os.path.abspath(split_target(target)[0]))
    with open_project(next(filter(os.path.exists, (path, *path.parents)))) as project:
        is_marked = project.repository or (project.root / PROJECT_FOLDER).exists()
        if is_marked or not path.is_relative_to(Path.cwd()):
            yield project
            return
    # With nothing to mark the root, it is where `train` and `scan` will be run.
    with open_project() as project:
        yield project


def add_label(project: Project, target: str, defective: bool, revision: str | None) -> Added:
    """Label `PATH[:FUNCTION]` as it is in that revision, or in the work tree."""
    if revision is None:
        return label_function(project, *_locate(project, target), defective)
    with at_revision(project, revision) as past:
        file, name = _locate(past, target)
        match = _describe(past, file, name, defective)
    return put_label(project, match, file)


def label_function(project: Project, file: SourceFile, name: str, defective: bool) -> Added:
    """Label code of the work tree. It is pinned to HEAD if HEAD has the same code."""
    match = _describe(project, file, name, defective)
    if project.repository and project.repository.find_commit("HEAD"):
        with suppress(UserError), at_revision(project, "HEAD") as head:
            committed = measure_named(head, project.root / file.path)
            # The function may have stood on another line.
            digests = [function.digest for function in match.functions]
            same = [text for f, text in spellings(committed).items() if [f.digest] == digests]
            for old_name in same if name else [""]:
                pinned = _describe(head, committed, old_name, defective)
                if pinned.versions == match.versions:
                    match = pinned
                    break
    return put_label(project, match, file)


def list_labels(project: Project, progress: Progress) -> Listing:
    file = project_labels(project)
    files = survey(project, progress).files if file.labels else ()
    judged = match_labels(project, file.labels, progress)
    refuse_unread_names(file, judged.matches)
    followed = follow(project, judged.matches, files)
    unused = settled(followed, judged.unused).unused
    names = {match.label.line: match.label.function for match in judged.matches}
    labels = [
        each._replace(function=names.get(each.line, name_to_show(each))) for each in file.labels
    ]
    paths = {label.line: tidy_path(project, label.path) for label in labels}
    moved = {
        now.label.line: now.label.target
        for then, now in zip(judged.matches, followed, strict=True)
        if now.label.target != then.label.target or now.label.path != paths[now.label.line]
    }
    changed = {
        now.label.line
        for then, now in zip(judged.matches, followed, strict=True)
        if now is then and now.label.function and not now.label.mined
    }
    return Listing(labels, unused, moved, changed, warnings_for(file, {}))


def remove_labels(project: Project, target: str | None, mined: bool) -> list[Label]:
    """Remove the labels of a function, or of a file and its functions, or all that were mined."""
    with editing_labels(project) as editor:
        file = editor.file
        labels = [label for label in file.labels if label.mined or not mined]
        chosen = labels if target is None else _labels_here_or_moved(project, labels, target)
        if not chosen:
            kind = "mined label" if mined else "label"
            raise UserError(
                f"{file.name} has no {kind}{f' of {target}' if target else ''}. "
                "'defectscan label list' shows what it has."
            )
        editor.write(drop={label.line for label in chosen})
    return chosen


def _locate(project: Project, target: str) -> tuple[SourceFile, str]:
    path, name = split_target(target, lambda typed: _has(project, typed))
    return measure_named(project, path), name or ""


def _has(project: Project, typed: str) -> bool:
    try:
        return project.tree.has(project.relative(Path(typed)))
    except UserError:
        return False


def _describe(project: Project, file: SourceFile, name: str, defective: bool) -> Match:
    functions = functions_of(file, name)
    name = name and spellings(file)[functions[0]]
    if functions_of(file, name) != functions:
        raise UserError(f"{file.path}: {name} shares its name and its line. Give it its own line.")
    return Match(Label(file.path, name, defective, project.revision or ""), functions)


def _labels_here_or_moved(project: Project, labels: Sequence[Label], target: str) -> list[Label]:
    """Those that were given under this name, and those whose code has come to stand there."""
    files = []
    with suppress(UserError):
        files.append(_locate(project, target)[0])
    followed = follow(project, match_labels(project, labels).matches, files) if files else []
    renamed = {match.label.line: match.label for match in followed}
    as_now = [renamed.get(label.line, label) for label in labels]
    return _labels_of(project, as_now, target) or _labels_of(project, labels, target)


def _in_file(project: Project, labels: Sequence[Label], path: str) -> list[Label]:
    """The labels that spell this path, or failing those, that do so in another letter case."""
    tidy = {label: tidy_path(project, label.path) for label in labels}
    exact = [label for label in labels if path in (label.path, tidy[label])]
    return exact or [label for label in labels if folded(tidy[label]) == folded(path)]


def _labels_of(project: Project, labels: Sequence[Label], target: str) -> list[Label]:
    """The code need not exist any more, so the labels' own words decide where they can."""

    def in_file(typed: str) -> list[Label]:
        return _in_file(project, labels, project.relative(Path(typed)))

    path, name = split_target(target, lambda typed: bool(in_file(typed)))
    candidates = in_file(str(path))
    if not name:
        # Whoever labelled the file as a whole means that label, and not its functions' too.
        return [label for label in candidates if not label.function] or candidates
    if exact := [label for label in candidates if label.function == name]:
        return exact
    ending = re.compile(rf"(^|[.:#]){re.escape(folded(name))}(@[0-9]+)?$")
    close = [label for label in candidates if ending.search(folded(label.function))]
    if len(names := sorted({label.function for label in close})) > 1:
        raise UserError(f"Several labels of {path} fit '{name}'. Pick one of: {', '.join(names)}.")
    return close
