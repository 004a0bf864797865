"""Rust, with its inline tests."""

import re

import tree_sitter_rust
from tree_sitter import Node

from defectscan.metrics.flow import BlockKind
from defectscan.metrics.reading import STRAY_CODE, Reading
from defectscan.metrics.trees import rules, rust_tokens
from defectscan.metrics.trees.grammar import Grammar
from defectscan.metrics.trees.notes import Notes
from defectscan.metrics.trees.parsing import parse
from defectscan.metrics.trees.rust_macros import unwrapped
from defectscan.metrics.trees.walk import read_tree

_TEST = re.compile(
    r"#!?\[(?:cfg\((?:test|all\((?:[^()]*,)?test[,)].*)\)\]"
    r"|(?:\w+::)*(?:test|bench|rstest|test_case|quickcheck|proptest|wasm_bindgen_test)[](])"
)


def read(text: str, dialect: str) -> Reading:
    written = text.encode(errors="replace")
    tree = parse(_GRAMMAR.language, written)
    data = unwrapped(_GRAMMAR.language, tree.root_node, written)
    if data != written:
        # Two trees would double the memory.
        del tree
        tree = parse(_GRAMMAR.language, data)
    reading = read_tree(tree, data, _GRAMMAR)
    reading.tests.sort()
    return reading


def _function(notes: Notes, node: Node) -> None:
    name = node.child_by_field_name("name")
    notes.function(node, notes.text(name), name, None)


def _impl(notes: Notes, node: Node) -> None:
    target = node.child_by_field_name("type")
    while target and target.type in ("generic_type", "reference_type", "pointer_type"):
        target = target.child_by_field_name("type")
    if target and target.type == "scoped_type_identifier":
        target = target.child_by_field_name("name")
    notes.scope(node, notes.text(target))


def _items(notes: Notes, node: Node) -> None:
    """Note the tests, and any statement, among the items of a file or a module."""
    if notes.tests and notes.tests[-1][0] <= node.start_byte < notes.tests[-1][1]:
        return
    start, is_test = None, False
    for item in rules.parts(node):
        if item.type == "inner_attribute_item" and _TEST.match(notes.text(item)):
            notes.tests.append(node.byte_range)
            return
        if item.type in ("expression_statement", "let_declaration"):
            value = item.named_child(0)
            if value and value.type != "macro_invocation":
                notes.doubts.append((item.start_byte, STRAY_CODE))
        start = item.start_byte if start is None else start
        if item.type == "attribute_item":
            is_test = is_test or bool(_TEST.match(notes.text(item)))
            continue
        if is_test:
            notes.tests.append((start, item.end_byte))
        start, is_test = None, False


def _match(notes: Notes, node: Node) -> None:
    rules.match(notes, notes.parent())
    arms = [child for child in node.named_children if child.type == "match_arm"]
    rules.exhaustive(notes, arms, has_catch_all=False)


def _guard(notes: Notes, node: Node) -> None:
    if test := node.child_by_field_name("condition"):
        end = notes.parent().end_byte
        notes.flow.branch(test.start_byte, end, *test.byte_range, BlockKind.CONDITION)


def _let(notes: Notes, node: Node) -> None:
    if otherwise := node.child_by_field_name("alternative"):
        notes.flow.choice(*otherwise.byte_range, BlockKind.IF)


def _let_chain(notes: Notes, node: Node) -> None:
    for child in node.children:
        if child.type == "&&":
            notes.flow.shortcuts.append((child.start_byte, node.end_byte))


_GRAMMAR = Grammar(
    tree_sitter_rust.language(),
    {
        "source_file declaration_list": _items,
        "function_item": _function,
        "closure_expression": rules.lambda_,
        "impl_item": _impl,
        "trait_item": rules.named_scope,
        "if_expression": rules.branch,
        "for_expression while_expression loop_expression": rules.loop,
        "match_block": _match,
        "match_pattern": _guard,
        "let_declaration": _let,
        "let_chain": _let_chain,
        "binary_expression": rules.shortcut,
        "call_expression": rules.call,
        "macro_invocation": rust_tokens.note_invocation,
        "macro_definition": rust_tokens.note_definition,
        "return_expression": rules.EXIT,
        "break_expression": rules.BREAK,
        "continue_expression": rules.CONTINUE,
    },
    names="identifier field_identifier type_identifier shorthand_field_identifier",
    strings="string_literal raw_string_literal",
    atoms="lifetime label char_literal",
    comments="line_comment block_comment shebang",
    keywords="mut crate super",
    separator="::",
)
