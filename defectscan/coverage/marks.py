"""Laying a report's lines on a file's text of today, if they still fit it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from defectscan.coverage.listing import Listing

# In rising order, so that the greater of two marks is what two reports say together.
UNLISTED, MISSED, RAN = range(3)

_LISTED_RUN = re.compile(rb"[^\0]+")
_NO_CODE = re.compile(r"\s*(?:$|//|#\s|/\*(?!.*\*/\s*\S))")
# A block of Go spans lines on which no statement starts.
_NO_GO_STATEMENT = re.compile(r"\s*(?:|//.*|[])}]+,?|\} else \{|func .*\{)\s*")
# Source maps and macros put the odd line in a wrong place, also in a fresh report.
_STRAY_SHARE = 0.02


class Marks(NamedTuple):
    """A mark for each line of a file, at its number."""

    lines: bytes
    # Whether tests called the function that starts there. Not every format says.
    calls: bytes

    def merged(self, other: "Marks") -> "Marks":
        return Marks(
            bytes(map(max, self.lines, other.lines)), bytes(map(max, self.calls, other.calls))
        )


def mark(listing: Listing, text: Sequence[str]) -> Marks | None:
    """None if the listing was made of another text. `text` has the file's lines."""
    if max(max(listing.ran, default=0), max(listing.missed, default=0)) > len(text):
        return None
    spread = _spread if listing.has_blocks else iter
    lines = _marks(spread(listing.missed), spread(listing.ran), len(text))
    if not _fits(lines, text):
        return None
    if listing.has_blocks:
        for number, line in enumerate(text, 1):
            if lines[number] and _NO_GO_STATEMENT.fullmatch(line):
                lines[number] = UNLISTED
    return Marks(bytes(lines), bytes(_marks(listing.uncalled, listing.called, len(text))))


def _spread(ends: Sequence[int]) -> Iterable[int]:
    blocks = set(zip(ends[::2], ends[1::2], strict=True))
    return (line for first, last in blocks for line in range(first, last + 1))


def _marks(missed: Iterable[int], ran: Iterable[int], length: int) -> bytearray:
    marks = bytearray(length + 1)
    for value, numbers in ((MISSED, missed), (RAN, ran)):
        for number in numbers:
            if 0 < number <= length:
                marks[number] = value
    return marks


def _fits(marks: bytearray, text: Sequence[str]) -> bool:
    """Some tools list the blank lines and comments between statements, but a run of listed lines
    starts and ends with code. Once lines are added or taken out above it, it soon does not."""
    runs = [run.span() for run in _LISTED_RUN.finditer(marks)]
    if len(runs) == 1 and runs[0][0] == 1 and _lists_every_line(runs[0][1] - 1, text):
        return not any(line.strip() for line in text[runs[0][1] - 1 :])
    edges = {line for start, end in runs for line in (start, end - 1)}
    stray = sum(1 for line in edges if _NO_CODE.match(text[line - 1]))
    return stray <= _STRAY_SHARE * len(edges)


def _lists_every_line(count: int, text: Sequence[str]) -> bool:
    """V8's tools do, so their count of lines must be the file's."""
    return any(_NO_CODE.match(line) for line in text[:count])
