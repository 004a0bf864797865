"""JavaScript and TypeScript, with JSX."""

import re
from functools import cache

from tree_sitter import Node, Tree

from defectscan.metrics.names import as_written
from defectscan.metrics.reading import ANONYMOUS, Reading
from defectscan.metrics.trees import rules
from defectscan.metrics.trees.grammar import Grammar
from defectscan.metrics.trees.javascript_names import binding_of, closure_name, own_name
from defectscan.metrics.trees.jsx import without_bare_ampersands
from defectscan.metrics.trees.notes import Notes, Rule
from defectscan.metrics.trees.parsing import parse
from defectscan.metrics.trees.walk import read_tree

# Where parentheses around a whole value only let it be wrapped.
_WRAPS_VALUE = frozenset(
    ("return_statement", "arrow_function", "variable_declarator", "assignment_expression", "pair")
)
_ASSIGNING = ("lexical_declaration", "variable_declaration", "assignment_expression")
_CONSTANT_OR_EXPORT = re.compile(rb"(?:const|var)\s+[A-Z_][A-Z\d_]*\b|(?:module\.)?exports\b")
_RUNNING = frozenset(
    "call_expression new_expression await_expression unary_expression update_expression "
    "augmented_assignment_expression binary_expression parenthesized_expression "
    "sequence_expression try_statement throw_statement switch_statement".split()
)
# The field in which each kind of node may hold an import. With none, it is the first child.
_TOWARDS_IMPORT = {
    "lexical_declaration": "",
    "variable_declaration": "",
    "await_expression": "",
    "variable_declarator": "value",
    "assignment_expression": "right",
    "member_expression": "object",
    "call_expression": "function",
}


def read(text: str, dialect: str) -> Reading:
    data = text.encode(errors="replace")
    grammar = _grammar(dialect)
    tree = _parse(grammar, data, has_jsx=dialect != "typescript")
    if dialect == "javascript" and tree.root_node.has_error:
        # Flow's annotations are close enough to TypeScript's. Two trees would double the memory.
        del tree
        tree = _parse(_grammar("tsx"), data, has_jsx=True)
        if not tree.root_node.has_error or b"@flow" in data:
            grammar = _grammar("tsx")
        else:
            del tree
            tree = _parse(grammar, data, has_jsx=True)
    return read_tree(tree, data, grammar)


def _parse(grammar: Grammar, data: bytes, has_jsx: bool) -> Tree:
    tree = parse(grammar.language, data)
    if not (has_jsx and tree.root_node.has_error and b"&" in data):
        return tree
    del tree
    return parse(grammar.language, without_bare_ampersands(grammar.language, data))


def _function(notes: Notes, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        notes.function(node, own_name(notes, name), name, rules.past(node, "decorator"))
    else:
        notes.function(node, closure_name(notes, node), None, None)


def _arrow(notes: Notes, node: Node) -> None:
    notes.function(node, closure_name(notes, node), None, None)
    parameters = node.child_by_field_name("parameters")
    if parameters and parameters.named_child_count and len(rules.parts(parameters)) == 1:
        notes.optional += (parameters.start_byte, parameters.end_byte - 1)


def _class(notes: Notes, node: Node) -> None:
    name = node.child_by_field_name("name")
    notes.scope(node, notes.text(name) if name else binding_of(notes)[0] or ANONYMOUS)


def _object(notes: Notes, node: Node) -> None:
    name = binding_of(notes)[0]
    if name and as_written(name) not in ("default", "exports"):
        notes.scope(node, name)


def _parentheses(notes: Notes, node: Node) -> None:
    inner = rules.past(node, "(")
    if notes.parent().type in _WRAPS_VALUE or (inner and inner.type.startswith("jsx_")):
        notes.optional += (node.start_byte, node.end_byte - 1)
    if inner and inner.type == "object" and notes.parent().type == "arrow_function":
        # `() => ({})` returns an object, and `() => {}` nothing.
        notes.written |= {node.start_byte: "(", node.end_byte - 1: ")"}


def _members(notes: Notes, node: Node) -> None:
    # Members of a type may be parted by commas, semicolons or line breaks.
    notes.optional += [child.start_byte for child in node.children if child.type in (";", ",")]


def _program(notes: Notes, node: Node) -> None:
    top = notes.top_level
    for statement in node.named_children:
        is_expression = statement.type == "expression_statement"
        value = statement.named_child(0) if is_expression else statement
        if value is None:
            continue
        if statement.type == "import_statement" or _imports(notes, value):
            top.imports.append(statement.byte_range)
        elif value.type in _ASSIGNING:
            if not _CONSTANT_OR_EXPORT.match(notes.data, value.start_byte):
                top.values.append(statement.byte_range)
        elif value.type in _RUNNING:
            top.statements.append(statement.byte_range)


def _imports(notes: Notes, node: Node | None) -> bool:
    """Whether this is a `require` or an `import()`, or gives a name to a part of one."""
    while node and node.type in _TOWARDS_IMPORT:
        field = _TOWARDS_IMPORT[node.type]
        if node.type == "call_expression":
            return notes.field(node, field) in ("require", "import")
        node = node.child_by_field_name(field) if field else node.named_child(0)
    return False


def _break(notes: Notes, node: Node) -> None:
    (rules.GOTO if node.child_by_field_name("label") else rules.BREAK)(notes, node)


_RULES: dict[str, Rule] = {
    "program": _program,
    "function_declaration function_expression method_definition": _function,
    "generator_function generator_function_declaration": _function,
    "arrow_function": _arrow,
    "class class_declaration abstract_class_declaration": _class,
    "object": _object,
    "parenthesized_expression": _parentheses,
    "object_type interface_body": _members,
    "if_statement": rules.branch,
    "ternary_expression": rules.conditional,
    "for_statement for_in_statement while_statement do_statement": rules.loop,
    "catch_clause": rules.catch,
    "switch_body": rules.switch,
    "binary_expression augmented_assignment_expression": rules.shortcut,
    "call_expression new_expression": rules.call,
    "return_statement throw_statement": rules.EXIT,
    "break_statement": _break,
    "continue_statement": rules.CONTINUE,
}


@cache
def _grammar(dialect: str) -> Grammar:
    if dialect == "javascript":
        from tree_sitter_javascript import language
    elif dialect == "tsx":
        from tree_sitter_typescript import language_tsx as language
    else:
        from tree_sitter_typescript import language_typescript as language
    return Grammar(
        language(),
        _RULES,
        names="identifier property_identifier type_identifier shorthand_property_identifier "
        "shorthand_property_identifier_pattern statement_identifier",
        strings="string template_string template_literal_type",
        holes="template_substitution",
        atoms="regex",
        texts="jsx_text",
        comments="comment html_comment hash_bang_line",
        statements="expression_statement lexical_declaration variable_declaration "
        "return_statement throw_statement break_statement continue_statement do_statement "
        "import_statement type_alias_declaration debugger_statement",
        keywords="?. import ${",
    )
