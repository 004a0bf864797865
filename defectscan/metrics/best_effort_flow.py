"""A rough flow for a language whose grammar we do not know, to give its ev(g) and iv(g)."""

from bisect import bisect_left

from defectscan.metrics.code import Code, is_name
from defectscan.metrics.flow import Jump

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
    "guard if in let local match my new not private public static sub subroutine switch then try "
    "unless val var void".split()
).union(_LOOPS, _SHORTCUTS, _CASES, _JUMPS)
# How far a block's brace is looked for, in tokens and groups.
_LONGEST_HEADER = 40


def note_flow(code: Code, text: str, deciding: set[str], operators: frozenset[str]) -> None:
    words, lines, flow = code.words, code.tokens.lines, code.flow
    block_ends = _ends_by_indentation(text)
    for at in range(code.size):
        word = words[at].lower()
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
                flow.arms.append((at, end))
                flow.choice(at, end)
                continue
            for inner in code.level(at, min(body + 1, at + _LONGEST_HEADER)):
                if words[inner] in ("{", "then", "do") and inner > at:
                    body = inner
                    end = code.after(inner) if words[inner] == "{" else end
                    break
            if word in _LOOPS:
                flow.loop(at, end, at + 1, body)
            else:
                flow.branch(at, end, at + 1, body)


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
