"""Reading several reports, and laying them over the project's files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import webencodings

from defectscan.coverage import freshness
from defectscan.coverage.functions import covered_file
from defectscan.coverage.marks import Marks, mark, without_false_lines
from defectscan.coverage.placing import PlacedReport, index_paths, place_report
from defectscan.coverage.records import Coverage, CoveredFile
from defectscan.coverage.reported import ReportedFile
from defectscan.coverage.reports import check_reports
from defectscan.coverage.statements import read_statements
from defectscan.errors import UnmeasurableError, UserError
from defectscan.git.objects import BlobReader
from defectscan.metrics.languages import language_of_file
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.project import Project
from defectscan.records import SourceFile
from defectscan.wording import counted, listed

__all__ = ["check_reports", "read_coverage"]

_LINE_END = re.compile(r"\r\n?|\n")
_EXAMPLES = 3
# All of an absolute path but its last folder and its name.
_FAR_FOLDERS = re.compile(r"^(?:file:|\w:)?(?:[/\\].*)?[/\\](?=[^/\\]+[/\\][^/\\]+$)")


class _Reading(NamedTuple):
    """One report, and what became of it."""

    report: PlacedReport
    # For each file that was edited since the tests ran, its blob of that time.
    older: Mapping[str, str]
    # The files that its lines do not fit, and those that were edited without moving a line.
    misfits: list[str]
    edited: list[str]


def read_coverage(
    reports: Sequence[Path],
    project: Project,
    files: Sequence[SourceFile],
    by_statement: bool = False,
) -> Coverage:
    """What the reports say of `files`. A line counts as tested if any report says so.

    `by_statement` also finds the lines that continue a statement, for `Coverage.of_lines`. It lexes
    each file, and so is for the few files of a change.
    """
    check_reports(reports)
    index = index_paths(project)
    readings = []
    for path in dict.fromkeys(reports):
        report = place_report(path, project, index)
        paths = [file.path for file in files if file.path in report.entries]
        time = (paths and report.entries[paths[-1]][0].time) or path.stat().st_mtime
        readings.append(_Reading(report, freshness.versions_before(project, paths, time), [], []))
    if not any(reading.report.entries for reading in readings):
        advice = "Give a report of this project's tests that names files by their whole path."
        raise UserError(" ".join([*(n for each in readings for n in _notes(each)), advice]))
    covered: dict[str, CoveredFile] = {}
    short = []
    with ExitStack() as stack:
        repository = project.repository
        blobs = stack.enter_context(closing(BlobReader(repository))) if repository else None
        for file in files:
            with suppress(UnmeasurableError):
                if found := _cover(file, readings, project, blobs, by_statement):
                    covered[file.path] = found
                    short += [file.path] * freshness.ends_early(file, found.marks)
    notes = [note for reading in readings for note in _notes(reading)]
    if short:
        notes.append(
            f"Coverage ends before the last function of {listed(sorted(short), _EXAMPLES)}. "
            "If code was added there since the tests ran, its lines do not fit: run them again."
        )
    if lacking := len(files) - len(covered):
        notes.append(f"Coverage is unknown for {lacking:,} of {counted(len(files), 'file')}.")
    return Coverage(covered, tuple(notes))


def _cover(
    file: SourceFile,
    readings: Sequence[_Reading],
    project: Project,
    blobs: BlobReader | None,
    by_statement: bool,
) -> CoveredFile | None:
    readings = [reading for reading in readings if file.path in reading.report.entries]
    if not readings:
        return None
    data = project.tree.read(file.path, MAX_BYTES)
    text = _lines(data)
    fitting: list[Marks] = []
    for reading in readings:
        old = text
        if blobs and file.path in reading.older:
            with suppress(UnmeasurableError):
                old = _lines(blobs.read(reading.older[file.path], MAX_BYTES))
        entries = reading.report.entries[file.path]
        found = [marks for entry in entries if (marks := _marks(entry, file, text, old))]
        if len(found) < len(entries):
            reading.misfits.append(file.path)
        elif old != text:
            reading.edited.append(file.path)
        fitting += found
    if not fitting:
        return None
    covered = covered_file(file, reduce(Marks.merged, fitting), text)
    if by_statement and (language := language_of_file(file.path, lambda: data)):
        # Imported here, since a scan that finds everything in the cache needs no parser.
        from defectscan.metrics.measure import measure_in_detail

        return covered._replace(statements=read_statements(measure_in_detail(data, language).lexed))
    return covered


def _marks(entry: ReportedFile, file: SourceFile, text: list[str], old: list[str]) -> Marks | None:
    """None if the entry was made of another text. `old` is the text when the tests ran."""
    marks = mark(entry, text)
    if marks is None or not freshness.fits(entry, marks, text, file):
        return None
    # The tests may have run on edits that were not committed. Then `old` does not fit either.
    then = mark(entry, old) if old is not text else None
    if then and freshness.lines_fit(then, old) and freshness.has_shifted(old, text, then):
        return None
    return without_false_lines(entry, marks, text)


def _lines(data: bytes) -> list[str]:
    text = webencodings.decode(data, "utf-8")[0]
    return _LINE_END.split(text) if "\r" in text else text.split("\n")


def _notes(reading: _Reading) -> Iterator[str]:
    title, entries, absent, ambiguous = reading.report
    matched = sum(map(len, entries.values()))
    total = counted(matched + len(absent) + len(ambiguous), "file")
    others = f" Not found here: {_ends(absent)}." if absent else ""
    yield f"{title}: {matched:,} of its {total} matched a file of the project.{others}"
    if ambiguous:
        yield (
            f"{title} has {counted(len(ambiguous), 'name')} that could stand for more than one "
            f"file, which is not guessed at: {_ends(ambiguous)}."
        )
    if misfits := sorted(reading.misfits):
        yield (
            f"The lines of {title} do not fit today's code in "
            f"{counted(len(misfits), 'file')}, where they are not used: "
            f"{listed(misfits, _EXAMPLES)}. Run the tests again for a fresh report."
        )
    if edited := sorted(reading.edited):
        yield f"{title} is older than the last edit of {listed(edited, _EXAMPLES)}."


def _ends(names: Sequence[str]) -> str:
    """A few names, without the folders of the machine that they are from."""
    return listed([_FAR_FOLDERS.sub(".../", name, count=1) for name in names], _EXAMPLES)
