"""What the reports say of the project's files and functions."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from defectscan.coverage.marks import MISSED, RAN, UNLISTED
from defectscan.coverage.statements import NO_STATEMENTS, StatementLines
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
    # The mark of each line, from its first.
    marks: bytes

    @property
    def share(self) -> float:
        return self.covered / self.lines


class CoveredFile(NamedTuple):
    # The mark of each line, at its number.
    marks: bytes
    functions: Mapping[Function, FunctionCoverage]
    statements: StatementLines = NO_STATEMENTS


class LineCoverage(NamedTuple):
    """The lines that no test ran, and those of which no report speaks. Tests ran the others."""

    untested: list[int]
    unknown: list[int]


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

    def of_lines(self, path: str, function: Function, lines: Iterable[int]) -> LineCoverage:
        """What is known of some lines of code of a function, such as those that a change wrote."""
        own = self.of_function(path, function)
        continued, structural = self.files[path].statements if own else NO_STATEMENTS
        marks = dict(enumerate(own.marks, function.start_line)) if own else {}
        if own and own.covered:
            # A function's head runs whenever the function does.
            marks[function.start_line] = RAN
        found = LineCoverage([], [])
        for line in lines:
            listed = line
            while marks.get(listed) == UNLISTED and listed in continued:
                listed = continued[listed]
            if marks.get(listed) == MISSED:
                found.untested.append(line)
            elif marks.get(listed) != RAN and line not in structural:
                found.unknown.append(line)
        return found
