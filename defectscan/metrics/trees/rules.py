"""The rules that languages share. Each notes what one kind of node means."""

from itertools import pairwise

from tree_sitter import Node

from defectscan.metrics.flow import BlockKind, Jump
from defectscan.metrics.trees.notes import Notes, Rule

_SHORTCUTS = frozenset(("&&", "||", "??", "and", "or", "&&=", "||=", "??="))


def branch(notes: Notes, node: Node, kind: BlockKind = BlockKind.IF) -> None:
    if test := node.child_by_field_name("condition"):
        notes.flow.branch(node.start_byte, node.end_byte, test.start_byte, test.end_byte, kind)
    else:
        notes.flow.choice(node.start_byte, node.end_byte, kind)


def conditional(notes: Notes, node: Node) -> None:
    branch(notes, node, BlockKind.CONDITIONAL)


def guard(notes: Notes, node: Node) -> None:
    """The further condition of a case or a `catch`."""
    end = notes.parent().end_byte
    notes.flow.branch(node.start_byte, end, *node.byte_range, BlockKind.CONDITION)


def guards(notes: Notes, node: Node, keyword: str, stop: str) -> None:
    """The same, where the grammar has no node for it: the children from `keyword` to `stop`."""
    starts = [part.start_byte for part in node.children if part.type in (keyword, stop)]
    for start, end in pairwise(starts):
        notes.flow.branch(start, node.end_byte, start, end, BlockKind.CONDITION)


def catch(notes: Notes, node: Node) -> None:
    notes.flow.choice(node.start_byte, node.end_byte, BlockKind.CATCH)


def match(notes: Notes, node: Node) -> None:
    """A whole `switch` or `match`, whose arms another rule notes."""
    notes.flow.switch(node.start_byte, node.end_byte)


def choice(notes: Notes, node: Node) -> None:
    notes.flow.choice(node.start_byte, node.end_byte)


def exhaustive(notes: Notes, arms: list[Node], has_catch_all: bool) -> None:
    """The arms, but for a catch-all, of a `match` that no value may pass unmatched.

    If it has no catch-all, its last arm is taken when no other is, and so decides nothing.
    """
    for arm in arms if has_catch_all else arms[:-1]:
        choice(notes, arm)


def loop(notes: Notes, node: Node) -> None:
    if test := node.child_by_field_name("condition"):
        notes.flow.loop(node.start_byte, node.end_byte, test.start_byte, test.end_byte)
    else:
        notes.flow.loop(node.start_byte, node.end_byte)


def shortcut(notes: Notes, node: Node) -> None:
    operator = node.child_by_field_name("operator")
    if operator and operator.type in _SHORTCUTS:
        notes.flow.shortcuts.append((operator.start_byte, node.end_byte))


def call(notes: Notes, node: Node) -> None:
    # Noted at its arguments, for in `(a || b).f()` the call starts before the decision does.
    arguments = node.child_by_field_name("arguments")
    notes.flow.calls.append((arguments or node).start_byte)


def jump(kind: Jump) -> Rule:
    def rule(notes: Notes, node: Node) -> None:
        notes.flow.jumps.append((node.start_byte, kind))

    return rule


def operator(notes: Notes, node: Node) -> None:
    notes.operators.add(word := notes.text(node))
    if word.startswith("/*"):
        notes.doubts.append((node.start_byte, "a comment is never closed"))


def lambda_(notes: Notes, node: Node) -> None:
    notes.top_level.values.append(node.byte_range)


def named_scope(notes: Notes, node: Node) -> None:
    notes.scope(node, notes.field(node, "name"))


def switch(notes: Notes, node: Node) -> None:
    """The body of a switch whose cases fall through."""
    match(notes, notes.parent())
    end = node.end_byte
    for arm in reversed(parts(node)):
        label = arm.child(0)
        if label is None or label.type not in ("case", "default"):
            continue
        # A label with no statement of its own leads to those of the next.
        if parts(arm, named=False)[-1].type != ":":
            end = arm.end_byte
        notes.flow.arms.append((arm.start_byte, end))
        if label.type == "case":
            notes.flow.choice(arm.start_byte, end)


def parts(node: Node, named: bool = True) -> list[Node]:
    """A node's children, without comments."""
    return [
        child for child in (node.named_children if named else node.children) if not child.is_extra
    ]


def child(node: Node, *kinds: str) -> Node | None:
    """The first child of one of these kinds."""
    for part in node.children:
        if part.type in kinds:
            return part
    return None


def past(node: Node, *kinds: str) -> Node | None:
    """The first child that is no comment and none of `kinds`, such as attributes."""
    for index in range(node.child_count):
        child = node.child(index)
        if child and not child.is_extra and child.type not in kinds:
            return child
    return None


EXIT = jump(Jump.EXIT)
BREAK = jump(Jump.BREAK)
CONTINUE = jump(Jump.CONTINUE)
GOTO = jump(Jump.GOTO)
