"""One pass over a syntax tree, which gives the tokens and runs the language's rules."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from itertools import accumulate, count, repeat
from operator import add

from tree_sitter import Node, Tree

from defectscan.metrics.limits import MAX_NESTING, check_nesting
from defectscan.metrics.reading import (
    FIELD_END,
    FIELD_START,
    Reading,
    Span,
    Tokens,
    simplified,
    squeezed,
)
from defectscan.metrics.trees import grammar as actions
from defectscan.metrics.trees.errors import first_error
from defectscan.metrics.trees.grammar import BLOCK, ENTER, NAME, STATEMENT, Grammar
from defectscan.metrics.trees.notes import Notes
from defectscan.metrics.trees.parsing import parse

_DEPTH = {"(": 1, "[": 1, "{": 1, "${": 1, "#{": 1, "#[": 1, ")": -1, "]": -1, "}": -1}


def read_text(
    text: str, grammar: Grammar, disguise: Callable[[bytes], bytes] | None = None
) -> Reading:
    """`disguise` respells, at the same length, sound code that the grammar takes for an error.

    Only the parser sees the new spelling. The tokens are still those of the text.
    """
    data = text.encode(errors="replace")
    tree = parse(grammar.language, data)
    if disguise and tree.root_node.has_error and (disguised := disguise(data)) != data:
        # Two trees would double the memory.
        del tree
        tree = parse(grammar.language, disguised)
    return read_tree(tree, data, grammar)


def read_tree(tree: Tree, data: bytes, grammar: Grammar) -> Reading:
    walk = _Walk(data, grammar)
    walk.visit(tree.root_node)
    reading = walk.reading()
    if tree.root_node.has_error and (error := first_error(tree.root_node, data)):
        reading.tokens.question(walk.line_of(error[0]), error[1])
    return reading


class _Walk:
    def __init__(self, data: bytes, grammar: Grammar) -> None:
        self._data = data
        self._grammar = grammar
        self._notes = Notes(data, grammar.separator)
        self._tokens = Tokens()
        self._starts: list[int] = []
        self._implied: list[int] = []
        self._depth = 0
        # The offset of the line break that ends each line, after a stand-in for line 0.
        ends = [-1, *map(add, accumulate(map(len, data.split(b"\n"))), count())]
        self.line_of = partial(bisect_left, ends)

    def visit(self, root: Node) -> None:
        data, notes, words, starts = self._data, self._notes, self._tokens.words, self._starts
        action_of, rule_of = self._grammar.actions, self._grammar.rules
        operators, ancestors = self._grammar.operators, notes.ancestors
        cursor = root.walk()
        descend, advance = cursor.goto_first_child, cursor.goto_next_sibling
        entered: list[str | int] = []
        while True:
            node: Node = cursor.node  # type: ignore[assignment]
            kind = node.kind_id
            action = action_of[kind]
            if action is NAME:
                start = node.start_byte
                word = data[start : node.end_byte].decode()
                words.append(f"`{word}`" if word in operators else word)
                starts.append(start)
            elif type(action) is str:
                words.append(action)
                starts.append(node.start_byte)
            else:
                if rule := rule_of[kind]:
                    rule(notes, node)
                if action is BLOCK:
                    action = self._open_block(node)
                if (action is ENTER or action is STATEMENT or action is BLOCK) and descend():
                    ancestors.append(node)
                    entered.append(action)
                    if len(ancestors) > MAX_NESTING:
                        self._depth = len(ancestors)
                    continue
                self._leaf(node, action)
            while not advance():
                if not cursor.goto_parent():
                    return
                node = ancestors.pop()
                action = entered.pop()
                if action is STATEMENT and words and words[-1] != ";":
                    self._imply(";", node.end_byte)
                elif action is BLOCK:
                    self._imply("}", node.end_byte - 1)

    def _open_block(self, node: Node) -> int:
        if not (
            self._starts and node.child_count and self._grammar.needs_braces(self._notes, node)
        ):
            return ENTER
        self._imply("{", node.start_byte - 1)
        return BLOCK

    def _imply(self, word: str, start: int) -> None:
        """Add a token that is not written. It stands on the line where the one before it ends."""
        self._implied.append(len(self._starts))
        self._tokens.words.append(word)
        self._starts.append(max(start, self._starts[-1]))

    def _leaf(self, node: Node, action: str | int) -> None:
        start, end = node.start_byte, node.end_byte
        if action is actions.SKIP or start == end:
            return
        if action is actions.STRING:
            self._strings(node)
            return
        text = self._data[start:end].decode(errors="replace")
        if action is actions.COMMENT:
            text, line = text.rstrip(), self.line_of(start)
            self._tokens.comments.append((line, line + text.count("\n"), text))
            if text.startswith("/*") and not text.endswith("*/"):
                self._tokens.question(line, "a comment is never closed")
        elif action is actions.TEXT:
            if words := text.strip():
                blank = len(text[: len(text) - len(text.lstrip())].encode())
                self._add(f'"{squeezed(words)}"', start + blank, words.count("\n"))
        elif not text.isspace():
            self._add(text, start, text.rstrip().count("\n"))

    def _add(self, word: str, start: int, line_breaks: int) -> None:
        if line_breaks:
            line = self.line_of(start)
            self._tokens.more_lines.append((len(self._starts), line, line + line_breaks))
            word = squeezed(word)
        self._tokens.words.append(word)
        self._starts.append(start)

    def _strings(self, node: Node) -> None:
        self._notes.ancestors.append(node)
        if not self._grammar.split_strings:
            self._string(*node.byte_range, node.named_children)
        else:
            for parts in self._grammar.split_strings(node):
                if parts[0].is_extra:
                    self.visit(parts[0])
                else:
                    self._string(parts[0].start_byte, parts[-1].end_byte, parts)
        self._notes.ancestors.pop()

    def _string(self, start: int, end: int, parts: list[Node]) -> None:
        """One operand, followed by the tokens of any code that it holds."""
        holes = [part for part in parts if part.type in self._grammar.holes]
        if not holes:
            text = self._data[start:end].decode(errors="replace")
            if not text.isspace():
                word = simplified(f'"{text[1:-1]}"', text) if text.startswith("'") else text
                self._add(word, start, text.rstrip().count("\n"))
            return
        edges = [start, *(edge for hole in holes for edge in hole.byte_range), end]
        text = "{}".join(
            self._data[a:b].decode(errors="replace")
            for a, b in zip(edges[::2], edges[1::2], strict=True)
        )
        self._add(text, start, self.line_of(end - 1) - self.line_of(start))
        for hole in holes:
            self._add(FIELD_START, hole.start_byte, 0)
            self.visit(hole)
            self._add(FIELD_END, hole.end_byte - 1, 0)
        # The string's end is on the page, so a function that ends with it must reach that line.
        self._add("", end - 1, 0)

    def reading(self) -> Reading:
        notes, tokens = self._notes, self._tokens
        if self._depth:
            check_nesting(max(accumulate(map(_DEPTH.get, tokens.words, repeat(0))), default=0))
        lines = tokens.lines = list(map(self.line_of, self._starts))
        last_lines = {position: last for position, _, last in tokens.more_lines}
        for position in self._implied:
            lines[position] = last_lines.get(position - 1, lines[position - 1])

        for offset, reason in notes.doubts[:1]:
            tokens.question(self.line_of(offset), reason)

        position_of = partial(bisect_left, self._starts)
        for offset in notes.optional:
            position = bisect_left(self._starts, offset + 1) - 1
            if position >= 0:
                tokens.words[position] = ""
        for offset, written in notes.written.items():
            position = bisect_left(self._starts, offset + 1) - 1
            tokens.words[position] = simplified(tokens.words[position], written)
        spans = []
        for name, start, named_at, body, end, is_closure in notes.functions:
            first, last = position_of(start), position_of(end) - 1
            if first <= last:
                end_line = last_lines.get(last, lines[last])
                start_line = min(self.line_of(named_at), end_line)
                places = first, position_of(body), last, start_line, end_line
                spans.append(Span(name, *places, is_closure=is_closure))
        return Reading(
            tokens,
            spans,
            notes.flow.moved(position_of),
            self._grammar.operators | notes.operators,
            notes.top_level.moved(position_of),
            [(position_of(start), position_of(end)) for start, end in notes.tests],
        )
