"""A rough flow for a language whose grammar we do not know, to give its ev(g) and iv(g)."""

from bisect import bisect_left
from itertools import groupby

from defectscan.metrics.code import Code, is_name
from defectscan.metrics.flow import BlockKind, Jump, Ranges
from defectscan.metrics.ranges import joined, without

_LOOPS = frozenset("for foreach while until repeat loop do perform".split())
_SHORTCUTS = frozenset("&& || and or andalso orelse .and. .or.".split())
_CASES = frozenset(("case", "when"))
_JUMPS = {
    **dict.fromkeys(("return", "throw", "raise", "die", "revert"), Jump.EXIT),
    **dict.fromkeys(("break", "last", "exit"), Jump.BREAK),
    **dict.fromkeys(("continue", "cycle"), Jump.CONTINUE),
    "goto": Jump.GOTO,
}
KEYWORDS = frozenset(
    "begin call catch class const def default elif else elseif elsif end finally fn func function "
    "if in let local match my new not private public static sub subroutine switch then try "
    "unless val var void".split()
).union(_LOOPS, _SHORTCUTS, _CASES, _JUMPS)
_IMPORTS = frozenset("import include library open package require use using".split())
# Outside functions, these are mostly optional types and enumerations.
_IN_DECLARATIONS = _CASES | {"?", "|"}
# How far a block's brace is looked for, in tokens and groups.
_LONGEST_HEADER = 40


def note_flow(code: Code, text: str, deciding: frozenset[str], operators: frozenset[str]) -> Ranges:
    """Note all but the cases, and give those."""
    words, lines, flow = code.words, code.tokens.lines, code.flow
    block_ends = _ends_by_indentation(text)
    functions = joined([(span.first, span.last + 1) for span in code.spans])
    declaring = _note_top_level(code, without([(0, code.size)], functions))
    cases = []
    for at in range(code.size):
        word = words[at].lower()
        if at in declaring:
            continue
        if word in _JUMPS:
            flow.jumps.append((at, _JUMPS[word]))
        elif word == "call" or (
            word == "(" and is_name(words[at - 1]) and words[at - 1] not in operators
        ):
            flow.calls.append(at)
        elif word in deciding:
            body = bisect_left(lines, lines[at] + 1)
            if word in _SHORTCUTS:
                flow.shortcuts.append((at, body))
                continue
            end = bisect_left(lines, block_ends.get(lines[at], lines[at] + 1))
            if word in _CASES:
                cases.append((at, end))
                continue
            if word == "?":
                flow.branch(at, end, at + 1, body, BlockKind.CONDITIONAL)
                continue
            for inner in code.level(at, min(body + 1, at + _LONGEST_HEADER)):
                if words[inner] in ("{", "then", "do") and inner > at:
                    body = inner
                    end = code.after(inner) if words[inner] == "{" else end
                    break
            if word in _LOOPS:
                flow.loop(at, end, at + 1, body)
            else:
                kind = BlockKind.CATCH if word == "catch" else BlockKind.IF
                flow.branch(at, end, at + 1, body, kind)
    return cases


def _note_top_level(code: Code, outside: Ranges) -> set[int]:
    """Each line is taken for a statement. Gives the words that only look like decisions."""
    words, top = code.words, code.top_level
    declaring: set[int] = set()
    for start, end in outside:
        declaring.update(at for at in range(start, end) if words[at].lower() in _IN_DECLARATIONS)
        for _, line in groupby(range(start, end), code.tokens.lines.__getitem__):
            positions = list(line)
            is_import = words[positions[0]].lower() in _IMPORTS
            (top.imports if is_import else top.values).append((positions[0], positions[-1] + 1))
    return declaring


def _ends_by_indentation(text: str) -> dict[int, int]:
    """For each line, the next one that is indented no further."""
    ends: dict[int, int] = {}
    entered: list[tuple[int, int]] = []
    number = 0
    for number, line in enumerate(text.expandtabs().split("\n"), 1):
        if content := line.lstrip():
            indent = len(line) - len(content)
            while entered and entered[-1][0] >= indent:
                ends[entered.pop()[1]] = number
            entered.append((indent, number))
    return ends | {line: number + 1 for _, line in entered}
