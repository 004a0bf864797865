"""Laying a report's lines on a file's text of today, if they still fit it."""

import re
from collections.abc import Sequence
from itertools import compress, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from defectscan.coverage.reported import ReportedFile

# In rising order, so that the greater of two marks is what two reports say together.
UNLISTED, MISSED, RAN = range(3)

_NO_CODE = re.compile(r"\s*+(?:$|//|#\s|/\*(?!.*\*/\s*\S))")
# A block of Go spans lines on which no statement starts.
_NO_GO_STATEMENT = re.compile(r"\s*+(?:|//.*|[])}]+,?|\} else \{|func .*\{)\s*")
# Source maps and macros put the odd line in a wrong place, also in a fresh report.
_STRAY_SHARE = 0.02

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
    """None if the entry was made of another text. `text` has the file's lines."""
    listed, ends = np.asarray(entry.lines), np.asarray(entry.block_ends)
    if max(listed.max(initial=0), ends.max(initial=0)) > len(text):
        return None
    did_run = np.frombuffer(entry.ran, bool)
    ran = listed[did_run]
    if entry.block_ends:
        listed, ran = _spread(listed, ends), _spread(ran, ends[did_run])
    lines = _marks(listed, ran, len(text))
    if not _fits(lines, text):
        return None
    if entry.block_ends:
        for number in compress(count(1), map(_NO_GO_STATEMENT.fullmatch, text)):
            lines[number] = UNLISTED
    calls = _marks(np.asarray(entry.uncalled), np.asarray(entry.called), len(text))
    return Marks(bytes(lines), bytes(calls))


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


def _fits(marks: bytearray, text: Sequence[str]) -> bool:
    """Some tools list the blank lines and comments between statements, but a run of listed lines
    starts and ends with code. Once lines are added or taken out above it, it soon does not."""
    # These count from 0, as `text` does.
    bounds = np.flatnonzero(np.diff(np.frombuffer(marks + b"\0", np.uint8) != UNLISTED))
    firsts, lasts = bounds[::2].tolist(), (bounds[1::2] - 1).tolist()
    if firsts == [0] and any(map(_NO_CODE.match, text[: lasts[0] + 1])):
        # V8's tools list every line, so they must have listed the last.
        return not any(map(str.strip, text[lasts[0] + 1 :]))
    edges = [text[line] for line in {*firsts, *lasts}]
    return len(list(filter(_NO_CODE.match, edges))) <= _STRAY_SHARE * len(edges)
