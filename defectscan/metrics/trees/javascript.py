"""JavaScript and TypeScript, with JSX."""

import re
from functools import cache

from tree_sitter import Node

from defectscan.metrics.reading import ANONYMOUS, Reading, callback_of
from defectscan.metrics.trees import rules
from defectscan.metrics.trees.errors import first_error
from defectscan.metrics.trees.grammar import Grammar
from defectscan.metrics.trees.notes import Notes, Rule
from defectscan.metrics.trees.parsing import parse
from defectscan.metrics.trees.walk import read_tree

# The field of each kind of parent that says what its value is bound to.
_BINDERS = {
    "variable_declarator": "name",
    "assignment_expression": "left",
    "augmented_assignment_expression": "left",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
}
_WRAPPERS = frozenset(
    ("parenthesized_expression", "as_expression", "satisfies_expression", "jsx_expression")
) | {"ternary_expression", "binary_expression"}
_MODULE_OBJECTS = frozenset(("module", "exports", "this", "prototype"))
# Where parentheses around a whole value only let it be wrapped.
_WRAPS_VALUE = frozenset(
    ("return_statement", "arrow_function", "variable_declarator", "assignment_expression", "pair")
)
_ASSIGNING = ("lexical_declaration", "variable_declaration", "assignment_expression")
_CONSTANT_OR_EXPORT = re.compile(rb"(?:const|var)\s+[A-Z_][A-Z\d_]*\b|(?:module\.)?exports\b")
_LONE_AMPERSAND = re.compile(rb"(?<![&|])&(?![&|])")
# Their functions that take a function first give one back, as `React.memo` does.
_WRAPPING_LIBRARIES = ("React", "_", "lodash")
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
    tree = parse(grammar.language, data)
    if dialect == "javascript" and tree.root_node.has_error:
        # Flow's annotations are close enough to TypeScript's.
        typed = _grammar("tsx")
        typed_tree = parse(typed.language, data)
        if not typed_tree.root_node.has_error or b"@flow" in data:
            grammar, tree = typed, typed_tree
    if b"&" in data and tree.root_node.has_error and first_error(tree.root_node, data):
        # The grammar trips over a bare `&` in JSX. A `|` may stand wherever that may.
        mended = parse(grammar.language, _LONE_AMPERSAND.sub(b"|", data))
        tree = tree if mended.root_node.has_error else mended
    return read_tree(tree, data, grammar)


def _binding(notes: Notes, level: int = 1) -> tuple[str | None, int]:
    """What the node in hand is bound to, and how far above it that is said."""
    while notes.parent(level).type in _WRAPPERS and level < 6:
        level += 1
    parent = notes.parent(level)
    if parent.type == "jsx_attribute":
        return notes.text(parent.child(0)), level
    if parent.type == "export_statement":
        return "default", level
    target = parent.child_by_field_name(_BINDERS.get(parent.type, "name"))
    if parent.type not in _BINDERS or target is None or target.type.endswith("_pattern"):
        return None, level
    path = notes.text(target).strip("'\"").split(".")
    return ".".join(part for part in path if part not in _MODULE_OBJECTS) or "exports", level


def _closure_name(notes: Notes, node: Node) -> str:
    name, level = _binding(notes)
    if name or notes.parent(level).type != "arguments":
        return name or ANONYMOUS
    call = notes.parent(level + 1)
    callee = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    if callee is None or callee.type not in ("identifier", "member_expression"):
        return ANONYMOUS
    # In `const save = debounce(() => ...)`, the closure is what people call `save`.
    while not name and _wraps(notes, node, level):
        node = notes.parent(level + 1)
        name, level = _binding(notes, level + 2)
    is_member = callee.type == "member_expression"
    return name or callback_of(notes.field(callee, "property") if is_member else notes.text(callee))


def _wraps(notes: Notes, node: Node, level: int) -> bool:
    """Whether `node` comes first in the arguments at `level`, of a call that gives it back."""
    arguments = notes.parent(level)
    if arguments.type != "arguments" or rules.past(arguments, "(") != node:
        return False
    callee = notes.parent(level + 1).child_by_field_name("function")
    return callee is not None and (
        callee.type == "identifier" or notes.field(callee, "object") in _WRAPPING_LIBRARIES
    )


def _function(notes: Notes, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        notes.function(node, notes.text(name).strip("'\""), name, rules.past(node, "decorator"))
    else:
        notes.function(node, _closure_name(notes, node), None, None)


def _arrow(notes: Notes, node: Node) -> None:
    notes.function(node, _closure_name(notes, node), None, None)
    parameters = node.child_by_field_name("parameters")
    if parameters and parameters.named_child_count and len(rules.parts(parameters)) == 1:
        notes.optional += (parameters.start_byte, parameters.end_byte - 1)


def _class(notes: Notes, node: Node) -> None:
    name = node.child_by_field_name("name")
    notes.scope(node, notes.text(name) if name else _binding(notes)[0] or ANONYMOUS)


def _object(notes: Notes, node: Node) -> None:
    name = _binding(notes)[0]
    if name and name not in ("default", "exports"):
        notes.scope(node, name)


def _parentheses(notes: Notes, node: Node) -> None:
    inner = rules.past(node, "(")
    if notes.parent().type in _WRAPS_VALUE or (inner and inner.type.startswith("jsx_")):
        notes.optional += (node.start_byte, node.end_byte - 1)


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
