"""What the reports say of the project's files and functions."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from defectscan.coverage.marks import MISSED, RAN, UNLISTED
from defectscan.records import Function

# Lines that no test ran, with only comments and the like between them.
_UNTESTED_RUN = re.compile(b"%c(?:%c*%c)*" % (MISSED, UNLISTED, MISSED))


class FileCoverage(NamedTuple):
    """How many lines tests ran, of those that can run."""

    covered: int
    lines: int

    @property
    def share(self) -> float:
        return self.covered / self.lines


class FunctionCoverage(NamedTuple):
    """The same of a function's own lines, without those of the functions inside it."""

    covered: int
    lines: int
    # Its first line, and the marks from there on.
    start: int
    marks: bytes

    @property
    def share(self) -> float:
        return self.covered / self.lines

    @property
    def untested(self) -> tuple[tuple[int, int], ...]:
        """The first and last line of each stretch that no test ran."""
        runs = _UNTESTED_RUN.finditer(self.marks)
        return tuple((self.start + run.start(), self.start + run.end() - 1) for run in runs)


class CoveredFile(NamedTuple):
    # The mark of each line, at its number.
    marks: bytes
    functions: Mapping[Function, FunctionCoverage]


class Coverage(NamedTuple):
    """Each method gives None for what no report speaks of: that is unknown, and not untested."""

    files: Mapping[str, CoveredFile]
    notes: tuple[str, ...]

    def of_file(self, path: str) -> FileCoverage | None:
        marks = self.files[path].marks if path in self.files else b""
        covered, missed = marks.count(RAN), marks.count(MISSED)
        return FileCoverage(covered, covered + missed) if covered + missed else None

    def of_function(self, path: str, function: Function) -> FunctionCoverage | None:
        return self.files[path].functions.get(function) if path in self.files else None

    def untested_lines(self, path: str) -> frozenset[int] | None:
        if path not in self.files:
            return None
        marks = self.files[path].marks
        return frozenset(number for number, mark in enumerate(marks) if mark == MISSED)
