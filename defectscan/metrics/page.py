"""Which lines hold code, a comment, both or neither."""

from bisect import bisect_left
from itertools import pairwise

from defectscan.metrics.flow import Ranges
from defectscan.metrics.reading import Span, Tokens
from defectscan.records import TOP_LEVEL

_BLANK, _COMMENT, _CODE = range(3)


class Page:
    def __init__(self, tokens: Tokens) -> None:
        self._lines = tokens.lines
        self._more = sorted(tokens.more_lines)
        self.code = self.lines_of([(0, len(tokens.words) + 1)])
        commented = {first for first, _, _ in tokens.comments}
        for first, last, _ in tokens.comments:
            if last > first:
                commented.update(range(first, last + 1))
        self._mixed = self.code & commented
        self._kinds = bytearray(max(max(self.code, default=0), max(commented, default=0)) + 1)
        for line in commented:
            self._kinds[line] = _COMMENT
        for line in self.code:
            self._kinds[line] = _CODE

    def lines_of(self, ranges: Ranges) -> set[int]:
        """The lines that the tokens in `ranges` are on."""
        more = self._more
        found: set[int] = set()
        for start, end in ranges:
            found.update(self._lines[start:end])
            if more:
                for _, first, last in more[bisect_left(more, (start,)) : bisect_left(more, (end,))]:
                    found.update(range(first, last + 1))
        return found

    def kinds_of_line(
        self, span: Span, own: Ranges, nested: list[Span]
    ) -> tuple[int, int, int, int]:
        """A function's lines of code alone, of comment alone, of neither, and of both."""
        first, last = span.start_line, span.end_line
        lines = self.lines_of(own)
        # A function starts at its name, which a return type or a directive may come before.
        if min(lines) < first or max(lines) > last:
            lines = {line for line in lines if first <= line <= last}
        mixed = len(lines & self._mixed)

        count = self._kinds.count
        if span.name == TOP_LEVEL:
            # Its statements are scattered among declarations, whose comments are not its own.
            gaps = [self._kinds[a + 1 : b] for a, b in pairwise(sorted(lines))]
            between = b"".join(gap for gap in gaps if _CODE not in gap)
            return len(lines) - mixed, between.count(_COMMENT), between.count(_BLANK), mixed
        comment = count(_COMMENT, first, last + 1)
        blank = count(_BLANK, first, last + 1)
        for inner in nested:
            if first <= inner.start_line and inner.end_line <= last:
                comment -= count(_COMMENT, inner.start_line, inner.end_line + 1)
                blank -= count(_BLANK, inner.start_line, inner.end_line + 1)
        return len(lines) - mixed, max(comment, 0), max(blank, 0), mixed
