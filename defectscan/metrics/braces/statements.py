"""The decisions, calls and jumps of C, C++ and Java.

Tokens are read from the last to the first, so the end of each inner statement is known by the time
that an outer one asks for it.
"""

from collections.abc import Container, Iterable

from defectscan.metrics.code import Code
from defectscan.metrics.flow import BlockKind, Jump
from defectscan.metrics.reading import CLOSERS

JUMPS = {
    "return": Jump.EXIT,
    "co_return": Jump.EXIT,
    "throw": Jump.EXIT,
    "break": Jump.BREAK,
    "continue": Jump.CONTINUE,
    "goto": Jump.GOTO,
}
DECIDING = frozenset("if for while do switch try catch case default ? && ||".split()) | set(JUMPS)

_STATEMENT_ENDS = frozenset((";", "{", "else"))
_LABELS = frozenset(("case", "default"))
_LABEL_ENDS = frozenset((":", "->", ";", "case"))
_OPERAND_ENDS = frozenset((";", ",", "?", ":"))
_VALUE_ENDS = frozenset((";", ",", ":"))
_BEFORE_TEST = frozenset("; , ? : = += -= *= |= &= -> } return else case do".split())


class Statements:
    def __init__(self, code: Code, catch_alls: Container[int] = ()) -> None:
        self._code = code
        # The cases that are taken when no other is, and so decide nothing.
        self._catch_alls = catch_alls
        self._words = code.words
        self._statement_ends: dict[int, int] = {}
        self._operand_ends: dict[int, int] = {}
        self._value_ends: dict[int, int] = {}
        self._arm_ends: dict[int, int] = {}
        # Each loop by its keyword: its start, its end, and those of its condition.
        self._loops: dict[int, tuple[int, int, int, int]] = {}

    def read(self, positions: Iterable[int]) -> None:
        """Note the flow at these positions, which come from the last to the first."""
        code, words, flow = self._code, self._words, self._code.flow
        for at in positions:
            word = words[at]
            if word in JUMPS:
                is_labelled = word == "break" and words[at + 1] != ";"
                flow.jumps.append((at, Jump.GOTO if is_labelled else JUMPS[word]))
            elif word == "if":
                self._if(at)
            elif word in ("&&", "||", "and", "or"):
                end = code.forward(at + 1, _OPERAND_ENDS, self._operand_ends)
                self._operand_ends[at] = end
                flow.shortcuts.append((at, end))
            elif word == "?":
                self._conditional(at)
            elif word in _LABELS:
                self._label(at)
            else:
                self._compound(at, word)
        for loop in self._loops.values():
            flow.loop(*loop)

    def _end_of(self, start: int) -> int:
        """The position past the statement that starts here."""
        code = self._code
        if end := self._statement_ends.get(start):
            return end
        end = code.forward(start, _STATEMENT_ENDS, self._statement_ends)
        word = self._words[end]
        if word == "{":
            end = code.after(end)
        elif word == ";":
            end += 1
        return end

    def _if(self, at: int) -> None:
        words, test = self._words, at + 1
        if words[test] in ("constexpr", "consteval", "!"):
            test += 1
        # A macro may stand for the condition's parentheses: `if unlikely(x)`.
        if words[test].isidentifier() and words[test + 1] == "(":
            test += 1
        body = self._code.after(test) if words[test] == "(" else test
        end = self._end_of(body)
        if words[end] == "else":
            end = self._end_of(end + 1)
        self._statement_ends[at] = end
        self._code.flow.branch(at, end, test, body)

    def _compound(self, at: int, word: str) -> None:
        code, words = self._code, self._words
        body = code.after(at + 1) if words[at + 1] == "(" and word != "do" else at + 1
        end = self._end_of(body)
        if word in ("for", "while"):
            self._loops[at] = (at, end, at + 1, body)
        elif word == "do" and words[end] == "while" and end in self._loops:
            _, last, test, test_end = self._loops[end]
            self._loops[end] = (at, last, test, test_end)
            end = last
        elif word == "switch":
            code.flow.switch(at, end)
        elif word in ("try", "catch"):
            if word == "catch" and body > at + 1:
                code.flow.choice(at, end, BlockKind.CATCH)
            if words[end] in ("catch", "finally"):
                end = self._end_of(end)
        self._statement_ends[at] = end

    def _conditional(self, at: int) -> None:
        code = self._code
        end = code.forward(at + 1, _VALUE_ENDS, self._value_ends)
        if self._words[end] == ":":
            end = code.forward(end + 1, _VALUE_ENDS, self._value_ends)
        self._value_ends[at] = end
        test = code.backward(at, _BEFORE_TEST)
        code.flow.branch(test, end, test, at, BlockKind.CONDITIONAL)

    def _label(self, at: int) -> None:
        code, words = self._code, self._words
        if words[at] == "default" and (words[at + 1] not in (":", "->") or words[at - 1] == ","):
            return
        end = code.forward(at + 1, _LABELS, {})
        # A label with no statement of its own leads to those of the next.
        if words[end] not in CLOSERS and code.forward(at + 1, _LABEL_ENDS, {}) == end - 1:
            end = self._arm_ends.get(end, end) if words[end - 1] == ":" else end
        self._arm_ends[at] = end
        code.flow.arms.append((at, end))
        if words[at] == "case" and at not in self._catch_alls:
            code.flow.choice(at, end)


def note_calls(code: Code, operators: frozenset[str], generic: bool) -> None:
    """A parenthesis after a name is a call, as is one after an index or a pointer's target."""
    words, mates, calls = code.words, code.mates, code.flow.calls
    for at in code.parentheses:
        before = words[at - 1]
        if before == ")":
            if words[mates[at - 1] + 1] == "*":
                calls.append(at)
        elif before == ">":
            if generic and _closes_type_arguments(words, at - 1):
                calls.append(at)
        elif before not in operators and before not in ("", "}"):
            calls.append(at)


def _closes_type_arguments(words: list[str], closer: int) -> bool:
    for at in range(closer - 1, max(closer - 24, 0), -1):
        if words[at] == "<":
            return not words[at - 1].endswith("_cast")
        if words[at] in ("(", ")", ";", "&&", "||", "=", "{", "}"):
            break
    return False
