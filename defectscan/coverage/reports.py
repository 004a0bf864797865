"""Opening a report: its size, its text as a stream, and which format that is in."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import webencodings

from defectscan.coverage import go, lcov, markup, other_formats
from defectscan.coverage.reported import DamagedReportError, ReportedFile
from defectscan.errors import UserError

MAX_REPORT_BYTES = 200 << 20
_PIECE_BYTES = 1 << 20
_FORMATS = "LCOV, Cobertura XML, JaCoCo XML or Go's cover profile"


def check_reports(reports: Sequence[Path]) -> None:
    """Refuse a missing or oversized report without reading it."""
    for report in reports:
        try:
            size = os.stat(report).st_size
        except OSError as error:
            raise _unreadable(report, error) from error
        if size > MAX_REPORT_BYTES:
            raise _too_large(report)


def read_reported(report: Path) -> Iterator[ReportedFile]:
    """What the report says of each file, in its own order."""
    try:
        with open(report, "rb") as stream:
            entries = _parse(_text(stream, report))
            if (first := next(entries, None)) is None:
                raise DamagedReportError("holds the lines of no file")
            yield first
            yield from entries
    except OSError as error:
        raise _unreadable(report, error) from error
    except DamagedReportError as error:
        raise UserError(f"{report} {error}. Give a whole report in {_FORMATS}.") from error


def _parse(pieces: Iterator[str]) -> Iterator[ReportedFile]:
    start = next(pieces, "").lstrip()
    pieces = chain([start], pieces)
    if advice := other_formats.advice(start):
        raise DamagedReportError(advice)
    if markup.START.match(start):
        return markup.read(pieces)
    if lcov.START.match(start):
        return lcov.read(_whole_lines(pieces))
    if go.START.match(start):
        return go.read(_whole_lines(pieces))
    raise DamagedReportError(
        "is not a coverage report that defectscan reads" if start else "is empty"
    )


def _text(stream: BinaryIO, report: Path) -> Iterator[str]:
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    return map(line_ends.decode, webencodings.iter_decode(_limited(stream, report), "utf-8")[0])


def _limited(stream: BinaryIO, report: Path) -> Iterator[bytes]:
    """A pipe has no size to check beforehand."""
    size = 0
    while piece := stream.read(_PIECE_BYTES):
        size += len(piece)
        if size > MAX_REPORT_BYTES:
            raise _too_large(report)
        yield piece


def _whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    """The same text, cut so that each piece starts with a line break and ends with a line."""
    unfinished = ["\n"]
    for piece in pieces:
        lines, line_break, rest = piece.rpartition("\n")
        if line_break:
            yield "".join([*unfinished, lines])
            unfinished = [line_break]
        unfinished.append(rest)
    yield "".join(unfinished)


def _unreadable(report: Path, error: OSError) -> UserError:
    cause = "it is a folder" if os.path.isdir(report) else str(error.strerror).lower()
    return UserError(
        f"Cannot read the coverage report {report}: {cause}. Give a file in {_FORMATS}."
    )


def _too_large(report: Path) -> UserError:
    return UserError(
        f"{report} is over the {MAX_REPORT_BYTES >> 20} MiB that a coverage report may have. "
        "Write a report for each part of the project, and give --coverage for each."
    )
