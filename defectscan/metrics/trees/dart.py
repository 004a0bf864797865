"""Dart. A getter or a constructor is a function, and a closure is part of its function."""

from collections.abc import Iterator

import tree_sitter_dart
from tree_sitter import Node

from defectscan.metrics.flow import BlockKind
from defectscan.metrics.reading import Reading
from defectscan.metrics.trees import rules
from defectscan.metrics.trees.grammar import Grammar
from defectscan.metrics.trees.notes import Notes
from defectscan.metrics.trees.walk import read_text

_SHORTCUTS = ("logical_and_operator", "logical_or_operator", "??", "??=")
_CASES = ("switch_statement_case", "switch_statement_default")


def read(text: str, dialect: str) -> Reading:
    return read_text(text, _GRAMMAR)


def _type(notes: Notes, node: Node) -> None:
    """An extension that has no name of its own is named after the type that it extends."""
    name = node.child_by_field_name("name") or rules.child(node, "identifier")
    # Of `ui.Color`, the last name is the type's own.
    types = [part for part in node.children if part.type == "type_identifier"]
    notes.scope(node, notes.text(name or (types[-1] if types else None)))


def _split_strings(node: Node) -> Iterator[list[Node]]:
    """Each string runs from its opening quote to the next of that kind. A comment stands alone."""
    parts: list[Node] = []
    for part in node.children:
        parts.append(part)
        if parts[0].is_extra or (len(parts) > 1 and part.type == parts[0].type.removeprefix("r")):
            yield parts
            parts = []
    if parts:
        yield parts


def _body(notes: Notes, node: Node) -> None:
    """The grammar has no node for a function: its body only follows its head."""
    head = node.prev_named_sibling
    while head and head.is_extra:
        head = head.prev_named_sibling
    if head and head.type.endswith("_signature"):
        _add(notes, node, head, rules.child(head, "initializers") or node)


def _initializers(notes: Notes, node: Node) -> None:
    """A constructor that sets fields in its initializer list has that list for its body."""
    head = notes.parent()
    if head.type == "declaration" and any(
        rules.child(entry, "field_initializer") for entry in node.named_children
    ):
        _add(notes, head, head, node)


def _add(notes: Notes, node: Node, head: Node, body: Node) -> None:
    signature = next((part for part in head.children if part.type.endswith("_signature")), head)
    if signature.type == "operator_signature":
        kinds = [part.type for part in signature.children]
        named_at = signature.children[kinds.index("operator") + 1]
        name = f"operator {notes.text(named_at)}"
    else:
        # Of `Cart.empty`, the last name is the constructor's own.
        names = [part for part in signature.children if part.type in ("identifier", "new")]
        named_at = names[-1] if names else signature
        name = notes.text(named_at) + ("=" if signature.type == "setter_signature" else "")
    notes.function(node, name, named_at, head, body)


def _if(notes: Notes, node: Node) -> None:
    """An `if` among the items of a list, as a widget's children have, is an expression."""
    kind = BlockKind.IF if node.type == "if_statement" else BlockKind.CONDITIONAL
    if (opener := rules.child(node, "(")) and (closer := rules.child(node, ")")):
        notes.flow.branch(*node.byte_range, opener.start_byte, closer.end_byte, kind)
        rules.guards(notes, node, "when", ")")


def _for_element(notes: Notes, node: Node) -> None:
    notes.flow.choice(*node.byte_range, BlockKind.COMPREHENSION)


def _for(notes: Notes, node: Node) -> None:
    head = rules.child(node, "for_loop_parts") or node
    tests = head.children_by_field_name("condition")
    test = (tests[0].start_byte, tests[-1].end_byte) if tests else (0, 0)
    notes.flow.loop(*node.byte_range, *test)


def _conditional(notes: Notes, node: Node) -> None:
    if mark := rules.child(node, "?"):
        test = node.start_byte, mark.start_byte
        notes.flow.branch(*node.byte_range, *test, BlockKind.CONDITIONAL)


def _shortcuts(notes: Notes, node: Node) -> None:
    for part in node.children:
        if part.type in _SHORTCUTS:
            notes.flow.shortcuts.append((part.start_byte, node.end_byte))


def _switch(notes: Notes, node: Node) -> None:
    rules.match(notes, notes.parent())
    end = node.end_byte
    for arm in reversed([part for part in node.named_children if part.type in _CASES]):
        parts = rules.parts(arm, named=False)
        # A label with no statement of its own leads to those of the next.
        if parts[-1].type != ":":
            end = arm.end_byte
        notes.flow.arms.append((arm.start_byte, end))
        if arm.type == "switch_statement_case" and not _takes_all(notes, parts):
            notes.flow.choice(arm.start_byte, end)
            rules.guards(notes, arm, "when", ":")


def _takes_all(notes: Notes, label: list[Node]) -> bool:
    """Whether a label is `case _:` or `case var other:`."""
    if len(label) < 3 or label[2].type != ":":
        return False
    untyped = [part.type for part in rules.parts(label[1])[:-1]]
    if label[1].type == "variable_pattern":
        return untyped in (["inferred_type"], ["final_builtin"])
    return notes.text(label[1]) == "_"


def _switch_expression(notes: Notes, node: Node) -> None:
    rules.match(notes, node)
    arms = [part for part in node.named_children if part.type == "switch_expression_case"]
    rules.exhaustive(notes, arms, has_catch_all=False)
    for arm in arms:
        rules.guards(notes, arm, "when", "=>")


def _try(notes: Notes, node: Node) -> None:
    """Each block after the first handles an error, be it after `on` or after `catch`."""
    start = None
    for part in rules.parts(node, named=False):
        if start is None and part.type in ("on", "catch_clause"):
            start = part.start_byte
        elif start is not None and part.type == "block":
            notes.flow.choice(start, part.end_byte, BlockKind.CATCH)
            start = None


def _break(notes: Notes, node: Node) -> None:
    (rules.GOTO if rules.child(node, "identifier") else rules.BREAK)(notes, node)


_GRAMMAR = Grammar(
    tree_sitter_dart.language(),
    {
        "class_definition mixin_declaration enum_declaration": _type,
        "extension_declaration extension_type_declaration": _type,
        "function_body": _body,
        "initializers": _initializers,
        "function_expression": rules.lambda_,
        "if_statement if_element": _if,
        "for_element": _for_element,
        "for_statement": _for,
        "while_statement do_statement": rules.loop,
        "conditional_expression": _conditional,
        "logical_and_expression logical_or_expression if_null_expression": _shortcuts,
        "assignment_expression assignment_expression_without_cascade": _shortcuts,
        "switch_block": _switch,
        "switch_expression": _switch_expression,
        "try_statement": _try,
        "arguments": rules.call,
        "return_statement throw_expression rethrow_expression": rules.EXIT,
        "throw_expression_without_cascade": rules.EXIT,
        "break_statement": _break,
        "continue_statement": rules.CONTINUE,
    },
    names="identifier type_identifier identifier_dollar_escaped",
    strings="string_literal",
    holes="template_substitution",
    split_strings=_split_strings,
    atoms="symbol_literal",
    comments="comment documentation_comment script_tag",
    keywords="assert break const rethrow void + - ++ -- != of",
)
