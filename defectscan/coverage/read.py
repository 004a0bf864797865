"""Reading several reports, and laying them over the project's files."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import webencodings

from defectscan.coverage import go
from defectscan.coverage.functions import covered_file, ends_early, have_moved
from defectscan.coverage.marks import Marks, mark
from defectscan.coverage.matching import Matches, PathIndex, Prefix, match, spellings
from defectscan.coverage.records import Coverage
from defectscan.coverage.reported import ReportedFile
from defectscan.coverage.reports import check_reports, read_reported
from defectscan.errors import UnmeasurableError, UserError
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.project import Project
from defectscan.records import SourceFile
from defectscan.wording import counted, listed

__all__ = ["check_reports", "read_coverage"]

_LINE_END = re.compile(r"\r\n?|\n")
_EXAMPLES = 3
# All of an absolute path but its last folder and its name.
_FAR_FOLDERS = re.compile(r"^(?:file:|\w:)?(?:[/\\].*)?[/\\](?=[^/\\]+[/\\][^/\\]+$)")


class _Report(NamedTuple):
    # What notes call it. They go into pages that are passed on, so it is never an absolute path.
    title: str
    # Every name in it. Lines are kept only of those that some file here may answer to.
    entries: Mapping[str, ReportedFile | None]
    matches: Matches


def read_coverage(
    reports: Sequence[Path], project: Project, files: Sequence[SourceFile]
) -> Coverage:
    """What the reports say of `files`. A line counts as tested if any report says so."""
    check_reports(reports)
    index = _index(project)
    wanted = {file.path: file for file in files}
    marked: dict[str, Marks] = {}
    notes: list[str] = []
    has_match = False
    for path in dict.fromkeys(reports):
        report = _read_report(path, project, index)
        has_match = has_match or bool(report.matches.paths)
        misfits = _add_marks(report, project, wanted, marked)
        notes += _notes(report, misfits)
    if not has_match:
        advice = "Give a report of this project's tests that names files by their whole path."
        raise UserError(" ".join([*notes, advice]))
    if short := sorted(path for path, marks in marked.items() if ends_early(wanted[path], marks)):
        notes.append(
            f"Coverage ends before the last function of {listed(short, _EXAMPLES)}. "
            "If code was added there since the tests ran, its lines do not fit: run them again."
        )
    if lacking := len(wanted) - len(marked):
        notes.append(f"Coverage is unknown for {lacking:,} of {counted(len(wanted), 'file')}.")
    covered = {path: covered_file(wanted[path], marks) for path, marks in marked.items()}
    return Coverage(covered, tuple(notes))


def _index(project: Project) -> PathIndex:
    """All of the tree, so that a test or a left-out file is never taken for its namesake."""
    places = [(project.root.as_posix().rstrip("/"), ""), *go.modules(project.tree)]
    known = [Prefix(f"{theirs}/", f"{ours}/" if ours else "") for theirs, ours in places]
    return PathIndex(project.tree.paths, known)


def _read_report(path: Path, project: Project, index: PathIndex) -> _Report:
    entries: dict[str, ReportedFile | None] = {}
    names: dict[str, list[str]] = {}
    folders: Counter[str] = Counter()
    for entry in read_reported(path):
        if entry.name not in entries:
            spelled = spellings(entry.name, entry.roots)
            folders.update(map(posixpath.dirname, spelled))
            entries[entry.name] = None
            if index.has_name(spelled[0]):
                entries[entry.name], names[entry.name] = entry, spelled
        elif earlier := entries[entry.name]:
            earlier.absorb(entry)
    place = ""
    with suppress(UserError):
        place = project.relative(path)
    matches = match(names, folders, index, place)
    if not matches.paths and not matches.ambiguous:
        # A container may mount the source under any name, so the roots may say nothing of it.
        matches = match({name: spellings(name) for name in names}, folders, index, place)
    return _Report(place or path.name, entries, matches)


def _add_marks(
    report: _Report, project: Project, wanted: Mapping[str, SourceFile], marked: dict[str, Marks]
) -> list[str]:
    """Adds the report's lines to `marked`, and gives the files that they do not fit."""
    misfits = set()
    for name, path in report.matches.paths.items():
        if path in wanted and (entry := report.entries[name]):
            with suppress(UnmeasurableError):
                marks = mark(entry, _lines(project, path))
                if marks and not have_moved(entry.functions, wanted[path]):
                    marked[path] = marked[path].merged(marks) if path in marked else marks
                else:
                    misfits.add(path)
    return sorted(misfits)


def _lines(project: Project, path: str) -> list[str]:
    text = webencodings.decode(project.tree.read(path, MAX_BYTES), "utf-8")[0]
    return _LINE_END.split(text) if "\r" in text else text.split("\n")


def _notes(report: _Report, misfits: Sequence[str]) -> Iterator[str]:
    paths, ambiguous = report.matches
    total = counted(len(report.entries), "file")
    placed = {*paths, *ambiguous}
    absent = [name for name in report.entries if name not in placed]
    others = f" Not found here: {_ends(absent)}." if absent else ""
    yield f"{report.title}: {len(paths):,} of its {total} matched a file of the project.{others}"
    if ambiguous:
        yield (
            f"{report.title} has {counted(len(ambiguous), 'name')} that more than one file here "
            f"could answer to, which is not guessed at: {_ends(ambiguous)}."
        )
    if misfits:
        yield (
            f"The lines of {report.title} do not fit today's code in "
            f"{counted(len(misfits), 'file')}, where they are not used: "
            f"{listed(misfits, _EXAMPLES)}. Run the tests again for a fresh report."
        )


def _ends(names: Sequence[str]) -> str:
    """A few names, without the folders of the machine that they are from."""
    return listed([_FAR_FOLDERS.sub(".../", name, count=1) for name in names], _EXAMPLES)
