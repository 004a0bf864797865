"""Python's functions and their flow, by radon's rules. A lambda is part of its function."""

from bisect import bisect_left

from defectscan.metrics.code import Code
from defectscan.metrics.flow import BlockKind, Jump
from defectscan.metrics.names import bounded
from defectscan.metrics.python.layout import Clause, Layout
from defectscan.metrics.python.lexing import pieces_of
from defectscan.metrics.python.script import note_top_level
from defectscan.metrics.reading import STATEMENT_END, Reading, Span, simplified

# `match` and `case` are names too, so as keywords they are spelled apart.
_SOFT = {"match": "match:", "case": "case:"}
_OPERATORS = frozenset(_SOFT.values()) | frozenset(
    "and as assert async await break class continue def del elif else except finally for from "
    "global if import in is lambda nonlocal not or pass raise return try while with yield "
    "( [ { , : . ... -> := = + - * / // % ** @ & | ^ ~ << >> < > <= >= == != <> ` "
    "+= -= *= /= //= %= **= @= &= |= ^= <<= >>=".split()
)
_JUMPS = {"return": Jump.EXIT, "raise": Jump.EXIT, "break": Jump.BREAK, "continue": Jump.CONTINUE}
_DECIDING = frozenset(("if", "for", "and", "or", "assert", *_JUMPS))
_VALUE_ENDS = frozenset(("", ";", ",", ":", "for"))
_OPERAND_ENDS = _VALUE_ENDS | {"if", "else"}
_BEFORE_VALUE = frozenset(("", ";", ",", ":", "=", "else", "return", "yield", "if", "<end>"))
_BEFORE_WRAPPED = frozenset("= += return if elif while in assert import with".split())


def read(text: str, dialect: str) -> Reading:
    layout = Layout(pieces_of(text))
    code = Code(layout.tokens)
    words = code.words
    # radon sees no decision in a signature, a decorator, an assertion or a local class's body.
    unseen = _note_functions(code, layout)
    headers = _note_blocks(code, layout.blocks, unseen)
    deciding = list(code.find(_DECIDING))
    ignored = set(headers)
    unseen += [
        (at + 1, code.forward(at + 1, ("", ";", "assert"), {})) for at in _asserts(words, deciding)
    ]
    for start, end in unseen:
        ignored.update(deciding[bisect_left(deciding, start) : bisect_left(deciding, end)])
    _note_expressions(code, [at for at in reversed(deciding) if at not in ignored])

    code.flow.calls += [
        at
        for at in code.parentheses
        if words[at - 1] not in _OPERATORS and words[at - 1] not in ("", ";", "<end>")
    ]
    note_top_level(code, layout)
    for at in list(code.find(frozenset(";"))):
        words[at] = STATEMENT_END
    _drop_wrapping(code)
    return code.reading(_OPERATORS)


def _asserts(words: list[str], deciding: list[int]) -> list[int]:
    return [
        at for at in deciding if words[at] == "assert" and words[at - 1] in ("", ";", ":", "<end>")
    ]


def _keyword(code: Code, block: Clause) -> int:
    return block.start + (code.words[block.start] == "async")


def _note_functions(code: Code, layout: Layout) -> list[tuple[int, int]]:
    words, lines = code.words, code.tokens.lines
    # By the start of each block: the prefix of the names in it, and what kind of place it is.
    places: dict[int, tuple[str, str]] = {}
    unseen = []
    for block in layout.blocks:
        prefix, place = places[block.parent.start] if block.parent else ("", "top")
        keyword = _keyword(code, block)
        name = prefix + words[keyword + 1][:80]
        if words[keyword] == "def":
            code.spans.append(
                Span(name, block.start, block.colon, block.end - 1, lines[keyword], block.end_line)
            )
            prefix, place = bounded(name + "."), "function"
        elif words[keyword] == "class":
            prefix, place = bounded(name + "."), "top" if place == "top" else "local class"
        places[block.start] = (prefix, place)
        if words[keyword] == "def" or place == "local class":
            unseen.append((block.start, block.colon))
    for start, parent in layout.statements:
        if words[start] == "@" or (parent and places[parent.start][1] == "local class"):
            unseen.append((start, code.forward(start, ("",), {})))
    return unseen


