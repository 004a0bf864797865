"""PHP. A closure is a function, and an arrow function is part of the function that holds it."""

import re

import tree_sitter_php
from tree_sitter import Node

from defectscan.metrics.names import LITERAL, respelled
from defectscan.metrics.reading import ANONYMOUS, Reading, callback_of
from defectscan.metrics.trees import rules
from defectscan.metrics.trees.grammar import Grammar
from defectscan.metrics.trees.notes import Notes
from defectscan.metrics.trees.walk import read_text

_RUNNING = ("echo_statement", "try_statement", "exit_statement", "switch_statement")
_DEFINITIONS = ("function_definition", "class_declaration", "interface_declaration")
# Names and variables, with `->`, `::` or brackets between them. A number is a literal too.
_PLAIN = re.compile(r"(?:(?!\d)[\w$]++|->|::|[\[\]\\])++")


def read(text: str, dialect: str) -> Reading:
    return read_text(text, _GRAMMAR)


def _program(notes: Notes, node: Node) -> None:
    top = notes.top_level
    for statement in node.named_children:
        if statement.type == "namespace_definition":
            if body := statement.child_by_field_name("body"):
                _program(notes, body)
        elif _declares(notes, statement):
            top.imports.append(statement.byte_range)
        elif statement.type == "expression_statement" and (value := statement.named_child(0)):
            is_value = value.type == "assignment_expression"
            (top.values if is_value else top.statements).append(statement.byte_range)
        elif statement.type in _RUNNING:
            top.statements.append(statement.byte_range)


def _declares(notes: Notes, node: Node) -> bool:
    """Whether a statement imports or defines, be it under `if (!function_exists(...))`."""
    if node.type == "if_statement" and not node.child_by_field_name("alternative"):
        body = node.child_by_field_name("body") or node.children[-1]
        inside = rules.parts(body) if body.type == "compound_statement" else [body]
        return bool(inside) and all(_declares(notes, statement) for statement in inside)
    if node.type == "expression_statement" and (value := node.named_child(0)):
        is_import = value.type.startswith(("require_", "include_"))
        return is_import or notes.field(value, "function") == "define"
    return node.type in _DEFINITIONS or node.type == "namespace_use_declaration"


def _function(notes: Notes, node: Node) -> None:
    if node.child_by_field_name("body"):
        name = node.child_by_field_name("name") or next(
            (child for child in node.named_children if child.type == "name"), None
        )
        notes.function(node, notes.text(name), name, rules.past(node, "attribute_list"))


def _closure(notes: Notes, node: Node) -> None:
    parent, name = notes.parent(), ANONYMOUS
    if parent.type == "assignment_expression":
        left = notes.field(parent, "left")
        name = left.rpartition("->")[2]
        if not _PLAIN.fullmatch(left):
            name = respelled(name, _last_name(notes, parent.child_by_field_name("left")))
    elif parent.type == "array_element_initializer" and parent.named_child(0) != node:
        key = notes.text(parent.named_child(0))
        name = key if _PLAIN.fullmatch(key) else respelled(key.strip("'\""), LITERAL)
    elif parent.type == "argument":
        call = notes.parent(3)
        callee = call.child_by_field_name("name") or call.child_by_field_name("function")
        if callee and callee.type in ("name", "qualified_name"):
            name = callback_of(notes.text(callee).rpartition("\\")[2])
    notes.function(node, name, None, rules.past(node, "attribute_list"))


def _last_name(notes: Notes, target: Node | None) -> str:
    """The name that ends a target: `routes[...]` of `$this->routes['/a']`."""
    index = ""
    while target and target.type == "subscript_expression":
        target, index = target.named_child(0), "[...]"
    if target and target.type in ("member_access_expression", "scoped_property_access_expression"):
        target = target.child_by_field_name("name")
    is_named = target is not None and target.type in ("name", "variable_name")
    return notes.text(target) + index if is_named else ANONYMOUS


def _match(notes: Notes, node: Node) -> None:
    rules.match(notes, notes.parent())
    arms = rules.parts(node)
    deciding = [arm for arm in arms if arm.type == "match_conditional_expression"]
    rules.exhaustive(notes, deciding, has_catch_all=len(deciding) < len(arms))


def _hooks(notes: Notes, node: Node) -> None:
    for part in notes.parent().named_children:
        if part.type == "property_element":
            notes.scope(node, notes.field(part, "name"))
            break


def _else_if(notes: Notes, node: Node) -> None:
    if test := node.child_by_field_name("condition"):
        notes.flow.branch(node.start_byte, notes.parent().end_byte, *test.byte_range)


def _break(notes: Notes, node: Node) -> None:
    # `break 2` leaves more than the case or loop that it is in.
    (rules.GOTO if rules.parts(node) else rules.BREAK)(notes, node)


_GRAMMAR = Grammar(
    tree_sitter_php.language_php(),
    {
        "program": _program,
        "class_declaration trait_declaration enum_declaration anonymous_class": rules.named_scope,
        "function_definition method_declaration property_hook": _function,
        "anonymous_function": _closure,
        "property_hook_list": _hooks,
        "if_statement": rules.branch,
        "conditional_expression": rules.conditional,
        "else_if_clause": _else_if,
        "for_statement foreach_statement while_statement do_statement": rules.loop,
        "catch_clause": rules.catch,
        "match_block": _match,
        "switch_block": rules.switch,
        "binary_expression augmented_assignment_expression": rules.shortcut,
        "function_call_expression member_call_expression scoped_call_expression": rules.call,
        "nullsafe_member_call_expression object_creation_expression": rules.call,
        "return_statement throw_expression exit_statement": rules.EXIT,
        "break_statement": _break,
        "continue_statement": rules.CONTINUE,
        "goto_statement": rules.GOTO,
    },
    names="name variable_name",
    strings="string encapsed_string heredoc nowdoc shell_command_expression",
    texts="text",
    keywords="<?php <?= ?> void never mixed",
    separator="::",
)
