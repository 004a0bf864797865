"""Sharing a file's marked lines out among its functions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from defectscan.coverage.marks import MISSED, RAN, UNLISTED, Marks
from defectscan.coverage.records import CoveredFile, FunctionCoverage
from defectscan.records import TOP_LEVEL, SourceFile

# Here a function's first line runs when the function is defined, be it ever called or not.
_DEFINED_BY_RUNNING = {"Python", "Ruby", "JavaScript", "TypeScript", "Vue", "Svelte", "Lua", "R"}
# The mark of a line that belongs to a function inside. It ends a stretch of untested lines.
_INNER = RAN + 1
# A fresh report may misplace the odd function, such as one with several decorators.
_MOVED_SHARE = 0.25
# Tools often list no line of a stub.
_STUB_LINES = 2

# A function's first and last line.
_Span = tuple[int, int]


def covered_file(file: SourceFile, marks: Marks) -> CoveredFile:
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
            functions[function] = FunctionCoverage(covered, covered + missed, start, bytes(own))
    return CoveredFile(marks.lines, functions)


def have_moved(reported: Iterable[tuple[int, str]], file: SourceFile) -> bool:
    """Whether the report puts functions on lines where those of the same names no longer are."""
    spans = defaultdict(list)
    for function in file.functions:
        spans[function.name.rpartition(".")[2]].append(function)
    in_place: dict[str, bool] = {}
    for line, full_name in reported:
        if (name := full_name.rpartition(".")[2]) in spans and not in_place.get(name):
            # A tool may start a function at a decorator or a type on the line above its name.
            in_place[name] = any(f.start_line - 1 <= line <= f.end_line for f in spans[name])
    return list(in_place.values()).count(False) > _MOVED_SHARE * len(in_place)


def ends_early(file: SourceFile, marks: Marks) -> bool:
    """Whether a function lies past the last listed line, as it does once code is added above."""
    last = len(marks.lines.rstrip(bytes([UNLISTED]))) - 1
    return last > 0 and any(
        f.start_line > last and f.counts.lines > _STUB_LINES and f.name != TOP_LEVEL
        for f in file.functions
    )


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