def _note_blocks(code: Code, blocks: list[Clause], unseen: list[tuple[int, int]]) -> list[int]:
    """Note the decisions of statements, and give the positions of their `if` and `for`."""
    words, flow = code.words, code.flow
    hidden = {start for start, _ in unseen}
    ending_at = {block.end: block for block in blocks}
    chain_ends: dict[int, int] = {}
    # The matches whose catch-all case has been met.
    caught: set[int] = set()
    headers = []
    for block in reversed(blocks):
        start, keyword, end = block.start, _keyword(code, block), block.end
        word = words[keyword]
        headers.append(keyword)
        chain_ends[start] = chain_ends.get(end, end) if words[end] in ("elif", "else") else end
        words[keyword] = _SOFT.get(word, word)
        if word == "case":
            guard = code.forward(start + 1, ("if", ":", ""), {})
            headers.append(guard)
        if start in hidden:
            continue
        if word in ("if", "elif"):
            flow.branch(start, chain_ends[start], keyword + 1, block.colon)
        elif word == "while":
            flow.loop(start, end, keyword + 1, block.colon)
        elif word == "for":
            flow.loop(start, end)
        elif word == "except":
            flow.choice(start, end, BlockKind.CATCH)
        elif word == "match":
            flow.switch(start, end)
        elif word == "else" and (before := ending_at.get(start)):
            if words[_keyword(code, before)] not in ("if", "elif"):
                flow.choice(start, end, None)
        elif word == "case" and block.parent:
            if words[guard] == "if":
                # radon leaves a guard out of v(g), but the reader must still follow it.
                flow.blocks.append((guard, block.colon, BlockKind.CONDITION))
            takes_all = _is_capture(words[start + 1 : guard])
            if takes_all and block.parent.start not in caught:
                caught.add(block.parent.start)
            else:
                flow.choice(start, end)
    return headers


def _is_capture(pattern: list[str]) -> bool:
    """Whether a case's pattern is a bare name, as `_` and `(other)` are, and `int()` is not."""
    while pattern[:1] == ["("] and pattern[-1] == ")":
        pattern = pattern[1:-1]
    is_name = len(pattern) == 1 and pattern[0].isidentifier()
    return is_name and pattern[0] not in ("None", "True", "False")


def _note_expressions(code: Code, positions: list[int]) -> None:
    """The positions come from the last to the first."""
    words, flow = code.words, code.flow
    operand_ends: dict[int, int] = {}
    value_ends: dict[int, int] = {}
    group_ends: dict[int, int] = {}
    for at in positions:
        word = words[at]
        if word in _JUMPS:
            flow.jumps.append((at, _JUMPS[word]))
        elif word in ("and", "or"):
            operand_ends[at] = code.forward(at + 1, _OPERAND_ENDS, operand_ends)
            flow.shortcuts.append((at, operand_ends[at]))
        elif word == "assert":
            end = code.forward(at + 1, ("", ";", "assert"), {})
            flow.branch(at, end, at + 1, end, None)
        else:
            test_end = code.forward(at + 1, _OPERAND_ENDS, operand_ends)
            if word == "if" and words[test_end] == "else":
                value_ends[at] = code.forward(test_end + 1, _VALUE_ENDS, value_ends)
                start = code.backward(at, _BEFORE_VALUE)
                flow.branch(start, value_ends[at], at + 1, test_end, BlockKind.CONDITIONAL)
                continue
            # A comprehension's clause governs the whole of it.
            end = group_ends[at] = code.forward(at + 1, ("",), group_ends)
            start = min(at, code.mates[end]) if words[end] in (")", "]", "}") else at
            if word == "if":
                flow.branch(start, end, at + 1, test_end, BlockKind.COMPREHENSION)
            else:
                flow.choice(start, end, BlockKind.COMPREHENSION)


def _drop_wrapping(code: Code) -> None:
    """Drop the parentheses that a formatter puts round a whole value in order to wrap it."""
    words = code.words
    for at in code.parentheses:
        if words[at - 1] not in _BEFORE_WRAPPED:
            continue
        end = code.mates[at]
        if words[end + 1] in ("", ":") and end > at + 1 and words[end] == ")":
            words[at], words[end] = simplified("", "("), simplified("", ")")
            if words[end - 1] == ",":
                words[end - 1] = simplified("", ",")
