"""Finding the code that each label names: by its fingerprint, its commit, or the work tree."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.labels.columns import column_names, may_hold_functions
from defectscan.labels.evidence import Match, settle, spellings
from defectscan.labels.file import Label, LabelFile, folded
from defectscan.labels.fingerprint import read_fingerprint
from defectscan.labels.following import follow
from defectscan.labels.former import FormerDigests, name_today
from defectscan.labels.sources import read_files, tidy_path
from defectscan.metrics.names import shown_name
from defectscan.pipeline.locate import find_function
from defectscan.pipeline.project import Project
from defectscan.records import Function, Progress, SourceFile, no_progress
from defectscan.wording import counted

_MOST_WARNINGS = 20


class Matching(NamedTuple):
    matches: list[Match]
    # Why the label on each other line is not used.
    unused: dict[int, str]


def match_file(
    project: Project, file: LabelFile, files: Sequence[SourceFile], progress: Progress = no_progress
) -> Matching:
    """The labels in use, each where its code now stands among `files`. No two share a version."""
    found = match_labels(project, file.labels, progress)
    refuse_unread_names(file, found.matches)
    return settled(follow(project, found.matches, files), found.unused)


def settled(matches: Sequence[Match], unused: dict[int, str]) -> Matching:
    kept, overruled = settle(matches)
    why = {line: f"Line {winner} labels the same code." for line, winner in overruled.items()}
    return Matching(kept, dict(sorted((unused | why).items())))


def warnings_for(file: LabelFile, unused: dict[int, str]) -> list[str]:
    warnings = [f"{file.name}, line {line} is not used: {why}" for line, why in unused.items()]
    if (more := len(warnings) - _MOST_WARNINGS) > 0:
        warnings[_MOST_WARNINGS:] = [f"And {more:,} more. 'defectscan label list' shows them all."]
    if file.undecided:
        warnings.append(
            f"{file.name} has {counted(len(file.undecided), 'row')} with no label, the first on "
            f"line {file.undecided[0]}. Write 'defective' or 'clean' to use one."
        )
    return warnings


def match_labels(
    project: Project, labels: Sequence[Label], progress: Progress = no_progress
) -> Matching:
    """Every label's functions as they were judged. Labels may still conflict."""
    carried = {label: found for label in labels if (found := read_fingerprint(label))}
    # A commit, where the clone has it, also gives today's counts and the names in a file.
    sufficient = {
        label
        for label, fingerprint in carried.items()
        if not label.commit or (fingerprint.is_current and label.function)
    }
    files = read_files(project, [label for label in labels if label not in sufficient], progress)
    matches, unused, former = [], {}, FormerDigests(project)
    for label in labels:
        if label not in sufficient:
            try:
                matches.append(_match(label, files[label.commit, label.path]))
                continue
            except UserError as error:
                if label not in carried:
                    unused[label.line] = str(error).replace(label.function, name_to_show(label))
                    continue
        tidy = label._replace(path=tidy_path(project, label.path))
        matches.append(former.match(tidy, carried[label]))
    return Matching(matches, unused)


def _match(label: Label, file: SourceFile | str) -> Match:
    if isinstance(file, str):
        raise UserError(file)
    functions = functions_of(file, label.function)
    if label.function and _has_long_name(functions[0], label.function):
        # The stored name may hold a string of the source, which must reach no output.
        label = label._replace(function=spellings(file)[functions[0]])
    return Match(label._replace(path=file.path), functions)


def name_to_show(label: Label) -> str:
    """Of a label that matched no function. An older file's name may hold a string of the source."""
    return label.function and shown_name(label.function, False)[0]


def _has_long_name(function: Function, name: str) -> bool:
    """Older label files spell some closures by a longer name, which may hold a string."""
    spelled = (name, name.removesuffix(f"@{function.start_line}"))
    return any(each != function.name and function.answers_to(each) for each in spelled)


def functions_of(file: SourceFile, name: str) -> tuple[Function, ...]:
    """The function of that name, in any letter case if need be. With no name, all of them."""
    if not name:
        if functions := tuple(function for function in file.functions if not function.is_test):
            return functions
        raise UserError(f"{file.path} has no function to learn from.")
    try:
        return (find_function(file, name),)
    except UserError:
        alike = [function for function in file.functions if _has_long_name(function, name)]
        alike = alike or [each for each in file.functions if folded(each.name) == folded(name)]
        if not alike and (today := name_today(file.path, name)) not in (name, ""):
            return functions_of(file, today)
        if len(alike) != 1:
            raise
        return tuple(alike)


def refuse_unread_names(file: LabelFile, matches: Sequence[Match]) -> None:
    """A function named in a column that we do not know would pass its label to the whole file."""
    header = file.sheet.header
    names, rows = column_names(header.cells), {row.line: row for row in file.sheet.rows}
    for label, functions in matches:
        # A row that we wrote ourselves labels what it was meant to.
        if label.function or label.fingerprint or label.line not in rows:
            continue
        for place, cell in enumerate(rows[label.line].cells):
            if not cell or (place < len(names) and names[place]):
                continue
            clues = (
                may_hold_functions(header.cell(place)),
                any(_is_called(f, cell) for f in functions),
            )
            if all(clues) if "function" in names else any(clues):
                raise UserError(
                    f"{file.name}, line {label.line}: column {place + 1} names a function, and the "
                    "column 'function' does not. Put the name under 'function', or for a label of "
                    "the whole file, leave 'function' empty and give that column another title."
                )


def _is_called(function: Function, typed: str) -> bool:
    name = re.split("[(@]", folded(typed))[0].strip()
    return folded(f".{function.name}").endswith((f".{name}", f"::{name}", f"#{name}"))
