"""Which lines only continue a statement. Most tools list no line of a statement but its first."""

from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from defectscan.metrics.reading import BLOCK_END
from defectscan.records import Lexed

_OPERATORS = frozenset(". ?. &. ?-> ? ?? ?: + - / % | && || == != === !== << and or".split())
# A statement cannot end with one of the first words, nor start with one of the second.
_UNFINISHED = _OPERATORS - {"?", "|"} | set(", = += -= *= /= |= &= := *".split())
_CONTINUING = _OPERATORS - {"-", "/"} | {":", "->"}
# After these words a brace opens a value, such as an object. After any other it may open a block.
_BEFORE_VALUE = frozenset("( [ , = ? ?? || && ... return".split())
_OPENERS = frozenset(("(", "[", "{", "${", "#{", "#["))
_CLOSERS = frozenset(")]}")
# A line of these words alone has nothing to run.
_STRUCTURE = _CLOSERS | {"", BLOCK_END, *"{ ; , : else try finally do begin ensure end".split()}


class StatementLines(NamedTuple):
    # For each line that continues a statement, the earlier line which runs whenever it does.
    continued: Mapping[int, int]
    # The lines that only open or close a block, such as `} else {`.
    structural: frozenset[int]


NO_STATEMENTS = StatementLines({}, frozenset())


def read_statements(lexed: Lexed) -> StatementLines:
    """In doubt a line continues nothing, so that it never passes for tested."""
    continued: dict[int, int] = {}
    structural = set()
    directives = set()
    for position, first, last in lexed.more_lines:
        if lexed.lines[position : position + 1] == [first]:
            continued.update(dict.fromkeys(range(first + 1, last + 1), first))
        else:
            directives.add(first)
    # For each open bracket, its line, or None if it opens a block of statements.
    brackets: list[int | None] = []
    before, line_before = ";", 0
    for line, group in groupby(zip(lexed.lines, lexed.words, strict=False), itemgetter(0)):
        words = [word for _, word in group]
        if not directives.isdisjoint(range(line_before, line)):
            # What follows `#ifdef` may not have been compiled.
            brackets, before = [None] * len(brackets), ";"
        if brackets and brackets[-1] and before not in ("do", "|"):
            continued.setdefault(line, brackets[-1])
        elif before in _UNFINISHED or (words[0] in _CONTINUING and before not in ("{", ";")):
            continued.setdefault(line, line_before)
        if _STRUCTURE.issuperset(words):
            structural.add(line)
        for word in words:
            if word in _OPENERS:
                is_block = word == "{" and not _opens_value(before, brackets, lexed.dialect)
                brackets.append(None if is_block else line)
            elif word in _CLOSERS and brackets:
                brackets.pop()
            before = word or before
        line_before = line
    return StatementLines(continued, frozenset(structural))


def _opens_value(before: str, brackets: list[int | None], dialect: str) -> bool:
    is_field = before == ":" and bool(brackets and brackets[-1])
    return dialect == "python" or before in _BEFORE_VALUE or is_field
