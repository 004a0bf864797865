"""The line breaks that end statements, in languages that need no semicolon."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import compress, count, islice
from operator import ne

from defectscan.metrics.reading import CLOSERS, Tokens


def mark_line_ends(tokens: Tokens, ends_statement: Callable[[list[str], int], bool]) -> None:
    """Put an empty word before each line's first token for which `ends_statement` holds."""
    words, lines = tokens.words, tokens.lines
    last_lines = {position + 1: last for position, _, last in tokens.more_lines}
    breaks = [
        at
        for at in compress(count(1), map(ne, lines, islice(lines, 1, None)))
        if words[at] not in CLOSERS
        and last_lines.get(at) != lines[at]
        and ends_statement(words, at)
    ]
    tokens.words, tokens.lines = [], []
    for start, end in zip([0, *breaks], [*breaks, len(words)], strict=True):
        tokens.words += words[start:end]
        tokens.lines += lines[start:end]
        if end < len(words):
            tokens.words.append("")
            tokens.lines.append(lines[end - 1])
    tokens.more_lines = [
        (at + bisect_right(breaks, at), first, last) for at, first, last in tokens.more_lines
    ]
