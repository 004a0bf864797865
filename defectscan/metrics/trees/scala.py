"""Scala 2 and 3, with or without braces. A lambda is part of the function that holds it."""

import re

import tree_sitter_scala
from tree_sitter import Node

from defectscan.metrics.flow import BlockKind
from defectscan.metrics.reading import Reading
from defectscan.metrics.trees import rules
from defectscan.metrics.trees.grammar import Grammar
from defectscan.metrics.trees.notes import Notes
from defectscan.metrics.trees.walk import read_text

_RUNNING = frozenset(
    "call_expression infix_expression assignment_expression try_expression match_expression".split()
)
_WRAPPED_TYPES = ("generic_type", "annotated_type", "compound_type", "applied_constructor_type")
_INDENT = re.compile(r"(?m)^[ \t]+")
# In Scala 2, `inline` is a name like any other.
_INLINE_CALL = re.compile(rb"\binline(?=\()")


def read(text: str, dialect: str) -> Reading:
    if "\t" in text:
        # The grammar takes a tab for one space, which misreads a file that is indented with both.
        text = _INDENT.sub(lambda found: found[0].expandtabs(4), text)
    reading = read_text(text, _GRAMMAR, lambda data: _INLINE_CALL.sub(b"INLINE", data))
    # A semicolon stands for a line break.
    words = reading.tokens.words
    words[:] = ["" if word == ";" else word for word in words]
    return reading


def _members(notes: Notes, node: Node) -> None:
    """The statements of a script run, and so do those in the body of a class or an object."""
    if any(outer.type == "function_definition" for outer in notes.ancestors):
        return
    for member in node.named_children:
        if member.type in _RUNNING:
            notes.top_level.statements.append(member.byte_range)
        elif member.type in ("val_definition", "var_definition") and not notes.ancestors:
            notes.top_level.values.append(member.byte_range)


def _function(notes: Notes, node: Node) -> None:
    name = node.child_by_field_name("name")
    first, body = rules.past(node, "annotation"), rules.child(node, "=")
    notes.function(node, notes.name(name), name, first, body)


def _class(notes: Notes, node: Node) -> None:
    notes.scope(node, notes.name(node.child_by_field_name("name")))


def _given(notes: Notes, node: Node) -> None:
    name = node.child_by_field_name("name")
    kind = node.child_by_field_name("return_type")
    notes.scope(node, notes.name(name) if name else _type_name(notes, kind))


def _extension(notes: Notes, node: Node) -> None:
    """Its methods are named after the type that it extends."""
    lists = [part for part in node.named_children if part.type == "parameters"]
    receiver = next((each for each in lists if not rules.child(each, "using")), node)
    parameter = rules.child(receiver, "parameter")
    notes.scope(node, _type_name(notes, parameter and parameter.child_by_field_name("type")))


def _instance(notes: Notes, node: Node) -> None:
    rules.call(notes, node)
    if body := rules.child(node, "template_body"):
        notes.scope(body, _type_name(notes, rules.past(node, "new")))


def _type_name(notes: Notes, kind: Node | None) -> str:
    """A type's own name, without its package and its arguments, which may be literals."""
    while kind and kind.type in _WRAPPED_TYPES:
        kind = kind.named_child(0)
    if kind and kind.type == "stable_type_identifier":
        kind = kind.named_children[-1]
    return notes.name(kind if kind and kind.type == "type_identifier" else None)


def _if(notes: Notes, node: Node) -> None:
    if test := node.child_by_field_name("condition"):
        notes.flow.branch(*node.byte_range, *test.byte_range)


def _for(notes: Notes, node: Node) -> None:
    if rules.child(node, "yield"):
        notes.flow.choice(*node.byte_range, BlockKind.COMPREHENSION)
    else:
        rules.loop(notes, node)


def _cases(notes: Notes, node: Node) -> None:
    """The cases of a `match`, of a `catch`, or of a function that is written as cases."""
    arms = [part for part in node.named_children if part.type == "case_clause"]
    parent = notes.parent()
    if parent.type == "catch_clause":
        for arm in arms:
            rules.catch(notes, arm)
        return
    if parent.type != "match_expression":
        rules.lambda_(notes, node)
    # One case alone, as in `pairs.map { case (a, b) => ... }`, only takes a value apart.
    if len(arms) > 1:
        rules.match(notes, node)
        rules.exhaustive(notes, arms, has_catch_all=False)


def _catch(notes: Notes, node: Node) -> None:
    if not rules.child(node, "case_block", "indented_cases"):
        rules.catch(notes, node)


def _infix(notes: Notes, node: Node) -> None:
    """An operator that is a word, as in `a max b`, is a call."""
    if operator := node.child_by_field_name("operator"):
        if operator.type == "identifier":
            notes.flow.calls.append(operator.start_byte)
        elif notes.text(operator) in ("&&", "||"):
            notes.flow.shortcuts.append((operator.start_byte, node.end_byte))


def _end_marker(notes: Notes, node: Node) -> None:
    notes.optional.append(node.start_byte)


def _needs_braces(notes: Notes, node: Node) -> bool:
    """Whether indentation groups something here. A formatter may put any value on a new line."""
    notes.nest(node)
    if (notes.parent(2).type, notes.parent().type) == ("block", "lambda_expression"):
        # In `{ item => ... }`, the braces that are written hold the body already.
        return False
    inside = rules.parts(node)
    if len(inside) != 1 or node.type == "indented_cases":
        return True
    # The indentation decides which `if` a later `else` belongs to.
    return inside[0].type == "if_expression" and node == notes.parent().child_by_field_name(
        "consequence"
    )


_GRAMMAR = Grammar(
    tree_sitter_scala.language(),
    {
        "compilation_unit template_body": _members,
        "class_definition object_definition trait_definition enum_definition": _class,
        "package_object": _class,
        "given_definition": _given,
        "extension_definition": _extension,
        "instance_expression": _instance,
        "function_definition": _function,
        "lambda_expression": rules.lambda_,
        "if_expression": _if,
        "for_expression": _for,
        "while_expression do_while_expression": rules.loop,
        "case_block indented_cases": _cases,
        "catch_clause": _catch,
        "guard": rules.guard,
        "infix_expression": _infix,
        "call_expression": rules.call,
        "return_expression throw_expression": rules.EXIT,
        "operator_identifier": rules.operator,
        "end_marker": _end_marker,
    },
    names="identifier type_identifier",
    strings="string interpolated_string",
    holes="interpolation",
    atoms="character_literal operator_identifier end_marker",
    texts="xml_text",
    comments="comment block_comment xml_comment",
    blocks="indented_block indented_cases",
    needs_braces=_needs_braces,
    keywords="inline infix opaque open transparent",
)
