"""Sharing a file's marked lines out among its functions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from defectscan.coverage.marks import MISSED, RAN, UNLISTED, Marks
from defectscan.coverage.records import CoveredFile, FunctionCoverage
from defectscan.records import TOP_LEVEL, SourceFile

# Here a function's first line runs when the function is defined, be it ever called or not.
_DEFINED_BY_RUNNING = {"Python", "Ruby", "JavaScript", "TypeScript", "Vue", "Svelte", "Lua", "R"}
# The mark of a line that belongs to a function inside. It ends a stretch of untested lines.
_INNER = RAN + 1
# Lines that no test ran, with only comments and the like between them.
_UNTESTED_RUN = re.compile(b"%c(?:%c*%c)*" % (MISSED, UNLISTED, MISSED))

# A function's first and last line.
_Span = tuple[int, int]


def covered_file(file: SourceFile, marks: Marks, text: Sequence[str]) -> CoveredFile:
    spans = {(f.start_line, f.end_line) for f in file.functions if f.name != TOP_LEVEL}
    inside = _nesting(spans)
    nested = {inner for outer in inside for inner in inside[outer] if inner[0] > outer[0]}
    functions = {}
    for function in file.functions:
        start, _ = span = function.start_line, function.end_line
        if function.name == TOP_LEVEL:
            own = _without(marks.lines, span, spans)
        else:
            # The first line of a function inside another is the statement that defines it.
            own = _without(marks.lines, span, [(a + 1, b) for a, b in inside.get(span, ())])
            if own and (span in nested or file.language in _DEFINED_BY_RUNNING):
                own = _without_definition(own, marks.calls[start], file.language)
        covered, missed = own.count(RAN), own.count(MISSED)
        if covered + missed:
            untested = tuple(_untested(own, start, text)) if missed else ()
            functions[function] = FunctionCoverage(covered, covered + missed, untested, bytes(own))
    return CoveredFile(marks.lines, functions)


def _untested(own: bytearray, start: int, text: Sequence[str]) -> Iterator[_Span]:
    """What is indented below a line that never ran did not run either, though it is not listed."""
    for run in _UNTESTED_RUN.finditer(own):
        last = run.end() - 1
        margin = _margin(text[start + last - 1])
        while (
            own[last + 1 : last + 2] == bytes([UNLISTED]) and _margin(text[start + last]) > margin
        ):
            last += 1
        yield start + run.start(), start + last


def _margin(line: str) -> int:
    return len(line.rstrip()) - len(line.strip())


def _nesting(spans: Iterable[_Span]) -> Mapping[_Span, list[_Span]]:
    """The spans directly inside each span that has any."""
    inside = defaultdict(list)
    around: list[_Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        while around and around[-1][1] < span[1]:
            around.pop()
        if around:
            inside[around[-1]].append(span)
        around.append(span)
    return inside


def _without(marks: bytes, span: _Span, holes: Iterable[_Span]) -> bytearray:
    """The marks of a span, from its first line."""
    start, end = span
    own = bytearray(marks[start : end + 1])
    for first, last in holes:
        hole = slice(max(first - start, 0), max(last + 1 - start, 0))
        own[hole] = bytes([_INNER]) * len(own[hole])
    return own


def _without_definition(own: bytearray, call: int, language: str) -> bytearray:
    """Defining a function does not test it. `call` marks whether tests called it."""
    if call == MISSED:
        # V8 counts the `};` that ends a definition as run, too.
        own = own.replace(bytes([RAN]), bytes([MISSED]))
    if RAN in own[1:] or MISSED in own[1:]:
        own[0] = UNLISTED
    elif own[0] == RAN and language in _DEFINED_BY_RUNNING:
        # All its code is on that line. coverage.py takes such a function for called once defined.
        own[0] = UNLISTED if language == "Python" else call
    return own
