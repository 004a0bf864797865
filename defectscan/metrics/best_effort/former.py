"""The digests that Swift, Dart and Scala functions had when lizard read them.

Labels that 0.2.0 stored know their code by those, and their commit may be gone.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from operator import attrgetter

from defectscan.metrics.best_effort.reader import read
from defectscan.metrics.reading import CLOSERS, OPENERS, Span, Tokens
from defectscan.metrics.tally import tally
from defectscan.metrics.text import source_text
from defectscan.records import TOP_LEVEL, Function


def by_former_digest(
    data: bytes, dialect: str, functions: Sequence[Function]
) -> dict[int, list[Function]]:
    """`functions` are today's of this file. Raises only UnmeasurableError."""
    reading = read(source_text(data), dialect)
    functions = [function for function in functions if function.name != TOP_LEVEL]
    if dialect == "scala":
        reading.spans = list(_definitions(reading.tokens, functions))
    found: dict[int, list[Function]] = {}
    for old in tally(reading, keep_tokens=False).measurement.functions:
        around = [each for each in functions if each.start_line <= old.start_line <= each.end_line]
        if around and old.name != TOP_LEVEL:
            found.setdefault(old.digest, []).append(min(around, key=partial(_distance, old)))
    return found


def _distance(old: Function, now: Function) -> tuple[int, bool, int]:
    """The innermost function is nearest. Of several that start on one line, the name decides."""
    return -now.start_line, not now.name.endswith(old.name), abs(now.end_line - old.end_line)


def _definitions(tokens: Tokens, functions: Sequence[Function]) -> Iterator[Span]:
    """A Scala function ran from its `def` to the end of its last line, or of the block round it."""
    words, lines, first = tokens.words, tokens.lines, -1
    for function in sorted(functions, key=attrgetter("start_line")):
        # One line may hold several functions.
        start = max(first + 1, bisect_left(lines, function.start_line))
        end = bisect_right(lines, function.end_line)
        if "def" in words[start:end]:
            first = words.index("def", start)
            depths = accumulate((word in OPENERS) - (word in CLOSERS) for word in words[first:end])
            last = next((at for at, depth in enumerate(depths, first) if depth < 0), end) - 1
            yield Span(function.name, first, first, last, lines[first], lines[last])
