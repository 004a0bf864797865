"""From a reading to the counts of each function."""

import zlib
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain

from defectscan.features import Counts
from defectscan.metrics.flow import Ranges
from defectscan.metrics.limits import check_nesting
from defectscan.metrics.reading import Reading, Span, Tokens
from defectscan.records import TOP_LEVEL, Comment, Detail, Function, Measurement

# Ends a block where indentation does. It is in the digest, and like a closing bracket in no count.
BLOCK_END = "<end>"
_CLOSERS = frozenset((")", "]", "}", BLOCK_END))
_BLANK, _COMMENT, _CODE = range(3)


def tally(reading: Reading, keep_tokens: bool) -> Detail:
    tokens = reading.tokens
    for position in tokens.optional:
        tokens.words[position] = ""
    reading.flow.sort()
    page = _Page(tokens)
    doubt = tokens.doubt or reading.doubt

    rows: list[tuple[Function, tuple[str, ...]]] = []
    for span, own, nested in _own_ranges(reading.spans, len(tokens.words)):
        if span is None:
            own = _without(own, reading.tests)
            span = _top_level(reading, own, page, doubted=doubt is not None)
        if span is not None:
            function, words = _count(reading, page, span, own, nested)
            rows.append((function, tuple(words) if keep_tokens else ()))
    rows.sort(key=lambda row: (row[0].start_line, -row[0].end_line))

    names: set[str] = set()
    for start, end in _without([(0, len(tokens.words))], reading.tests):
        names.update(tokens.words[start:end])
    measurement = Measurement(
        functions=tuple(function for function, _ in rows),
        lines=len(page.code),
        test_lines=len(page.lines_of([(first, last + 1) for first, last in reading.tests])),
        vocabulary=len(names - reading.operators - _CLOSERS - {""}),
        doubt=doubt,
    )
    if not keep_tokens:
        return Detail(measurement, (), ())
    comments = tuple(Comment(*comment) for comment in sorted(tokens.comments))
    return Detail(measurement, tuple(words for _, words in rows), comments)


class _Page:
    """Which lines hold code, a comment, both or neither."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self.code = self.lines_of([(0, len(tokens.words))])
        commented: set[int] = set()
        for first, last, _ in tokens.comments:
            commented.update(range(first, last + 1))
        self.mixed = self.code & commented
        self._kinds = bytearray(max(chain(self.code, commented), default=0) + 1)
        for line in commented:
            self._kinds[line] = _COMMENT
        for line in self.code:
            self._kinds[line] = _CODE

    def lines_of(self, ranges: Ranges) -> set[int]:
        lines, long = self._tokens.lines, self._tokens.long
        found: set[int] = set()
        for start, end in ranges:
            found.update(lines[start:end])
            if long:
                for position, last in long[bisect_left(long, (start,)) : bisect_left(long, (end,))]:
                    found.update(range(lines[position], last + 1))
        return found

    def count(self, kind: int, span: Span, nested: list[Span]) -> int:
        """The lines of one kind in a function, less those in the functions nested in it."""
        total = self._kinds.count(kind, span.start_line, span.end_line + 1)
        for inner in nested:
            if span.start_line <= inner.start_line and inner.end_line <= span.end_line:
                total -= self._kinds.count(kind, inner.start_line, inner.end_line + 1)
        return max(total, 0)


def _own_ranges(spans: list[Span], size: int) -> Iterator[tuple[Span | None, Ranges, list[Span]]]:
    """Each function, its own tokens and the functions directly in it. The top level is last."""
    outermost: list[Span] = []
    entered: list[tuple[Span, list[Span]]] = []
    families = []
    for span in sorted(spans, key=lambda span: (span.first, -span.last)):
        while entered and entered[-1][0].last < span.first:
            entered.pop()
        (entered[-1][1] if entered else outermost).append(span)
        entered.append((span, []))
        check_nesting(len(entered))
        families.append(entered[-1])
    for span, nested in families:
        own: Ranges = [(span.first, span.last + 1)]
        if nested:
            own = _without(own, [(inner.first, inner.last) for inner in nested])
        yield span, own, nested
    yield None, _without([(0, size)], [(span.first, span.last) for span in outermost]), outermost


def _without(ranges: Ranges, holes: Ranges) -> Ranges:
    """What is left of `ranges`. A hole is a first and a last position. Both come sorted."""
    left = []
    index = 0
    for start, end in ranges:
        while index < len(holes) and holes[index][0] < end:
            first, last = holes[index]
            if start < first:
                left.append((start, first))
            start = max(start, last + 1)
            if last >= end:
                break
            index += 1
        if start < end:
            left.append((start, end))
    return left


def _top_level(reading: Reading, own: Ranges, page: _Page, doubted: bool) -> Span | None:
    if not own:
        return None
    if not (reading.runs_code or doubted or reading.flow.complexity(own).cyclomatic > 1):
        return None
    lines = page.lines_of(own)
    return Span(TOP_LEVEL, own[0][0], own[-1][1] - 1, min(lines), max(lines))


def _count(
    reading: Reading, page: _Page, span: Span, own: Ranges, nested: list[Span]
) -> tuple[Function, list[str]]:
    words: list[str] = []
    for start, end in own:
        words += filter(None, reading.tokens.words[start:end])
    distinct = set(words)
    operands = distinct - reading.operators - _CLOSERS
    operators = (distinct & reading.operators) - _CLOSERS

    lines = page.lines_of(own)
    # A return type on a line of its own belongs to the function, which starts at its name.
    lines.difference_update(range(reading.tokens.lines[span.first], span.start_line))
    mixed = len(lines & page.mixed)

    cyclomatic, essential, design = reading.flow.complexity(own)
    if span.complexity is not None and span.complexity != cyclomatic:
        cyclomatic = span.complexity
        essential = min(essential, cyclomatic) if cyclomatic > 2 else 1
        design = min(design, cyclomatic)

    counts = Counts(
        cyclomatic_complexity=cyclomatic,
        essential_complexity=essential,
        design_complexity=design,
        code_lines=len(lines) - mixed,
        comment_lines=page.count(_COMMENT, span, nested),
        blank_lines=page.count(_BLANK, span, nested),
        mixed_lines=mixed,
        distinct_operators=len(operators),
        distinct_operands=len(operands),
        total_operators=sum(map(operators.__contains__, words)),
        total_operands=sum(map(operands.__contains__, words)),
    )
    digest = zlib.crc32("\0".join(words).encode("utf-8", "replace"))
    test = bisect_left(reading.tests, (span.last + 1,)) - 1
    is_test = test >= 0 and span.last <= reading.tests[test][1]
    return Function(span.name, span.start_line, span.end_line, counts, digest, is_test), words
