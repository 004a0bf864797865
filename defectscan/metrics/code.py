"""A file's tokens with their brackets paired, for the readers that work without a syntax tree."""

from collections.abc import Container, Iterator
from itertools import compress, count

from defectscan.metrics.flow import Flow
from defectscan.metrics.limits import MAX_NESTING, check_nesting
from defectscan.metrics.reading import (
    BLOCK_END,
    CLOSERS,
    OPENERS,
    STRAY_CODE,
    Reading,
    Span,
    Tokens,
    TopLevel,
)

_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_BRACKETS = OPENERS | frozenset(_OPENER_OF)
# Readers look a few tokens ahead and behind. These extra ones spare them a check at each look.
_PADDING = 8


def is_name(word: str) -> bool:
    return word.isidentifier() or word.replace("$", "_").isidentifier() or word.startswith("`")


class Code:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.words = tokens.words
        self.size = len(self.words)
        self.flow = Flow()
        self.spans: list[Span] = []
        self.top_level = TopLevel()
        self.words += [BLOCK_END] * _PADDING
        # For a bracket, the position of its mate. For any other token, its own.
        self.mates = list(range(len(self.words)))
        self.parentheses: list[int] = []
        self._last_lines = {position: last for position, _, last in tokens.more_lines}
        self._pair()

    def _pair(self) -> None:
        words, mates = self.words, self.mates
        opened: list[int] = []
        for position in self.find(_BRACKETS):
            word = words[position]
            if word in OPENERS:
                opened.append(position)
                if word == "(":
                    self.parentheses.append(position)
                if len(opened) > MAX_NESTING:
                    check_nesting(len(opened))
            elif (opened and words[opened[-1]] == _OPENER_OF[word]) or self._mend(opened, position):
                mates[position] = opener = opened.pop()
                mates[opener] = position
        for position in opened:
            self._leave_open(position, self.size)

    def _mend(self, opened: list[int], closer: int) -> bool:
        """Whether a closer has an opener. A brace ends the other brackets left open inside it."""
        word = self.words[closer]
        while word == "}" and opened and self.words[opened[-1]] != "{":
            self._leave_open(opened.pop(), closer)
        if word == "}" and opened:
            return True
        self.tokens.question(self.tokens.lines[closer], f"'{word}' closes nothing")
        return False

    def _leave_open(self, opener: int, end: int) -> None:
        self.mates[opener] = end - 1
        self.tokens.question(self.tokens.lines[opener], f"'{self.words[opener]}' is never closed")

    def find(self, wanted: frozenset[str]) -> Iterator[int]:
        """The positions of these words."""
        return compress(count(), map(wanted.__contains__, self.words))

    def after(self, position: int) -> int:
        """The position past a token, or past the whole group if the token opens one."""
        return max(self.mates[position], position) + 1 if position < self.size else self.size

    def level(self, start: int, end: int) -> Iterator[int]:
        """The positions from `start` to `end`, with each group given by its opener alone."""
        mates = self.mates
        while start < end:
            yield start
            start = max(mates[start], start) + 1

    def forward(self, position: int, stops: Container[str], known: dict[int, int]) -> int:
        """The next of `stops` in this group, or the group's end.

        `known` gives ends that were found before, so that a long chain is not read again for
        each of its links.
        """
        words, mates = self.words, self.mates
        while (word := words[position]) not in stops and word not in CLOSERS:
            position = known.get(position) or mates[position] + 1
        return position

    def backward(self, position: int, stops: Container[str]) -> int:
        """The position just past the last of `stops` before `position`, or the group's start."""
        words, mates = self.words, self.mates
        while position and (word := words[position - 1]) not in stops and word not in OPENERS:
            position = mates[position - 1]
        return position

    def last_line(self, position: int) -> int:
        """The line on which a token ends."""
        return self._last_lines.get(position) or self.tokens.lines[position]

    def question_stray(self, position: int) -> None:
        """A statement stands where the language allows only declarations."""
        self.tokens.question(self.tokens.lines[position], STRAY_CODE)

    def add_function(self, name: str, first: int, named_at: int, body: int, last: int) -> None:
        lines = self.tokens.lines
        last = max(named_at, min(last, self.size - 1))
        end_line = lines[last] if self.words[last] == "}" else self.last_line(last)
        self.spans.append(Span(name, first, body, last, lines[named_at], end_line))

    def reading(self, operators: frozenset[str]) -> Reading:
        del self.words[self.size :]
        return Reading(self.tokens, self.spans, self.flow, operators, self.top_level)
