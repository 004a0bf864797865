"""Kotlin's decisions, calls and jumps, read from the last token to the first."""

from defectscan.metrics.braces.statements import JUMPS
from defectscan.metrics.code import Code, is_name
from defectscan.metrics.flow import BlockKind

STATEMENT_ENDS = frozenset(("", ";"))

_JUMPS = {word: JUMPS[word] for word in ("return", "throw", "break", "continue")}
_DECIDING = frozenset(("if", "for", "while", "do", "catch", "when", "&&", "||", "?:", *_JUMPS))
_BRANCH_ENDS = STATEMENT_ENDS | {",", "else", "->"}
_ARM_HEAD_ENDS = frozenset(("->", ";"))
_BEFORE_VALUE = frozenset(("=", "return", "(", ",", "?:", "+="))


def note_flow(code: Code) -> dict[int, int]:
    """Give the end of each construct that may run over a line break, by its start."""
    words, flow = code.words, code.flow
    ends: dict[int, int] = {}
    loops: dict[int, tuple[int, int, int, int]] = {}
    for at in reversed(list(code.find(_DECIDING))):
        word = words[at]
        test_end = code.after(at + 1)
        if words[at - 1] in (".", "?.", "::", "fun") and word.isalpha():
            continue
        if word in _JUMPS:
            flow.jumps.append((at, _JUMPS[word]))
        elif word in ("&&", "||", "?:"):
            ends[at] = code.forward(at + 1, _BRANCH_ENDS, ends)
            flow.shortcuts.append((at, ends[at]))
        elif word == "when":
            _when(code, at, ends)
        elif word == "catch":
            if words[at - 1] == "}" and words[test_end] == "{":
                flow.choice(at, code.after(test_end), BlockKind.CATCH)
        elif word == "do":
            end = ends[at] = _end_of_body(code, at + 1, ends)
            if (keyword := end + (words[end] == "")) in loops:
                test = loops[keyword][2:]
                loops[keyword] = (at, test[1], *test)
                ends[at] = test[1]
        elif word == "if":
            is_guard = words[at + 1] != "(" or words[test_end] in ("->", "&&", "||")
            end = (
                code.forward(at + 1, _BRANCH_ENDS, ends)
                if is_guard
                else _end_of_body(code, test_end, ends)
            )
            otherwise = end + (words[end] == ";")
            if words[otherwise] == "else" and words[otherwise + 1] != "->":
                end = _end_of_body(code, otherwise + 1, ends)
            ends[at] = end
            if is_guard:
                flow.branch(at, end, at + 1, end, BlockKind.CONDITION)
            else:
                flow.branch(at, end, at + 1, test_end)
        elif words[at + 1] == "(":
            ends[at] = _end_of_body(code, test_end, ends)
            loops[at] = (at, ends[at], at + 1, test_end)
    for loop in loops.values():
        flow.loop(*loop)
    return ends


def _end_of_body(code: Code, start: int, ends: dict[int, int]) -> int:
    start += code.words[start] == ""
    return (
        code.after(start) if code.words[start] == "{" else code.forward(start, _BRANCH_ENDS, ends)
    )


def _when(code: Code, at: int, ends: dict[int, int]) -> None:
    words = code.words
    brace = code.after(at + 1) if words[at + 1] == "(" else at + 1
    if words[brace] != "{":
        return
    code.flow.switch(at, code.after(brace))
    arms, has_else = [], False
    start = brace + 1
    while start < code.mates[brace]:
        arrow = code.forward(start, _ARM_HEAD_ENDS, {})
        end = arrow
        if words[arrow] == "->":
            is_block = words[arrow + 1] == "{"
            end = (
                code.after(arrow + 1) if is_block else code.forward(arrow + 1, STATEMENT_ENDS, ends)
            )
            if words[arrow - 1] == "else":
                has_else = True
            else:
                arms.append((start, end))
        start = max(end, start + 1)
    # A `when` whose value is used covers everything, so its last arm is taken when no other is.
    if not has_else and words[at - 1] in _BEFORE_VALUE:
        arms = arms[:-1]
    for arm in arms:
        code.flow.choice(*arm)


def note_trailing_lambdas(code: Code, operators: frozenset[str]) -> None:
    """`items.forEach { ... }` is a call without parentheses."""
    words = code.words
    code.flow.calls += [
        at
        for at in code.find(frozenset("{"))
        if is_name(words[at - 1]) and words[at - 1] not in operators
    ]
