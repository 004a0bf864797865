"""A script's functions, decisions and top level, from its tokens."""

from bisect import bisect_left
from dataclasses import dataclass, field

from defectscan.metrics.flow import BlockKind, Flow, Jump
from defectscan.metrics.limits import check_nesting
from defectscan.metrics.names import LITERAL, bounded
from defectscan.metrics.reading import Reading, Span, TopLevel
from defectscan.metrics.shell.lexing import ARM_ENDS, PATTERN_END, Lexer
from defectscan.metrics.shell.words import ARITHMETIC

_CLOSER_OF = {
    "if": "fi",
    "case": "esac",
    "{": "}",
    "[[": "]",
    **dict.fromkeys(("for", "select", "while", "until"), "done"),
    **dict.fromkeys(("(", "$(", "<(", ">(", "`", ARITHMETIC), ")"),
}
_CLOSERS = frozenset(_CLOSER_OF.values())
# The opener that each of these words belongs to.
_PARTS = {
    **dict.fromkeys(("then", "elif", "else"), ("if",)),
    **dict.fromkeys((PATTERN_END, *ARM_ENDS), ("case",)),
    "do": ("for", "select", "while", "until"),
}
_SHORTCUTS = ("&&", "||")
_STRUCTURE = frozenset((*_CLOSER_OF, *_CLOSERS, *_PARTS, *_SHORTCUTS, ";", "&", "?", "in"))
_JUMPS = {"return": Jump.EXIT, "exit": Jump.EXIT, "break": Jump.BREAK, "continue": Jump.CONTINUE}
_IMPORTS = frozenset(("source", "."))
# These commands do what operators and declarations do in other languages, so they are no calls.
_TESTS = frozenset(("[", "test", "`:`", "true", "false"))
_NO_CALLS = _TESTS | set("local export declare typeset readonly unset set shopt shift let".split())


@dataclass(slots=True)
class _Block:
    opener: str
    start: int
    # What comes before the names of the functions in it.
    prefix: str
    # Whether its statements are the script's own: only braces are around them.
    is_top: bool
    # Where the statement that is being read starts, and its latest `&&` or `||`.
    statement: int
    shortcut: int | None = None
    # The name and the body of the function that this statement defines.
    function: tuple[str, int] | None = None
    # Where the latest condition or arm starts, and each that has ended.
    part: int = 0
    tests: list[tuple[int, int]] = field(default_factory=list)
    is_deciding_arm: bool = False


def read(text: str, dialect: str) -> Reading:
    lexer = Lexer(text)
    lexer.read_commands()
    return _Outline(lexer).read()


