"""LCOV's tracefile: a record for each file, from `SF:name` to `end_of_record`."""

import re
from collections.abc import Iterable, Iterator

from defectscan.coverage.reported import (
    DamagedReportError,
    ReportedFile,
    ReportedFunction,
    read_numbers,
)

START = re.compile(r"(?:#.*\n\s*)*(?:TN|SF):")

_NAME = re.compile(r"\nSF:(.*)")
_LINES = re.compile(r"(?:\nDA:\d{1,9},[-+.e\d]++)++")
# Since lcov 2.0 the last line may follow the first, and since 2.2 functions go by an index.
_FUNCTION = re.compile(r"\nFN:(\d{1,9}),(?:(\d{1,9}),)?(.*)")
_CALLED = re.compile(r"\nFNDA:[1-9][^,\n]*,(.*)")
_INDEXED_FUNCTION = re.compile(r"\nFNL:(\d+),(\d{1,9})(?:,(\d{1,9}))?")
_INDEXED_CALLS = re.compile(r"\nFNA:(\d+),(\d)[^,\n]*,(.*)")
_END = "\nend_of_record"


def read(pieces: Iterable[str]) -> Iterator[ReportedFile]:
    """Each piece holds whole lines, and starts with a line break."""
    unfinished: list[str] = []
    for piece in pieces:
        *ends, rest = piece.split(_END)
        for end in ends:
            yield from _record("".join([*unfinished, end]))
            unfinished = []
        unfinished.append(rest)
    if re.search(r"\n\s*(?!TN:|#)\S", "".join(unfinished)):
        raise DamagedReportError("is cut off: its last record has no 'end_of_record'")


def _record(text: str) -> Iterator[ReportedFile]:
    names = _NAME.findall(text)
    if len(names) > 1:
        raise DamagedReportError(f"is cut off: the record of {names[0]} has no 'end_of_record'")
    entry = ReportedFile(names[0].strip() if names else "")
    numbers = read_numbers("".join(_LINES.findall(text)).replace("\nDA:", ",")[1:], entry.name)
    if len(numbers) != 2 * text.count("\nDA:"):
        raise DamagedReportError(f"has a line of {entry.name} that is not 'DA:line,count'")
    if numbers and not names:
        raise DamagedReportError("has a record that names no file with 'SF:'")
    entry.lines.fromlist(numbers[::2])
    # gcov writes a negative count where threads raced, and lcov itself reads that as none.
    entry.ran.extend([count > 0 for count in numbers[1::2]])
    if "\nFN" in text:
        _add_functions(entry, text)
    if names:
        yield entry


def _add_functions(entry: ReportedFile, text: str) -> None:
    functions = _FUNCTION.findall(text)
    called = set(_CALLED.findall(text))
    places = {index: place for index, *place in _INDEXED_FUNCTION.findall(text)}
    for index, calls, name in _INDEXED_CALLS.findall(text):
        if index in places:
            functions.append((*places[index], name))
            called.update([name] if calls != "0" else [])
    for first, last, name in functions:
        # coverage.py gives both lines, and its first is that of the body.
        line, last_line = int(first), int(last) if last else None
        entry.functions.append(ReportedFunction(name, line, not last, last_line))
        (entry.called if name in called else entry.uncalled).append(line)
