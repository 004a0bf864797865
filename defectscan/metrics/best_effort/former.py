"""The digests that Swift, Dart and Scala functions had when lizard read them.

Labels that 0.2.0 stored know their code by those, and their commit may be gone.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import webencodings

from defectscan.metrics.best_effort.reader import read
from defectscan.metrics.reading import Span, Tokens
from defectscan.metrics.tally import tally
from defectscan.records import TOP_LEVEL, Function


def by_former_digest(
    data: bytes, dialect: str, functions: Sequence[Function]
) -> dict[int, list[Function]]:
    """`functions` are today's of this file. Raises only UnmeasurableError."""
    text = webencodings.decode(data, "utf-8")[0].replace("\r\n", "\n").replace("\r", "\n")
    reading = read(text, dialect)
    functions = [function for function in functions if function.name != TOP_LEVEL]
    if dialect == "scala":
        reading.spans = list(_definitions(reading.tokens, functions))
    found: dict[int, list[Function]] = {}
    for old in tally(reading, keep_tokens=False).measurement.functions:
        around = [each for each in functions if each.start_line <= old.start_line <= each.end_line]
        if around and old.name != TOP_LEVEL:
            now = min(
                around, key=lambda each: (-each.start_line, abs(each.end_line - old.end_line))
            )
            found.setdefault(old.digest, []).append(now)
    return found


def _definitions(tokens: Tokens, functions: Sequence[Function]) -> Iterator[Span]:
    """A Scala function ran from its `def` to the end of its last line."""
    for function in functions:
        start = bisect_left(tokens.lines, function.start_line)
        end = bisect_right(tokens.lines, function.end_line)
        if "def" in tokens.words[start:end]:
            first = tokens.words.index("def", start)
            yield Span(function.name, first, first, end - 1, tokens.lines[first], function.end_line)
