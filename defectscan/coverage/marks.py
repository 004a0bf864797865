"""Laying a report's lines on the text of a file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from defectscan.coverage.reported import SCRIPT_SUFFIXES, ReportedFile

# In rising order, so that the greater of two marks is what two reports say together.
UNLISTED, MISSED, RAN = range(3)

# A block of Go spans lines on which no statement starts.
_NO_GO_STATEMENT = re.compile(r"\s*+(?:|//.*|[])}]+,?|\} else \{|func .*\{)\s*")
_IGNORE_HINT = re.compile(r"/\*\s*(?:[cv]8|node:coverage) ignore (next|start|stop)(?: (\d{1,9}))?")
# The braces that end TypeScript's types are not listed.
_UNLISTED_BRACES = 0.1

_Numbers = NDArray[np.integer[Any]]


class Marks(NamedTuple):
    """A mark for each line of a file, at its number."""

    lines: bytes
    # Whether tests called the function that starts there. Not every format says.
    calls: bytes

    def merged(self, other: "Marks") -> "Marks":
        return Marks(
            bytes(map(max, self.lines, other.lines)), bytes(map(max, self.calls, other.calls))
        )


def mark(entry: ReportedFile, text: Sequence[str]) -> Marks | None:
    """None if the entry lists a line past the end. `text` has the file's lines."""
    listed, ends = np.asarray(entry.lines), np.asarray(entry.block_ends)
    if max(listed.max(initial=0), ends.max(initial=0)) > len(text):
        return None
    did_run = np.frombuffer(entry.ran, bool)
    ran = listed[did_run]
    if entry.block_ends:
        listed, ran = _spread(listed, ends), _spread(ran, ends[did_run])
    lines = _marks(listed, ran, len(text))
    calls = _marks(np.asarray(entry.uncalled), np.asarray(entry.called), len(text))
    return Marks(bytes(lines), bytes(calls))


def without_false_lines(entry: ReportedFile, marks: Marks, text: Sequence[str]) -> Marks:
    """The marks without those that a tool gives to lines of which it knows nothing."""
    numbers: Iterable[int] = ()
    if entry.block_ends:
        numbers = compress(count(1), map(_NO_GO_STATEMENT.fullmatch, text))
    elif entry.name.endswith(SCRIPT_SUFFIXES) and lists_every_line(marks.lines, text):
        numbers = (number for number in _ignored_by_v8(text) if marks.lines[number] == RAN)
    lines = bytearray(marks.lines)
    for number in numbers:
        lines[number] = UNLISTED
    return marks._replace(lines=bytes(lines))


def _spread(firsts: _Numbers, lasts: _Numbers) -> _Numbers:
    """Every line from a first to its last: there, more blocks have started than have ended."""
    size = int(max(firsts.max(initial=0), lasts.max(initial=0))) + 2
    steps = np.bincount(firsts, minlength=size) - np.bincount(lasts + 1, minlength=size)
    return np.flatnonzero(steps.cumsum() > 0)


def _marks(listed: _Numbers, ran: _Numbers, length: int) -> bytearray:
    marks = np.zeros(length + 1, np.uint8)
    marks[listed[listed <= length]] = MISSED
    marks[ran[ran <= length]] = RAN
    # Some tools put code that they made up on line 0.
    marks[0] = UNLISTED
    return bytearray(marks.data)


def lists_every_line(marks: bytes, text: Sequence[str]) -> bool:
    """Whether it is as V8's tools write it. They list even a brace that only ends a block."""
    braces = [mark for mark, line in zip(marks[1:], text, strict=False) if line.strip() == "}"]
    return len(braces) > 1 and braces.count(UNLISTED) <= _UNLISTED_BRACES * len(braces)


def _ignored_by_v8(text: Sequence[str]) -> Iterator[int]:
    """The lines that a comment tells V8's tools to ignore. They report those as if they ran."""
    last = 0
    for number, line in enumerate(text, 1):
        if hint := "ignore" in line and _IGNORE_HINT.search(line):
            is_alone = not line[: hint.start()].strip()
            following = int(hint[2] or is_alone)
            last = {"start": len(text), "stop": number}.get(hint[1], max(last, number + following))
        if number <= last:
            yield number