class _Outline:
    def __init__(self, lexer: Lexer) -> None:
        self._lexer = lexer
        self._tokens = lexer.tokens
        self._words = lexer.tokens.words
        self._commands = frozenset(lexer.commands)
        self._flow = Flow()
        self._spans: list[Span] = []
        self._statements: list[tuple[int, int]] = []
        self._blocks = [_Block("", 0, "", True, 0)]

    def read(self) -> Reading:
        words, blocks = self._words, self._blocks
        for at, word in enumerate(words):
            if word not in _STRUCTURE:
                continue
            block = blocks[-1]
            if word in _CLOSER_OF:
                self._open(at)
            elif word in _CLOSERS:
                self._close(at)
            elif word in _PARTS:
                self._part(block, at)
            elif word == "?":
                block.tests.append((block.statement, at))
            elif word == "in":
                block.part = at + 1
            elif word in _SHORTCUTS:
                self._end_operand(block, at)
                block.shortcut = at
            elif word == ";" or block.opener != ARITHMETIC:
                self._end_statement(block, at)
        for block in blocks[1:]:
            self._question(block.start, f"'{block.opener}' is never closed")
        while blocks:
            self._end_statement(blocks.pop(), len(words) - 1)
        self._note_commands()
        operators = frozenset(self._lexer.operators)
        return Reading(self._tokens, self._spans, self._flow, operators, self._top_level())

    def _question(self, at: int, reason: str) -> None:
        self._tokens.question(self._tokens.lines[at], reason)

    def _open(self, at: int) -> None:
        outer, word = self._blocks[-1], self._words[at]
        prefix, is_top = outer.prefix, outer.is_top and word == "{" and at == outer.statement
        if (named_at := self._lexer.functions.get(at)) is not None:
            name = self._words[named_at].strip("`")
            name = prefix + (LITERAL if name[0] in "\"'" else name[:200])
            outer.function, prefix = (name, at), bounded(name + ".")
        self._blocks.append(_Block(word, at, prefix, is_top, at + 1, part=at))
        check_nesting(len(self._blocks) - 1)

    def _part(self, block: _Block, at: int) -> None:
        word = self._words[at]
        if block.opener not in _PARTS[word]:
            self._question(at, "the syntax is not understood")
        elif word in ("then", "do"):
            block.tests.append((block.part, at))
        elif word == "elif":
            block.part = at
        elif word == PATTERN_END:
            block.is_deciding_arm = "`*`" not in self._words[block.part : at]
        elif word in ARM_ENDS:
            self._end_arm(block, at + 1)
        block.statement = at + 1

    def _end_arm(self, block: _Block, end: int) -> None:
        if block.is_deciding_arm:
            self._flow.choice(block.part, end)
        block.part, block.is_deciding_arm = end, False

    def _close(self, at: int) -> None:
        block, word, flow = self._blocks[-1], self._words[at], self._flow
        if word != _CLOSER_OF.get(block.opener):
            # `[` is a command, and `]` only its last argument.
            if word != "]":
                self._question(at, f"'{word}' closes nothing")
            return
        self._blocks.pop()
        self._end_operand(block, at)
        if word == "esac":
            self._end_arm(block, at)
            flow.switch(block.start, at + 1)
        if block.is_top:
            self._blocks[-1].statement = at + 1
        for start, test_end in block.tests:
            if word == "fi":
                flow.branch(start, at + 1, start + 1, test_end)
            elif word == "done":
                flow.loop(block.start, at + 1, block.start + 1, test_end)
            else:
                flow.branch(start, at, start, test_end, BlockKind.CONDITIONAL)

    def _end_operand(self, block: _Block, end: int) -> None:
        if block.shortcut is not None:
            self._flow.shortcuts.append((block.shortcut, end))
        if block.function:
            name, body = block.function
            named_at, lines = self._lexer.functions[body], self._tokens.lines
            first = named_at - (named_at > 0 and self._words[named_at - 1] == "function")
            last = max(body, end - 1)
            end_line = lines[last if self._words[end] in _CLOSERS else end]
            self._spans.append(Span(name, first, body, last, lines[named_at], end_line))
        block.shortcut = block.function = None

    def _end_statement(self, block: _Block, at: int) -> None:
        self._end_operand(block, at)
        if block.is_top and block.statement < at:
            self._statements.append((block.statement, at + 1))
        block.statement = at + 1

    def _note_commands(self) -> None:
        for at in self._lexer.commands:
            name = self._words[at]
            if name in _JUMPS:
                self._flow.jumps.append((at, _JUMPS[name]))
            elif name not in _NO_CALLS:
                self._flow.calls.append(at)

    def _top_level(self) -> TopLevel:
        """Sort the script's own statements by the commands and assignments in them."""
        words, top = self._words, TopLevel()
        is_inside = bytearray(len(words))
        for span in self._spans:
            is_inside[span.body : span.last + 1] = b"\1" * (span.last + 1 - span.body)
        assignments = set(self._lexer.assignments)
        actions = sorted(
            at
            for at in (*self._lexer.commands, *assignments, *self._lexer.functions.values())
            if not is_inside[at] and words[at] not in _TESTS
        )
        declaring = {at for at in actions if words[at] in _IMPORTS}
        declaring.update(self._lexer.functions.values())
        for start, end in self._statements:
            held = actions[bisect_left(actions, start) : bisect_left(actions, end)]
            # A command that only works out the path of an import is part of the import.
            if held and (declaring.issuperset(held) or words[start] in _IMPORTS):
                top.imports.append((start, end))
            elif held and (words[start] in _NO_CALLS or self._only_assigns(start, end)):
                top.values.append((start, end))
            elif held:
                top.statements.append((start, end))
        return top

    def _only_assigns(self, start: int, end: int) -> bool:
        """Whether a statement starts with an assignment, and runs commands only in its values."""
        depth, commands = 0, self._commands
        for at in range(start, end):
            word = self._words[at]
            if not depth and at in commands:
                return False
            depth += (_CLOSER_OF.get(word) == ")") - (word == ")")
        return self._words[start + 1] in ("=", "+=")
