"""The decisions in a Rust macro. The grammar gives only its tokens, grouped by their brackets."""

import re
from itertools import pairwise

from tree_sitter import Node

from defectscan.metrics.flow import BlockKind, Flow, Jump
from defectscan.metrics.trees import rules
from defectscan.metrics.trees.notes import Notes

_MAY_DECIDE = re.compile(rb"\b(?:if|for|while|loop|match|else)\b|&&|\|\||=>")
# What these hold is quoted, and does not run here.
_QUOTING = frozenset(("quote", "quote_spanned", "parse_quote", "parse_quote_spanned", "stringify"))
_SELECTING = frozenset(("select", "select_biased"))
_GROUPS = ("token_tree", "token_repetition")
_JUMPS = {"return": Jump.EXIT, "break": Jump.BREAK, "continue": Jump.CONTINUE}
# After any of these, `||` starts a closure and `&&` a reference.
_BEFORE_VALUE = frozenset("move async return in if while match else mut as break".split())
_HEADER_ENDS = frozenset(("{}", "=>", ";", ",", "if", "match", "while", "for"))


def note_invocation(notes: Notes, node: Node) -> None:
    rules.call(notes, node)
    if _MAY_DECIDE.search(notes.data, node.start_byte, node.end_byte):
        name = notes.field(node, "macro").rpartition("::")[2]
        _note_groups(notes, [(name, node.named_children[-1])])


def note_definition(notes: Notes, node: Node) -> None:
    """A `macro_rules!` that decides something is a function, named as it is called."""
    before = len(notes.flow.decisions) + len(notes.flow.shortcuts)
    bodies = (rule.child_by_field_name("right") for rule in node.named_children)
    _note_groups(notes, [("", body) for body in bodies if body])
    if len(notes.flow.decisions) + len(notes.flow.shortcuts) > before:
        name = node.child_by_field_name("name")
        notes.function(node, notes.text(name) + "!", name, None, body=name and name.next_sibling)


def _note_groups(notes: Notes, pending: list[tuple[str, Node]]) -> None:
    """Each group comes with the name of the macro whose arguments it is, if any."""
    while pending:
        macro, node = pending.pop()
        if macro in _QUOTING:
            continue
        group = _Group(notes.data, node)
        group.note(notes.flow)
        if macro in _SELECTING:
            group.note_arms(notes.flow, node.start_byte)
        for at, part in enumerate(group.nodes):
            if part.type in _GROUPS:
                is_invoked = at > 1 and group.words[at - 1] == "!"
                pending.append((group.words[at - 2] if is_invoked else "", part))


class _Group:
    """The tokens between two brackets. An inner group is one word, such as `{}`."""

    def __init__(self, data: bytes, node: Node) -> None:
        self._data = data
        self.nodes = rules.parts(node, named=False)
        self.words = [self._word(part) for part in self.nodes]
        # The end of each `if` with its `else` branches, by its position.
        self._ends: dict[int, int] = {}

    def _word(self, node: Node) -> str:
        start, end = node.byte_range
        if node.type == "token_tree":
            return chr(self._data[start]) + chr(self._data[end - 1])
        return self._data[start : min(end, start + 40)].decode(errors="replace")

    def note(self, flow: Flow) -> None:
        """From the last token to the first, so that the end of an `else if` is known."""
        words, nodes = self.words, self.nodes
        for at in range(len(words) - 2, 0, -1):
            word, start = words[at], nodes[at].start_byte
            if word in _JUMPS:
                flow.jumps.append((start, _JUMPS[word]))
            elif word == "()" and (words[at - 1] == "!" or nodes[at - 1].type == "identifier"):
                flow.calls.append(start)
            elif word in ("&&", "||") and self._ends_a_value(at - 1):
                flow.shortcuts.append((start, nodes[at + 1].end_byte))
            elif word == "else" and words[at - 1] != "{}" and words[at + 1] == "{}":
                flow.choice(start, nodes[at + 1].end_byte, BlockKind.IF)
            elif word in ("if", "for", "while", "loop", "match"):
                self._note_block(flow, at)

    def _ends_a_value(self, at: int) -> bool:
        word = self.words[at]
        return word == "?" or (self.nodes[at].is_named and word not in _BEFORE_VALUE)

    def _note_block(self, flow: Flow, at: int) -> None:
        words, nodes = self.words, self.nodes
        body = at + 1
        # Braces before `=` or `in` are those of a pattern.
        while body < len(words) - 1 and (
            words[body] not in _HEADER_ENDS or words[body + 1] in ("=", "in")
        ):
            body += 1
        word, start = words[at], nodes[at].start_byte
        test, end = (nodes[at].end_byte, nodes[body].start_byte), nodes[body].end_byte
        if words[body] != "{}":
            if word == "if":
                flow.branch(start, test[1], *test, BlockKind.CONDITION)
        elif word == "match":
            _Group(self._data, nodes[body]).note_arms(flow, start)
        elif word == "if":
            if words[body + 1 : body + 2] == ["else"] and body + 2 < len(nodes):
                end = self._ends.get(body + 2, nodes[body + 2].end_byte)
            self._ends[at] = end
            flow.branch(start, end, *test)
        elif word != "for" or "in" in words[at:body]:
            flow.loop(start, end, *test)

    def note_arms(self, flow: Flow, start: int) -> None:
        """The last arm is taken when no other is."""
        arrows = [node for node, word in zip(self.nodes, self.words, strict=True) if word == "=>"]
        if arrows:
            flow.switch(start, self.nodes[-1].end_byte)
        for arrow, following in pairwise(arrows):
            flow.choice(arrow.start_byte, following.start_byte)
