"""Functions and their v(g) as real parsers see them: `ast`, and tree-sitter's grammars.

This shares no code with the product, and follows the definitions of docs/reference/features.md.
"""

import ast
import warnings
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser


class Found(NamedTuple):
    start_line: int
    end_line: int
    complexity: int
    # Where its declaration starts, which may be before its name.
    first_line: int = 0
    # False where the parser met an error in it or around it.
    is_parsed: bool = True


class Parsed(NamedTuple):
    functions: list[Found]
    is_whole: bool


class _Kinds(NamedTuple):
    module: str
    entry: str
    functions: str
    decisions: str


_LOOPS = "if_statement for_statement while_statement do_statement catch_clause "
_C = _LOOPS + "conditional_expression for_range_loop"
_SCRIPT = (
    "function_declaration function_expression generator_function generator_function_declaration "
    "arrow_function method_definition",
    _LOOPS + "for_in_statement ternary_expression switch_case",
)
_KINDS = {
    "c": _Kinds("c", "language", "function_definition", _C),
    "cpp": _Kinds("cpp", "language", "function_definition", _C),
    "java": _Kinds(
        "java",
        "language",
        "method_declaration constructor_declaration compact_constructor_declaration",
        _LOOPS + "enhanced_for_statement ternary_expression guard",
    ),
    "go": _Kinds(
        "go",
        "language",
        "function_declaration method_declaration func_literal",
        _LOOPS + "expression_case type_case communication_case",
    ),
    "javascript": _Kinds("javascript", "language", *_SCRIPT),
    "typescript": _Kinds("typescript", "language_typescript", *_SCRIPT),
    "tsx": _Kinds("typescript", "language_tsx", *_SCRIPT),
    "rust": _Kinds(
        "rust",
        "language",
        "function_item",
        "if_expression for_expression while_expression loop_expression",
    ),
    "csharp": _Kinds(
        "c_sharp",
        "language",
        "method_declaration constructor_declaration destructor_declaration operator_declaration "
        "conversion_operator_declaration local_function_statement accessor_declaration "
        "property_declaration indexer_declaration",
        _LOOPS + "foreach_statement conditional_expression when_clause catch_filter_clause",
    ),
    "kotlin": _Kinds(
        "kotlin",
        "language",
        "function_declaration anonymous_function secondary_constructor getter setter "
        "anonymous_initializer",
        "if_expression for_statement while_statement do_while_statement catch_block",
    ),
    "ruby": _Kinds(
        "ruby",
        "language",
        "method singleton_method",
        "if unless elsif if_modifier unless_modifier conditional if_guard unless_guard while until "
        "for while_modifier until_modifier when rescue rescue_modifier",
    ),
    "php": _Kinds(
        "php",
        "language_php",
        "function_definition method_declaration anonymous_function property_hook",
        _LOOPS + "else_if_clause foreach_statement conditional_expression",
    ),
}
_SHORT_CIRCUITS = {"&&", "||", "??", "?:", "and", "or", "&&=", "||=", "??="}
_BODIES = {"block", "function_body", "arrow_expression_clause", "try_statement"}
_JAVA_STATEMENT_HOLDERS = set(
    "block constructor_body switch_block_statement_group labeled_statement if_statement "
    "for_statement enhanced_for_statement while_statement".split()
)
_BEFORE_START = {"modifiers", "decorator", "attribute_list", "comment"}


def parse(data: bytes, dialect: str) -> Parsed:
    return _with_ast(data) if dialect == "python" else _with_tree_sitter(data, dialect)


@cache
def _parser(dialect: str) -> Parser:
    kinds = _KINDS[dialect]
    return Parser(Language(getattr(import_module(f"tree_sitter_{kinds.module}"), kinds.entry)()))


def _with_tree_sitter(data: bytes, dialect: str) -> Parsed:
    root = _parser(dialect).parse(data).root_node
    functions, decisions = (set(kinds.split()) for kinds in _KINDS[dialect][2:])
    rows: list[tuple[Node, bool, list[int]]] = []
    pending = [(root, [0], not root.is_error)]
    while pending:
        node, count, is_sound = pending.pop()
        kind, children = node.type, node.named_children
        if kind in functions and _has_body(node, dialect):
            count = [1]
            rows.append((node, is_sound and not node.has_error and _is_plausible(node), count))
        elif kind in ("preproc_if", "preproc_elif") and dialect != "csharp":
            # A directive's condition is no decision, and `#if 0` holds no code.
            otherwise = node.child_by_field_name("alternative")
            is_dead = children[0].text == b"0"
            children = ([otherwise] if otherwise else []) if is_dead else children[1:]
        elif kind == "preproc_if":
            children = children[1:]
        elif kind == "static_assert_declaration":
            children = []
        elif kind == "macro_invocation":
            children = _macro_as_code(node)
        elif kind in decisions:
            count[0] += 1
        elif kind in _SPECIAL:
            count[0] += _SPECIAL[kind](node)
        is_sound = is_sound and not node.is_error
        pending += [(child, count, is_sound) for child in children if child.child_count]
    found = [
        Found(_start(node), _end(node), count[0], node.start_point.row + 1, is_parsed)
        for node, is_parsed, count in rows
    ]
    return Parsed(found, not root.has_error)


