"""What the reports say of the project's files and functions."""

from collections.abc import Mapping
from typing import NamedTuple

from defectscan.coverage.marks import MISSED, RAN
from defectscan.records import Function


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
    # The first and last line of each stretch that no test ran.
    untested: tuple[tuple[int, int], ...]

    @property
    def share(self) -> float:
        return self.covered / self.lines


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
