"""From a reading to the counts of each function."""

import zlib
from bisect import bisect_left
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from defectscan.features import Counts
from defectscan.metrics import top_level
from defectscan.metrics.blocks import blocks_of, tangle_of
from defectscan.metrics.decorators import decorators_digest
from defectscan.metrics.flow import Ranges
from defectscan.metrics.limits import check_nesting
from defectscan.metrics.names import shown_name
from defectscan.metrics.page import Page
from defectscan.metrics.ranges import without
from defectscan.metrics.reading import CLOSERS, Reading, Span
from defectscan.records import TOP_LEVEL, Comment, Detail, Function, Lexed, Measurement, Shape


class _Counted(NamedTuple):
    function: Function
    words: tuple[str, ...]
    span: Span
    own: Ranges
    nested: list[Span]


def tally(reading: Reading, keep_tokens: bool) -> Detail:
    tokens = reading.tokens
    with_commas = tuple(tokens.words) if keep_tokens else ()
    _drop_trailing_commas(tokens.words)
    reading.flow.sort()
    page = Page(tokens)
    not_operands = reading.operators | CLOSERS | {""}

    rows: list[_Counted] = []
    for span, own, nested in _own_ranges(reading.spans, len(tokens.words)):
        if span is None:
            own = top_level.counted(reading, without(own, reading.tests))
            span = _top_level(own, page) if own else None
        if span is not None:
            function, words = _count(reading, page, span, own, nested, not_operands)
            rows.append(_Counted(function, tuple(words) if keep_tokens else (), span, own, nested))
    rows.sort(key=lambda row: (row.function.start_line, -row.function.end_line))

    names = set(tokens.more_words)
    for start, end in without([(0, len(tokens.words))], reading.tests):
        names.update(tokens.words[start:end])
    measurement = Measurement(
        functions=tuple([row.function for row in rows]),
        lines=len(page.code),
        test_lines=len(page.lines_of(reading.tests)),
        vocabulary=len(names - not_operands),
        doubt=tokens.doubt,
    )
    if not keep_tokens:
        return Detail(measurement, (), ())
    comments = tuple(Comment(*comment) for comment in sorted(tokens.comments))
    lexed = Lexed(
        words=with_commas,
        lines=tokens.lines,
        more_lines=tokens.more_lines,
        operators=reading.operators,
        imports=reading.top_level.imports,
        comments=comments,
        functions=[row.own for row in rows],
    )
    own_words = tuple(row.words for row in rows)
    return Detail(measurement, own_words, comments, _shapes(reading, rows), lexed)


def _shapes(reading: Reading, rows: list[_Counted]) -> tuple[Shape, ...]:
    parents = {
        inner: index
        for index, row in enumerate(rows)
        if row.span.name != TOP_LEVEL
        for inner in row.nested
    }
    shapes = []
    for function, _, span, own, nested in rows:
        whole = function.tangle
        if nested and span.name != TOP_LEVEL:
            whole, _ = tangle_of(reading, [(span.first, span.last + 1)])
        shapes.append(Shape(blocks_of(reading, own), parents.get(span), whole))
    return tuple(shapes)


def _drop_trailing_commas(words: list[str]) -> None:
    position = 0
    while True:
        try:
            position = words.index(",", position, -1) + 1
        except ValueError:
            return
        if words[position] in CLOSERS or words[position] == ">":
            words[position - 1] = ""


def _own_ranges(spans: list[Span], size: int) -> Iterator[tuple[Span | None, Ranges, list[Span]]]:
    """Each function, its own tokens and the functions directly in it. The top level is last."""
    outermost: list[Span] = []
    entered: list[tuple[Span, list[Span]]] = []
    families = []
    for span in sorted(spans, key=lambda span: (span.first, -span.last)):
        while entered and entered[-1][0].last < span.first:
            entered.pop()
        if entered and not span.is_closure:
            span = span._replace(is_closure=True)
        (entered[-1][1] if entered else outermost).append(span)
        entered.append((span, []))
        check_nesting(len(entered))
        families.append(entered[-1])
    for span, nested in families:
        own: Ranges = [(span.first, span.last + 1)]
        if nested:
            own = without(own, [(inner.first, inner.last + 1) for inner in nested])
        yield span, own, nested
    yield None, without([(0, size)], [(span.first, span.last + 1) for span in outermost]), outermost


def _top_level(own: Ranges, page: Page) -> Span:
    lines = page.lines_of(own)
    return Span(TOP_LEVEL, own[0][0], own[0][0], own[-1][1] - 1, min(lines), max(lines))


def _count(
    reading: Reading,
    page: Page,
    span: Span,
    own: Ranges,
    nested: list[Span],
    not_operands: frozenset[str],
) -> tuple[Function, list[str]]:
    every_word = reading.tokens.words
    head: list[str] = []
    body: list[str] = []
    for start, end in own:
        middle = min(max(start, span.body), end)
        head += every_word[start:middle]
        body += every_word[middle:end]
    words = list(filter(None, head + body))
    # NASA's tool leaves out the head: many of its functions have no operand, not even a name.
    operators = list(filter(reading.operators.__contains__, body))
    operands = list(filterfalse(not_operands.__contains__, body))

    cyclomatic, essential, design = reading.flow.complexity(own)
    if span.complexity is not None and span.complexity != cyclomatic:
        cyclomatic = span.complexity
        essential = min(essential, cyclomatic) if cyclomatic > 2 else 1
        design = min(design, cyclomatic)

    counts = Counts(
        cyclomatic,
        essential,
        design,
        *page.kinds_of_line(span, own, nested),
        len(set(operators)),
        len(set(operands)),
        len(operators),
        len(operands),
    )
    digest = zlib.crc32("\0".join(words).encode("utf-8", "replace"))
    test = bisect_left(reading.tests, (span.last + 1,)) - 1
    is_test = test >= 0 and reading.tests[test][0] <= span.first < reading.tests[test][1]
    is_test = is_test and span.name != TOP_LEVEL
    tangle, forks = tangle_of(reading, own)
    name, long_name = shown_name(span.name, span.is_closure)
    lines = span.start_line, span.end_line
    decorators = 0 if span.name == TOP_LEVEL else decorators_digest(every_word, span.first)
    function = Function(
        name, *lines, counts, digest, is_test, None, tangle, forks, long_name, decorators
    )
    return function, words