def _macro_as_code(node: Node) -> list[Node]:
    """The arguments of a Rust macro, if they parse as those of a call or as a block."""
    name, *_, tokens = (child.text or b"" for child in node.named_children)
    if b"quote" in name or name == b"stringify":
        return []
    for form in (b"const A: B = f(%s\n);", b"const A: B = {%s\n};"):
        root = _parser("rust").parse(form % tokens[1:-1]).root_node
        if not root.has_error and b"fn " not in tokens:
            return [root]
    return []


def _has_body(node: Node, dialect: str) -> bool:
    if dialect == "ruby" or node.child_by_field_name("body"):
        return True
    return any(child.type in _BODIES for child in node.named_children)


def _is_plausible(node: Node) -> bool:
    """A macro can make a class, a namespace or a statement parse as a function of C."""
    if node.child_by_field_name("declarator") is None:
        return True
    inner: Node | None = node
    while inner and inner.type not in ("function_declarator", "operator_cast"):
        inner = _inner_declarator(inner)
    around = node.parent
    while around and around.type.startswith("preproc_"):
        around = around.parent
    return inner is not None and not (around and around.type.endswith("_statement"))


def _inner_declarator(node: Node) -> Node | None:
    if node.type in ("reference_declarator", "parenthesized_declarator", "qualified_identifier"):
        return (
            node.named_children[-1]
            if node.type != "qualified_identifier"
            else (
                name
                if (name := node.named_children[-1]).type in ("operator_cast", node.type)
                else None
            )
        )
    return node.child_by_field_name("declarator")


def _start(node: Node) -> int:
    """The line of a function's name, or else of its first word."""
    name = node.child_by_field_name("name")
    if name is None and node.child_by_field_name("declarator"):
        name = node
        while name.type != "qualified_identifier" and (inner := _inner_declarator(name)):
            name = inner
    name = name or next(child for child in node.children if child.type not in _BEFORE_START)
    return name.start_point.row + 1


def _end(node: Node) -> int:
    while children := [child for child in node.children if not child.is_extra]:
        if children[-1].end_byte < node.end_byte and not node.children[-1].is_extra:
            break
        node = children[-1]
    return node.end_point.row + 1


def _label(node: Node) -> int:
    return node.children[0].type == "case"


def _operator(node: Node) -> int:
    return sum(child.type in _SHORT_CIRCUITS for child in node.children if not child.is_named)


def _when(node: Node) -> int:
    arms = [child for child in node.children if child.type == "when_entry"]
    before = node.prev_sibling
    is_value = (before and before.type in ("=", "return", "return@", "?:", "(")) or (
        node.parent and node.parent.type == "value_argument"
    )
    covers_all = is_value or any(arm.children[0].type == "else" for arm in arms)
    return len(arms) - bool(covers_all and arms)


def _arms_but_one(*kinds: str) -> Callable[[Node], int]:
    """For a construct that covers every value."""
    return lambda node: max(0, sum(child.type in kinds for child in node.children) - 1)


def _switch(node: Node) -> int:
    """Takes back one label of a Java switch that gives a value and has no `default`."""
    body = node.child_by_field_name("body")
    if body is None or body.type != "switch_block":
        return _arms_but_one("switch_expression_arm")(node)
    labels = [part for arm in body.children for part in arm.children if part.type == "switch_label"]
    is_value = node.parent is not None and node.parent.type not in _JAVA_STATEMENT_HOLDERS
    has_default = any((label.text or b"").endswith(b"default") for label in labels)
    return -int(is_value and bool(labels) and not has_default)


_SPECIAL: dict[str, Callable[[Node], int]] = {
    **dict.fromkeys(("case_statement", "switch_label", "switch_section"), _label),
    **dict.fromkeys(
        "binary_expression binary operator_assignment augmented_assignment_expression "
        "assignment_expression let_chain fold_expression".split(),
        _operator,
    ),
    "when_expression": _when,
    "switch_expression": _switch,
    "match_block": _arms_but_one(
        "match_arm", "match_conditional_expression", "match_default_expression"
    ),
    "match_pattern": lambda node: node.child_by_field_name("condition") is not None,
    "let_declaration": lambda node: node.child_by_field_name("alternative") is not None,
    "case_match": _arms_but_one("in_clause", "else"),
}


def _with_ast(data: bytes) -> Parsed:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(data)
    except (SyntaxError, ValueError, RecursionError):
        return Parsed([], is_whole=False)
    found = [
        Found(node.lineno, node.end_lineno or 0, 1 + _decisions(node.body), node.lineno)
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    return Parsed(found, is_whole=True)


def _decisions(body: list[ast.stmt]) -> int:
    total = 0
    pending: list[ast.AST] = list(body)
    while pending:
        match node := pending.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                continue
            case ast.Assert():
                total += 1
                continue
            case ast.If() | ast.IfExp():
                total += 1
            case ast.For() | ast.AsyncFor() | ast.While():
                total += 1 + bool(node.orelse)
            case ast.Try() | ast.TryStar():
                total += len(node.handlers) + bool(node.orelse)
            case ast.BoolOp():
                total += len(node.values) - 1
            case ast.comprehension():
                total += 1 + len(node.ifs)
            case ast.Match():
                patterns = [case.pattern for case in node.cases]
                total += len(patterns) - any(
                    isinstance(pattern, ast.MatchAs) and not pattern.pattern for pattern in patterns
                )
        pending += ast.iter_child_nodes(node)
    return total
